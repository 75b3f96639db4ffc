import type { Gate } from "../gate.ts";
import { branchOf } from "../goal.ts";
import type { GoalState } from "../goal-state.ts";
import { signOffSubject, treeOf, UNTRIED, unproven } from "../proof.ts";
import { oneLine, quoted } from "../text.ts";
import { raise } from "./gates.ts";
import { options } from "./own-gates.ts";

export function raiseSignOff(state: GoalState): void {
  const { goal } = state;
  const title = `Is ${quoted(goal.contract.objective)} done?`;
  const where = goal.hasBranch ? `on ${branchOf(goal.id)}` : "in your checkout";
  const theirs = unproven(goal, "owner").map(({ id, text }) => `  ${id}: ${oneLine(text)}`);
  const outputs = goal.deliverables.map((output) => `  ${oneLine(output)}`);
  const asked = [
    ...theirs,
    ...(outputs.length > 0 ? ["To be delivered:", ...outputs] : []),
    `The work is ${where}: pawl goal diff ${goal.id}`,
  ];
  const detail =
    theirs.length > 0
      ? `Only you can say whether these hold:\n${[...asked, "", goal.preview?.text ?? ""].join("\n").trimEnd()}`
      : "Every check passes, but none failed before the work, so they show only that nothing broke. " +
        `The work is ${where}: pawl goal diff ${goal.id}`;
  const choices = options({ approve: "It is done. Otherwise say what is missing, and that becomes a todo" });
  raise(
    state,
    signOffSubject(goal),
    { cause: "sign_off", title, detail, options: choices, kind: "acceptance" },
    "goal",
  );
}

/** The owner's word is the proof of their criteria, on this tree. */
export function signOff({ goal }: GoalState, { id }: Gate): void {
  goal.signedOff = signOffSubject(goal);
  for (const criterion of unproven(goal, "owner"))
    goal.standings[criterion.id] = { ...UNTRIED, last: { tree: treeOf(goal), passed: true, evidence: id } };
}

export function takeBackSignOff({ goal }: GoalState, { id }: Gate): void {
  goal.signedOff = null;
  goal.standings = Object.fromEntries(Object.entries(goal.standings).filter(([, { last }]) => last?.evidence !== id));
}
