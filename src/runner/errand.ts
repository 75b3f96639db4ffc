import * as z from "zod/mini";
import type { Capability, View } from "../capabilities/capability.ts";
import { malformed } from "../hosts/result.ts";
import type { Errand } from "../kernel/capability/capability.ts";
import { messageOf } from "../kernel/errors.ts";
import type { HostEnd } from "../kernel/host-report.ts";
import { silentlyDone } from "../kernel/host-report.ts";
import { countAttempt } from "../kernel/transitions/attempts.ts";
import { endTurn } from "../kernel/transitions/turn-end.ts";
import { claimOf } from "../kernel/transitions/writeback.ts";
import type { Turn } from "../kernel/turn.ts";
import { blaming, loadCapability } from "../operations/capability/load.ts";
import { badProposal } from "../operations/capability/vet.ts";
import { readView } from "../operations/capability/view.ts";
import type { Context } from "../operations/context.ts";
import { siteOf } from "../operations/site.ts";
import { look, write } from "../operations/write.ts";
import { filesOf } from "../verify/capability-files.ts";
import type { Site } from "../verify/site.ts";
import type { ErrandBrief } from "../views/briefs/errand-brief.ts";

/** A turn's errand, with the rules of the capability that it is for. */
interface TurnErrand {
  brief(): Promise<ErrandBrief>;
  /** What is kept of how its host ended. */
  read(end: HostEnd, roots: readonly string[]): HostEnd;
  describe(end: HostEnd): { subject: string; trailers: string[] } | undefined;
  object(site: Site, end: HostEnd, own: [from: string, to: string]): Promise<string | undefined>;
}

type Read = NonNullable<Capability["read"]>;

const [texts, record] = [z.array(z.string()), z.optional(z.record(z.string(), z.unknown()))];
const section = { title: z.string(), body: z.string(), weight: z.number().check(z.gt(0)) };
const BRIEF = z.object({
  ...{ task: z.string(), answer: z.optional(z.string()), schema: record, keys: record, json: record },
  sections: z.optional(z.array(z.object({ ...section, parts: z.optional(texts), short: z.optional(z.string()) }))),
  about: z.optional(z.object({ words: z.string(), paths: texts })),
});

function saidIn(end: HostEnd): unknown {
  return end.kind === "result" ? end.result.more : undefined;
}

function failureOf({ name }: Capability, error: unknown): string {
  return `The capability ${name} failed: ${messageOf(error)}`;
}

/** Work that answers and is to land is judged as work that says it is done. */
function asResult(end: HostEnd): HostEnd {
  if (end.kind !== "answer") return end;
  return { kind: "result", result: { ...silentlyDone(), more: Object(end.value) } };
}

/** What a capability trips over is an answer that it cannot read. The turn is still written back, with its cost. */
function readBy(capability: Capability, ...given: Parameters<Read>): ReturnType<Read> {
  try {
    const read: Record<string, unknown> = Object(capability.read?.(...given));
    if ("fault" in read) return { fault: String(read.fault) };
    if ("value" in read) return { value: JSON.parse(JSON.stringify(read.value ?? null)) };
    return { fault: failureOf(capability, "its read gave neither a value nor a fault.") };
  } catch (error) {
    return { fault: failureOf(capability, error) };
  }
}

function vetBrief(name: string, told: ErrandBrief): ErrandBrief {
  const [issue] = BRIEF.safeParse(told).error?.issues ?? [];
  if (issue) throw badProposal(name, ["brief", ...issue.path].join("."));
  return JSON.parse(JSON.stringify(told));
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
      blaming(name, async () => {
        const told = await capability.brief?.(data, await view(), filesOf(await siteOf(context, goalId)));
        return vetBrief(name, told ?? { task: title });
      }),
    read(given: HostEnd, roots: readonly string[]): HostEnd {
      const end = role === "work" && errand.lands !== false ? asResult(given) : given;
      if (!capability.read || (end.kind !== "answer" && end.kind !== "result")) return end;
      const read = readBy(capability, data, end.kind === "answer" ? end.value : end.result.more, roots);
      if (end.kind === "answer") return "fault" in read ? malformed(read.fault) : { ...end, value: read.value };
      // A turn that stops to ask or to wait owes no keys, and its question must not be lost for want of them.
      if ("fault" in read && claimOf(role, end)) return malformed(read.fault);
      return { ...end, result: { ...end.result, more: "fault" in read ? undefined : Object(read.value) } };
    },
    describe(end: HostEnd): ReturnType<TurnErrand["describe"]> {
      try {
        return capability.describe?.(data, saidIn(end));
      } catch (error) {
        // It is also asked of a turn that failed and said nothing. Pawl's own message will do.
        context.report({ type: "warning", text: failureOf(capability, error) });
        return undefined;
      }
    },
    object: async (site: Site, end: HostEnd, [from, to]: [string, string]): Promise<string | undefined> =>
      blaming(name, async () =>
        capability.object?.(data, await view(), { said: saidIn(end), from, to }, filesOf(site)),
      ),
  };
}

/** No host starts without its brief. The lease is then given back, and counts as a failure so that it is not taken for ever. */
export async function briefedErrand(
  context: Context,
  turn: Turn,
): Promise<{ errand?: TurnErrand | undefined; told?: ErrandBrief | undefined }> {
  try {
    const errand = await errandOf(context, turn);
    return { errand, told: await errand?.brief() };
  } catch (error) {
    await write(context, turn.goalId, (state) => {
      const live = state.turn(turn.id);
      if (live.endedAt !== null) return;
      endTurn(state, live, "host_failure", messageOf(error));
      countAttempt(state, live);
    });
    throw error;
  }
}
