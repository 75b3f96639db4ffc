import { refusal } from "../errors.ts";
import { type Evidence, howItEnded, passed } from "../evidence.ts";
import type { GoalState } from "../goal-state.ts";
import { type Verdict, verdict } from "../judge.ts";
import type { Caller } from "../slice.ts";
import { quoted, some } from "../text.ts";
import type { Todo } from "../todo.ts";
import { finishTodo, requireUnfinished } from "./todos.ts";

export function requireOwnerCanFinish(caller: Caller, todo: Todo): void {
  if (caller.role !== "owner") {
    throw refusal("owner_only", `The todo ${todo.id} is the owner's to do.`, "Ask for other work: pawl todo claim");
  }
  requireUnfinished(todo);
  if (todo.gates.length > 0)
    throw refusal("gate_open", `A gate holds the todo ${todo.id}.`, "Answer it first: pawl inbox");
  if (todo.waitsOn.length === 0) return;
  const message = `The todo ${todo.id} comes after ${some(todo.waitsOn)}.`;
  throw refusal("dependency_open", message, `Finish those first, or run: pawl todo edit ${todo.id} --after none`);
}

/** The owner's own todo needs no lease and costs no quota. */
export function completeByOwner(state: GoalState, todo: Todo, account: string | null, run: Evidence | null): Verdict {
  requireOwnerCanFinish(state.caller, todo);
  if (run) state.evidence.push(run);
  if (run && !passed(run))
    return verdict("validation_failed", `${quoted(run.command)} ${howItEnded(run)}.`, run.output);
  todo.summary = account;
  finishTodo(state, todo, run !== null);
  return verdict("validated_completion", run ? "Its check passes." : "It has no check; this is the owner's word.");
}
