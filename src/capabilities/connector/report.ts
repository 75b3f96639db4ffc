import type { Books } from "./ledger.ts";
import { moneyText } from "./money.ts";
import type { Row, Trial } from "./trial.ts";

const WORDS: Partial<Record<Row["outcome"], string>> = {
  ...{ no_value: "gave no value", away: "got no answer", stopped: "cut short" },
  ...{ done: "sent", void: "withdrawn", abandoned: "perhaps sent" },
};

/** What a run says of a step. */
export function newsOf({ trial, rows }: Books, before: Trial): string[] {
  const { terms, spent, stop } = trial;
  const totals = `${moneyText(spent)} of ${moneyText(terms.cap)} spent`;
  const what = ({ kind, outcome, value, note }: Row): string =>
    value === null ? `${kind} ${WORDS[outcome] ?? outcome}${note && `: ${note}`}` : `${terms.metric} ${value}`;
  const told = rows.filter(({ outcome }) => outcome !== "measuring").map((row) => `${what(row)} (${totals})`);
  return [...told, ...(stop && !before.stop ? [stop.reason] : [])].map((text) => `${terms.name}: ${text}`);
}

export function objectiveOf({ name, metric }: Trial["terms"]): string {
  return `Try ${name} for ${metric}`;
}

export function criterionOf({ target, minimizes, cap }: Trial["terms"]): string {
  return `The measured value is at ${minimizes ? "most" : "least"} ${target}, at a cost of at most ${moneyText(cap)}`;
}
