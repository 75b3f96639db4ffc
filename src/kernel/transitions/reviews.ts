import { reviewEvidence } from "../evidence.ts";
import type { GoalState } from "../goal-state.ts";
import { type Verdict, verdict } from "../judge.ts";
import { PATIENCE, SIZE } from "../limits.ts";
import { standingOf, UNTRIED } from "../proof.ts";
import { liveTurns } from "../queues.ts";
import { quoted, tidied } from "../text.ts";
import type { Turn } from "../turn.ts";
import { raiseStalledGate } from "./own-gates.ts";
import { endTurn } from "./turn-end.ts";

/** What was asked has changed, so no reviewer's or owner's word on the work holds, nor one that is yet to come. */
export function forgetJudged(state: GoalState): void {
  const { goal } = state;
  for (const { id, verify } of goal.contract.criteria) if (verify !== "check") delete goal.standings[id];
  // Without git, a sign-off has no tree to go stale with.
  if (goal.head === null) goal.signedOff = null;
  for (const turn of liveTurns(state).filter(({ role, todo }) => role === "verify" && todo === null))
    endTurn(state, turn, "wait", "The work or the contract has changed since.");
}

/** A reviewer that gives no reason has judged nothing. */
export function readVerdict(answer: unknown): { pass: boolean; reason: string } | undefined {
  const { pass, reason: given }: Record<string, unknown> = Object(answer);
  const reason = tidied(given, SIZE.note);
  return typeof pass === "boolean" && reason !== "" ? { pass, reason } : undefined;
}

/** A reviewer's word on the tree that it was shown. */
export function judgeReview(state: GoalState, turn: Turn, tree: string, answer: unknown): Verdict {
  const said = readVerdict(answer);
  if (!said) return verdict("validation_failed", "The review must have pass, as true or false, and a reason.");
  const { pass, reason: reasons } = said;

  const id = `evidence_${turn.id.slice("turn_".length)}`;
  const durationMs = state.now - turn.startedAt;
  const review = { id, command: turn.title, tree, conditions: turn.agent, output: reasons, durationMs, at: state.now };
  state.evidence.push(reviewEvidence(review, pass));
  turn.evidence.push(id);
  // An amendment may have taken the criterion away meanwhile.
  for (const criterion of state.goal.contract.criteria) {
    if (criterion.verify !== "review" || criterion.text !== turn.title) continue;
    const refusals = pass ? 0 : (standingOf(state.goal, criterion).refusals ?? 0) + 1;
    state.goal.standings[criterion.id] = { ...UNTRIED, refusals, last: { tree, passed: pass, evidence: id } };
    // Each plan for it may well finish todos, so nothing else would end the loop.
    if (refusals > 0 && refusals % PATIENCE.reviews === 0)
      raiseStalledGate(
        state,
        `${criterion.id} has failed ${refusals} reviews in a row. The last: ${quoted(reasons, 1_000)}`,
      );
  }
  return pass
    ? verdict("validated_completion", `The reviewer accepts it: ${quoted(reasons, 300)}`)
    : verdict("replan_required", `The reviewer finds that it does not hold: ${quoted(reasons, 300)}`);
}
