import { refusal } from "../errors.ts";
import type { Gate } from "../gate.ts";
import { requireNotCancelled } from "../goal.ts";
import type { GoalState } from "../goal-state.ts";
import { quoted } from "../text.ts";
import { openGates, raise } from "./gates.ts";
import { options } from "./own-gates.ts";

/** Asks for one of the owner's own commands. The gate's subject is that command, and it holds no work. */
export function raiseRequest(state: GoalState, command: string, kind: "cost" | "scope"): Gate {
  requireNotCancelled(state.goal);
  const title = `An agent asks for ${quoted(command, 120)}. Do it?`;
  const detail = `Only you may run this. Approving runs it once, on this goal:\n${command}`;
  const choices = options({ approve: "Run it", reject: "Change nothing" });
  return raise(state, command, { cause: "request", title, detail, options: choices, kind }, "nothing");
}

/** A contract is confirmed on the card that shows it, and that goes when the contract changes. */
export function confirmationGate(state: GoalState): Gate {
  const [gate] = openGates(state, ["proposal", "clarify"]);
  if (gate) return gate;
  const { id } = state.goal;
  throw refusal("nothing_to_confirm", `No contract of ${id} waits to be confirmed.`, `See: pawl goal show ${id}`);
}
