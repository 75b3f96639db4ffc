import type { Entry } from "../capability/capability.ts";
import type { Evidence } from "../evidence.ts";
import type { Goal } from "../goal.ts";
import type { NewNote } from "../memory/note.ts";
import type { GoalEvent, Note, RowKind, Rows } from "../slice.ts";

/** A goal without what belongs to one store (its project, its approval there) and what its rows determine. */
export type CarriedGoal = Omit<
  Goal,
  "project" | "shared" | "importGate" | "lacks" | "tally" | "pollAt" | "leaseUntil" | "seq"
> & {
  seq: Omit<Goal["seq"], "event">;
};

/** What each type of line holds. The lines from `todo` to `event` belong to the goal before them. */
export type Carried = { [Kind in RowKind]: Omit<Rows[Kind], "goalId"> } & {
  goal: CarriedGoal;
  evidence: Evidence;
  goal_note: Note;
  event: Omit<GoalEvent, "seq">;
  entry: { goal: string | null; capability: string; at: number; entry: Entry };
  note: Omit<NewNote, "project">;
};

export type RecordType = keyof Carried;
export type ExportRecord = { [Type in RecordType]: { type: Type; data: Carried[Type] } }[RecordType];

export const ROW_TYPES = ["todo", "gate", "turn", "monitor", "draft", "evidence"] as const;
export type RowType = (typeof ROW_TYPES)[number];

export function carriedGoal(goal: Goal): CarriedGoal {
  const { project: _1, shared: _7, importGate, lacks: _2, tally: _3, pollAt: _4, leaseUntil: _5, ...carried } = goal;
  const { event: _6, ...seq } = goal.seq;
  return { ...carried, seq, heldBy: goal.heldBy.filter((id) => id !== importGate) };
}

/** Tells an event from another at the same place in a goal's history, whatever ids have been changed in it. */
export function eventMark({ at, type }: Carried["event"]): string {
  return `${at} ${type}`;
}
