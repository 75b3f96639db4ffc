import type { Gate } from "./gate.ts";
import type { Goal } from "./goal.ts";
import type { Todo } from "./todo.ts";

/** What the owner acts on. The last four are sides of a goal, which change apart from each other. */
export interface Subjects {
  gate: Gate;
  todo: Todo;
  contract: Goal;
  quota: Goal;
  work: Goal;
  notes: Goal;
}
export type Subject = keyof Subjects;

/**
 * What a decision about each rests on. Anything else may change under an action, or a goal that is being worked on
 * could never be steered or paused.
 */
export const GROUNDS: { [Name in Subject]: (row: Subjects[Name]) => unknown } = {
  gate: (gate: Gate): unknown => gate,
  todo: ({ status, title, expectedOutput, priority, check, paths, after, gates, turn, for: doer }: Todo): unknown => [
    status,
    title,
    expectedOutput,
    priority,
    check,
    paths,
    after,
    gates,
    turn,
    doer,
  ],
  contract: ({ status, contract, drafting }: Goal): unknown => [status, contract, drafting?.draft, drafting?.words],
  quota: ({ status, quota }: Goal): unknown => [status === "cancelled", quota],
  notes: ({ seq, correctionsAfter }: Goal): unknown => [seq.note, correctionsAfter],
  work: ({ head, contract }: Goal): unknown => [head?.commit, contract.revision],
};
