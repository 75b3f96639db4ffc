import { type Fault, mayRepair } from "../goal.ts";
import type { GoalState } from "../goal-state.ts";
import { clipBytes } from "../text.ts";
import { openGates, withdraw } from "./gates.ts";
import { raiseStalledGate } from "./own-gates.ts";
import { wakeProbe } from "./probe.ts";

const FAULT_OUTPUT_BYTES = 2_000;

/** With self-repair on, a fault earns one repair turn; a fault after that goes to the owner. */
export function reportFault(state: GoalState, fault: Fault): void {
  const { goal } = state;
  if (goal.fault?.message !== fault.message) state.emit("health.failed", { kind: fault.kind, message: fault.message });
  goal.fault = { ...fault, output: clipBytes(fault.output, FAULT_OUTPUT_BYTES, "end") };
  if (mayRepair(goal) && goal.repairUsed) raiseStalledGate(state, `A repair did not help. ${fault.message}`);
}

export function clearFault(state: GoalState): void {
  if (state.goal.fault === null) return;
  state.goal.fault = null;
  withdraw(state, openGates(state, ["stalled"]), "The fault is mended.");
  wakeProbe(state);
  state.emit("health.restored");
}
