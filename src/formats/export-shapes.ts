import * as z from "zod/mini";
import { STAKES } from "../kernel/attention.ts";
import { isGoalId } from "../kernel/goal.ts";
import type { RecordType } from "../kernel/import/export-record.ts";
import { SIZE } from "../kernel/limits.ts";
import { TODO_STATUSES } from "../kernel/todo.ts";

const text = z.string();
const texts = z.array(text);
const whole = z.int();
const time = z.nullable(whole);
const any = z.object({});
/** Ids become parts of paths, and commits become arguments of git. */
const id = text.check(z.regex(/^[a-z]+_\w{1,60}$/));
const goalId = text.check(z.maxLength(2 * SIZE.id), z.refine(isGoalId));
export const COMMIT = /^[0-9a-f]{40,64}$/;
const commit = text.check(z.regex(COMMIT));
const taken = z.object({ commit, tree: commit });
const snapshot = z.nullable(taken);
const row = { id, seq: whole.check(z.gte(1)) };

/**
 * What the store indexes and the import reads. A line's sum guards against accidents, so this need only keep a file that
 * Pawl did not write from reaching outside its goal.
 */
export const SHAPES: Record<RecordType, z.ZodMiniType> = {
  goal: z.object({
    id: goalId,
    status: z.enum(["needs_clarification", "ready", "active", "done", "cancelled"]),
    contract: z.object({ objective: text, criteria: z.array(any), scope: texts, allow: texts, copy: texts }),
    ...{ quota: any, standings: any, start: snapshot, head: snapshot, approved: z.object({ since: z.array(any) }) },
    ...{ heldBy: texts, liveTurns: texts, liveMonitors: texts, createdAt: whole, doneAt: time },
    seq: z.object({ todo: whole, gate: whole, turn: whole, monitor: whole, note: whole, draft: whole }),
  }),
  todo: z.object({
    ...{ ...row, title: text, status: z.enum(TODO_STATUSES), priority: whole, restUntil: whole, closedAt: time },
    ...{ waitsOn: texts, gates: texts, monitors: texts, acceptedTestChanges: z.array(any), baseline: snapshot },
    movedTo: z.optional(z.array(taken)),
  }),
  gate: z.object({
    ...{ ...row, title: text, todos: texts, stakes: z.enum(STAKES), openedAt: whole, decidedAt: time },
    ...{ snoozedUntil: whole, status: z.enum(["open", "defaulted", "answered", "withdrawn"]) },
    cause: text.check(z.refine((cause) => cause !== "import")),
  }),
  turn: z.object({ ...row, agent: text, startedAt: whole, expiresAt: whole, usage: any, commit: z.nullable(commit) }),
  monitor: z.object({ ...row, command: text, nextAt: whole }),
  draft: z.object({ ...row, spec: any }),
  evidence: z.object({ id, command: text }),
  goal_note: z.object({ seq: whole, kind: z.enum(["news", "correction"]), text }),
  event: z.object({ at: whole, type: text, data: any }),
  entry: z.object({
    ...{ goal: z.nullable(goalId), capability: text, at: whole },
    entry: z.object({ id: text.check(z.regex(/^[\w-]{1,100}$/)) }),
  }),
  note: z.object({
    ...{ goal: z.nullable(goalId), kind: z.enum(["lesson", "correction", "dismissal"]), text, source: any },
    ...{ paths: texts, seen: z.array(z.object({ files: texts, commits: z.array(commit) })), uses: whole, usedAt: time },
  }),
};
