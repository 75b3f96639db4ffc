import type { Reply } from "../../kernel/capability/call.ts";
import type { JobCall } from "../../kernel/capability/job.ts";
import { codeOf } from "../../kernel/errors.ts";
import type { Monitor } from "../../kernel/monitor.ts";
import { pollJob } from "../../verify/jobs.ts";
import type { Context } from "../context.ts";
import { siteOf } from "../site.ts";
import { keptOf, makeCall } from "./calls.ts";
import { loadCapability } from "./load.ts";

/** Makes the call of a capability's monitor. Null when it was cut short. */
export async function watch(
  context: Context,
  monitor: Monitor,
  { call, last }: NonNullable<Monitor["watch"]>,
): Promise<Reply | null> {
  const { id, goalId, timeoutMs } = monitor;
  const site = await siteOf(context, goalId);
  const { goal } = site;
  try {
    const reply =
      call.via === "job"
        ? await pollJob(site, monitor, call as JobCall)
        : await makeCall(context, goal, await loadCapability(context, goal.capability?.name ?? ""), call, {
            writes: false,
            key: id,
            last,
            timeoutMs,
          });
    if (context.signal?.aborted && reply.status !== "ok") return null;
    return await keptOf(context, goal, reply);
  } catch (error) {
    if (codeOf(error) === "interrupted") return null;
    throw error;
  }
}
