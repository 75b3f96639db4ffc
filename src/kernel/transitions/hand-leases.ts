import { refusal } from "../errors.ts";
import type { GoalState } from "../goal-state.ts";
import { quoted, shellWord } from "../text.ts";
import type { Todo } from "../todo.ts";
import type { Turn } from "../turn.ts";
import { noteWork } from "./accept.ts";
import { countAttempt } from "./attempts.ts";
import { renew } from "./leases.ts";
import { requireUnfinished } from "./todos.ts";
import { endTurn } from "./turn-end.ts";

/** Who says that they hold a lease. The turn's id, when given, fences out an earlier lease under the same name. */
export interface Holder {
  agent: string | null;
  turn: string | null;
}

function requireHandDriven(turn: Turn): Turn {
  if (turn.host === null) return turn;
  throw refusal(
    "runner_turn",
    `The turn ${turn.id} belongs to a runner.`,
    "End the turn with its result; Pawl does the rest.",
  );
}

export function leaseOf(state: GoalState, todoId: string, holder: Holder): Turn {
  const todo = requireUnfinished(state.todo(todoId));
  const lease = todo.status === "claimed" ? state.turn(todo.turn ?? "") : null;
  const claim = `pawl todo claim ${todo.id} --agent ${shellWord(holder.agent ?? "NAME")}`;
  if (lease === null) throw refusal("no_lease", `The todo ${todo.id} has no live lease.`, `Claim it: ${claim}`);
  if (holder.turn !== null && holder.turn !== lease.id) {
    const message = `The turn ${holder.turn} no longer holds ${todo.id}; ${lease.agent} has leased it since.`;
    throw refusal("lease_lost", message, "Stop working on it, and ask for other work: pawl quota should-run");
  }
  if (holder.agent !== lease.agent) {
    throw refusal(
      "not_holder",
      `The todo ${todo.id} is leased to ${lease.agent}.`,
      "Ask for other work: pawl todo claim",
    );
  }
  return requireHandDriven(lease);
}

export function updateByHand(state: GoalState, turn: Turn, note: string): void {
  Object.assign(turn, { wroteBack: true, summary: note });
  // A note after a refused completion does not make that work valid.
  turn.resultKind ??= "validated_progress";
  turn.reason ??= "Progress was written back by hand; no check ran.";
  const todo = state.todo(turn.todo ?? "");
  todo.handoff = note;
  noteWork(state, todo);
  renew(state, turn, turn.leaseMs);
  state.emit("turn.updated", { turn: turn.id, todo: turn.todo, note });
}

/** The owner may take any lease away; an agent may give up its own. */
export function releaseTodo(state: GoalState, todo: Todo, holder: Holder): void {
  const isOwners = state.caller.role === "owner" && todo.status === "claimed";
  release(state, isOwners ? state.turn(todo.turn ?? "") : leaseOf(state, todo.id, holder));
}

/** Ends a live turn with whatever it last wrote back. With nothing, it is no failed attempt. */
function release(state: GoalState, turn: Turn): void {
  endTurn(state, turn, turn.resultKind ?? "wait", turn.reason ?? "The lease was released.");
  countAttempt(state, turn);
}

/** Settles a hand-driven turn once. `slots` can raise the charge, but not bring it under the turn's duration. */
export function spendSlot(state: GoalState, holder: Holder & { agent: string }, slots: number | null): Turn {
  const turn = holder.turn === null ? state.stored("latestTurn", holder.agent)[0] : state.turn(holder.turn);
  if (turn?.agent !== holder.agent) {
    const message = `${quoted(holder.agent)} has no ${holder.turn ? `turn ${holder.turn}` : "turn"} in this goal.`;
    throw refusal("no_turn", message, `Start one with: pawl todo claim --agent ${shellWord(holder.agent)}`);
  }
  const own = requireHandDriven(state.turn(turn.id));
  if (own.spent) return own;
  if (!own.wroteBack) {
    const hint = `Write back with pawl todo update or pawl todo complete, or give up with: pawl todo release ${own.todo}`;
    throw refusal("nothing_written_back", `The turn ${own.id} has written nothing back.`, hint);
  }
  if (own.endedAt === null) release(state, own);
  Object.assign(own, { spent: true, slots: Math.max(own.slots, slots ?? 0) });
  state.emit("quota.spent", { turn: own.id, slots: own.slots });
  return own;
}
