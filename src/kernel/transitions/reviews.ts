import type { GoalState } from "../goal-state.ts";
import { type Verdict, verdict } from "../judge.ts";
import { SIZE } from "../limits.ts";
import { UNTRIED } from "../proof.ts";
import { clip, quoted } from "../text.ts";
import type { Turn } from "../turn.ts";

/** A reviewer's word on the tree that it was shown. One that gives no reason has judged nothing. */
export function judgeReview(state: GoalState, turn: Turn, tree: string, answer: unknown): Verdict {
  const { pass, reason }: Record<string, unknown> = Object(answer);
  const reasons = typeof reason === "string" ? clip(reason.replaceAll("\0", "").trim(), SIZE.note) : "";
  if (typeof pass !== "boolean" || reasons === "")
    return verdict("validation_failed", "The review must have pass, as true or false, and a reason.");

  const id = `evidence_${turn.id.slice("turn_".length)}`;
  state.evidence.push({
    ...{ id, purpose: "review", command: turn.title, tree, conditions: turn.agent, exitCode: pass ? 0 : 1 },
    ...{ timedOut: false, flaky: false, output: reasons, durationMs: state.now - turn.startedAt, at: state.now },
  });
  turn.evidence.push(id);
  // An amendment may have taken the criterion away meanwhile.
  for (const criterion of state.goal.contract.criteria) {
    if (criterion.verify === "review" && criterion.text === turn.title)
      state.goal.standings[criterion.id] = { ...UNTRIED, last: { tree, passed: pass, evidence: id } };
  }
  return pass
    ? verdict("validated_completion", `The reviewer accepts it: ${quoted(reasons, 300)}`)
    : verdict("replan_required", `The reviewer finds that it does not hold: ${quoted(reasons, 300)}`);
}
