import { refusal } from "../errors.ts";
import { type Gate, type GateCause, isAsked, isUndoable } from "../gate.ts";
import { type Goal, requireNotCancelled } from "../goal.ts";
import type { GoalState } from "../goal-state.ts";
import { signOffSubject } from "../proof.ts";
import { reopen } from "./gates.ts";
import { takeBackSignOff } from "./sign-off.ts";
import { cancelTodos } from "./todos.ts";

/** Where an answer to one of Pawl's own gates is put right instead. */
const MENDED_BY: Partial<Record<GateCause, string>> = {
  permission: "pawl goal edit --allow",
  proposal: "pawl goal amend",
  clarify: "pawl goal clarify",
  monitor: "pawl monitor list",
  expiry: "pawl monitor list",
  test_change: "pawl steer",
  host: "pawl run",
  import: "pawl goal edit",
};

/** Work that is under way counts, since it has been given the answer and may yet be accepted. */
function isInUse(state: GoalState, { holds, todos, rework, decidedAt }: Gate): boolean {
  const isSince = ({ workedAt }: { workedAt: number | null }): boolean =>
    workedAt !== null && workedAt >= (decidedAt ?? 0);
  if (holds !== "todos") return isSince(state.goal) || state.goal.liveTurns.length > 0;
  return state.rows("todo", todos.concat(rework ?? [])).some((todo) => isSince(todo) || todo.status === "claimed");
}

/** Opens a decided question again, notes the answers that work rests on, and stops changing work to follow this one. */
export function takeBack(state: GoalState, gate: Gate): void {
  const answer = gate.answer ?? "";
  const rework = state.rows("todo", gate.rework === null ? [] : [gate.rework]);
  const earlier = rework[0]?.status === "done" ? [] : (gate.undone?.used ?? []);
  gate.undone = {
    answer,
    used: [...new Set([...earlier, ...(isAsked(gate) && isInUse(state, gate) ? [answer] : [])])],
  };
  gate.rework = null;
  cancelTodos(state, rework);
  reopen(state, gate);
}

/** Whether taking a decided gate's answer back would put right all that it did. */
export function mayUndo(goal: Goal, gate: Gate): boolean {
  if (goal.status === "cancelled" || gate.answer === null) return false;
  if (gate.cause === "sign_off") return goal.signedOff === gate.subject && gate.subject === signOffSubject(goal);
  return isUndoable(gate) || (gate.cause === "request" && gate.answer === "reject");
}

export function undoGate(state: GoalState, id: string): Gate {
  const { goal } = state;
  const gate = state.gate(id);
  requireNotCancelled(goal);
  if (gate.status === "open") {
    throw refusal("gate_open", `The gate ${id} is still open.`, `Answer it with: pawl inbox answer ${id} ANSWER`);
  }
  if (gate.status === "withdrawn") {
    throw refusal("gate_closed", `The gate ${id} was withdrawn.`, "See why with: pawl inbox log");
  }
  if (!mayUndo(goal, gate)) {
    const hint = `Change what it led to instead, starting from: ${MENDED_BY[gate.cause] ?? "pawl todo list"} --goal ${goal.id}`;
    throw refusal("not_undoable", `Pawl has acted on the answer to ${id}, so it cannot be undone.`, hint);
  }
  if (gate.cause === "sign_off") takeBackSignOff(state, gate);
  if (isUndoable(gate)) takeBack(state, gate);
  else reopen(state, gate);
  return gate;
}
