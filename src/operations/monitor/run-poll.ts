import { createHash } from "node:crypto";
import type { Goal } from "../../kernel/goal.ts";
import { SIZE } from "../../kernel/limits.ts";
import type { Monitor, Poll } from "../../kernel/monitor.ts";
import { recordPoll } from "../../kernel/transitions/polls.ts";
import { recordReading } from "../../kernel/transitions/watches.ts";
import { checkEnv } from "../../providers/environment.ts";
import { masked } from "../../providers/masking.ts";
import { OutputBuffer } from "../../providers/process/output-buffer.ts";
import { runProcess, shell } from "../../providers/process/run-process.ts";
import { readSettings } from "../config/settings.ts";
import type { Context } from "../context.ts";
import { write } from "../write.ts";

type Polled = Pick<Goal, "project" | "capability">;

/** Null when it was cut short. */
async function runPoll(
  context: Context,
  { project, capability }: Polled,
  { command, timeoutMs }: Monitor,
): Promise<Poll | null> {
  const { env, home, signal } = context;
  const [output, stdout] = [new OutputBuffer(SIZE.checkOutputBytes), createHash("sha256")];
  const { exitCode, stoppedBy, durationMs } = await runProcess({
    argv: [...((await readSettings(context)).check_wrapper ?? []), ...shell(command)],
    ...{ cwd: project, env: checkEnv(env, capability?.credentials), home, timeoutMs, signal },
    onOutput(chunk: Buffer, stream: "stdout" | "stderr"): void {
      output.add(chunk);
      if (stream === "stdout") stdout.update(chunk);
    },
  });
  if (stoppedBy === "abort") return null;
  const timedOut = stoppedBy === "timeout";
  return { exitCode, timedOut, durationMs, digest: stdout.digest("hex"), output: await masked(output.text(), env) };
}

/** Polls a monitor that `takeDuePolls` gave, and returns it as it stands after. */
export async function poll(context: Context, goal: Polled, taken: Monitor): Promise<Monitor> {
  const reply = taken.watch ? await (await import("../capability/watch.ts")).watch(context, taken, taken.watch) : null;
  const found = taken.watch ? null : await runPoll(context, goal, taken);
  return write(context, taken.goalId, (state) => {
    const [monitor = taken] = state.rows("monitor", [taken.id]);
    if (taken.watch) recordReading(state, monitor, reply);
    else recordPoll(state, monitor, found);
    return monitor;
  });
}
