import type { View } from "../capabilities/capability.ts";
import type { Errand } from "../kernel/capability.ts";
import type { HostEnd } from "../kernel/host-report.ts";
import type { Turn } from "../kernel/turn.ts";
import { blaming, loadCapability } from "../operations/capability/load.ts";
import { readView } from "../operations/capability/view.ts";
import type { Context } from "../operations/context.ts";
import { siteOf } from "../operations/site.ts";
import { look } from "../operations/write.ts";
import { filesOf } from "../verify/capability-providers.ts";
import type { Site } from "../verify/site.ts";
import type { ErrandBrief } from "../views/errand-brief.ts";

/** A turn's errand, with the rules of the capability that it is for. */
export interface TurnErrand {
  brief(): Promise<ErrandBrief>;
  /** What is kept of how its host ended. */
  read(end: HostEnd, roots: readonly string[]): HostEnd;
  describe(end: HostEnd): { subject: string; trailers: string[] } | undefined;
  object(site: Site, end: HostEnd, own: [from: string, to: string]): Promise<string | undefined>;
}

function saidIn(end: HostEnd): unknown {
  return end.kind === "result" ? end.result.more : undefined;
}

/** Nothing for a turn that is on no errand. */
export async function errandOf(context: Context, { goalId, todo, role, title }: Turn): Promise<TurnErrand | undefined> {
  const [name, errand] = await look(context, goalId, (state): [string | undefined, Errand | null] => [
    state.goal.capability?.name,
    state.goal.capability && todo !== null ? state.todo(todo).errand : null,
  ]);
  if (!name || errand?.role !== role) return undefined;
  const [capability, { data }] = [await loadCapability(context, name), errand];
  const view = async (): Promise<View> => {
    const now = await context.store.read((reader) => readView(reader, goalId));
    if (!now) throw new Error(`The goal ${goalId} has no capability.`);
    return now.view;
  };
  return {
    brief: async (): Promise<ErrandBrief> =>
      blaming(
        name,
        async () =>
          (await capability.brief?.(data, await view(), filesOf(await siteOf(context, goalId)))) ?? { task: title },
      ),
    read(end: HostEnd, roots: readonly string[]): HostEnd {
      if (!capability.read) return end;
      if (end.kind !== "answer" && end.kind !== "result") return end;
      const read = capability.read(data, end.kind === "answer" ? end.value : end.result.more, roots);
      if ("fault" in read) return { kind: "malformed", reason: read.fault };
      return end.kind === "answer"
        ? { ...end, ...read }
        : { ...end, result: { ...end.result, more: Object(read.value) } };
    },
    describe: (end: HostEnd): ReturnType<TurnErrand["describe"]> => capability.describe?.(data, saidIn(end)),
    object: async (site: Site, end: HostEnd, [from, to]: [string, string]): Promise<string | undefined> =>
      blaming(name, async () =>
        capability.object?.(data, await view(), { said: saidIn(end), from, to }, filesOf(site)),
      ),
  };
}
