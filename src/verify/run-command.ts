import { refusal } from "../kernel/errors.ts";
import type { Evidence } from "../kernel/evidence.ts";
import { requireApproved } from "../kernel/import/imported.ts";
import { SIZE } from "../kernel/limits.ts";
import { checkEnv } from "../providers/environment.ts";
import { masked } from "../providers/masking.ts";
import { OutputBuffer } from "../providers/process/output-buffer.ts";
import { runProcess, shell } from "../providers/process/run-process.ts";
import { pythonEnv } from "../providers/python-env.ts";
import { digest, newId } from "../store/rows.ts";
import { commandEnded, type Stage } from "../views/progress.ts";
import { ownersFilesStamp } from "./owners-files.ts";
import type { Site } from "./site.ts";

/** A receipt is checked again with no store. */
type CommandSite = Omit<Site, "repo" | "store"> & Partial<Pick<Site, "store">>;

interface Command extends Pick<Evidence, "purpose" | "command" | "tree"> {
  folder: string;
  stage: Stage;
}

export function conditionsOf({ goal, wrapper }: CommandSite): string {
  return digest(goal.contract.setup, ownersFilesStamp(goal), wrapper);
}

/** Runs an approved check or setup and records what happened. A run that is cut short proves nothing, and throws. */
export async function runCommand(site: CommandSite, { folder, stage, ...what }: Command): Promise<Evidence> {
  requireApproved(site.goal);
  const output = new OutputBuffer(SIZE.checkOutputBytes);
  const at = site.store?.timeOf() ?? Date.now();
  site.report({
    type: "command_started",
    purpose: what.purpose === "setup" ? "setup" : "check",
    command: what.command,
    stage,
  });
  const end = await runProcess({
    argv: [...site.wrapper, ...shell(what.command)],
    cwd: folder,
    env: pythonEnv(site.goal.project, folder, checkEnv(site.env, site.goal.capability?.credentials)),
    home: site.home,
    timeoutMs: site.goal.contract.checkTimeoutMs,
    signal: site.signal,
    onOutput: (chunk) => output.add(chunk),
  });
  if (end.stoppedBy === "abort")
    throw refusal("interrupted", "Stopped before the checks ended.", "Run the command again.");
  const evidence: Evidence = {
    id: newId("evidence"),
    ...what,
    conditions: conditionsOf(site),
    exitCode: end.exitCode,
    timedOut: end.stoppedBy === "timeout",
    flaky: false,
    output: await masked(output.text(), site.env),
    durationMs: end.durationMs,
    at,
  };
  site.report(commandEnded(evidence, stage, false));
  return evidence;
}
