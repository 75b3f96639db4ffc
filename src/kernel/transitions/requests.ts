import type { Contract } from "../contract.ts";
import { refusal } from "../errors.ts";
import type { Gate } from "../gate.ts";
import { requireNotCancelled } from "../goal.ts";
import type { GoalState } from "../goal-state.ts";
import { changeLines, changesBetween } from "../spec/terms.ts";
import { quoted } from "../text.ts";
import { openGates, raise } from "./gates.ts";
import { options } from "./own-gates.ts";

interface Request {
  command: string;
  kind: "cost" | "scope";
  /** The todo that it names. */
  todo: string | undefined;
  /** What it would put in the contract. A flag replaces a whole list, and the owner must see what goes. */
  changes: Partial<Contract>;
}

/** Asks for one of the owner's own commands. The gate's subject is that command, and it holds no work. */
export function raiseRequest(state: GoalState, { command, kind, todo, changes }: Request): Gate {
  const { goal, caller } = state;
  requireNotCancelled(goal);
  const changed = { contract: { ...goal.contract, ...changes }, steps: [] };
  const shown = [
    command,
    todo === undefined ? [] : `${todo}: ${quoted(state.todo(todo).title)}`,
    changeLines(changesBetween({ contract: goal.contract, steps: [] }, changed)),
  ];
  const title = `${quoted(caller.agent ?? caller.role)} asks you to run ${quoted(command, 120)}. Do it?`;
  const detail = `Only you may run this. Approving runs it once, on this goal:\n${shown.flat().join("\n")}`;
  const choices = options({ approve: "Run it", reject: "Change nothing" });
  return raise(state, command, { cause: "request", title, detail, options: choices, kind }, "nothing");
}

/** Their cards show a change to a contract that is no longer the goal's. */
export function requestedEdits(state: GoalState): Gate[] {
  return openGates(state, ["request"]).filter(({ subject }) => subject.startsWith("pawl goal edit "));
}

/** A contract is confirmed on the card that shows it, and that goes when the contract changes. */
export function confirmationGate(state: GoalState): Gate {
  const [gate] = openGates(state, ["proposal", "clarify"]);
  if (gate) return gate;
  const { id } = state.goal;
  throw refusal("nothing_to_confirm", `No contract of ${id} waits to be confirmed.`, `See: pawl goal show ${id}`);
}
