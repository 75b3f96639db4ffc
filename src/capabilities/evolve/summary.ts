import type { Cost } from "../../kernel/spent.ts";
import { count } from "../../kernel/text.ts";
import { costFacts } from "../../views/cost-text.ts";
import { columns, type Lines, moreRows } from "../../views/layout.ts";
import { byId, type Finding, type FindingStatus, isOpen } from "./finding.ts";
import { type FindingJson, findingJson } from "./finding-json.ts";
import { findingRows, omittedText } from "./finding-text.ts";
import type { Loop } from "./loop.ts";
import type { EvolveStop } from "./stop-rule.ts";

const ROWS_SHOWN = 20;

export interface RoundJson {
  round: number;
  /** Ids of findings. */
  found: string[];
  reopened: string[];
  fixed: string[];
  dismissed: string[];
  /** How many were open at its end, and how many were reported past the cap. */
  open: number;
  omitted: number;
  quiet: boolean;
}

/** A goal's whole loop so far, over however many runs. */
export interface LoopJson {
  goal: string;
  /** Null while it is under way. */
  stop: EvolveStop | null;
  rounds: number;
  by_round: RoundJson[];
  findings: FindingJson[];
  /** Reported past the cap in the last round. */
  omitted: number;
  cost: Cost;
}

export function loopJson(goal: string, loop: Loop, findings: readonly Finding[], cost: Cost): LoopJson {
  const { rounds, stop, phase } = loop;
  const by_round = rounds.map(({ found, reopened, fixed, dismissed, open, omitted, quiet }, i) => ({
    ...{ round: i + 1, found, reopened, fixed, dismissed, omitted, quiet },
    open: phase !== "between" && i === rounds.length - 1 ? findings.filter(isOpen).length : open,
  }));
  const listed = findings.toSorted(byId).map((finding) => findingJson(finding, goal));
  return { goal, stop, rounds: rounds.length, by_round, findings: listed, omitted: rounds.at(-1)?.omitted ?? 0, cost };
}

export function loopText({ goal, by_round, findings, omitted, cost }: Omit<LoopJson, "stop">): Lines {
  const rows = by_round.map(({ round, found, reopened, fixed, dismissed, open, quiet }) => [
    ...[round, found.length, reopened.length, fixed.length, dismissed.length, open].map(String),
    quiet ? "quiet" : "",
  ]);
  const having = (title: string, status: FindingStatus): Lines => {
    const all = findings.filter((finding) => finding.status === status);
    const more =
      moreRows(ROWS_SHOWN, all.length) &&
      `  … ${all.length - ROWS_SHOWN} more: pawl findings list --goal ${goal} --status ${status}`;
    return all.length > 0 ? ["", title, findingRows(all.slice(0, ROWS_SHOWN), "  "), more] : [];
  };
  const spent = costFacts(cost);
  return [
    rows.length > 0 && ["", columns([["Round", "New", "Back", "Fixed", "Dismissed", "Open", ""], ...rows])],
    ...[having("Fixed", "fixed"), having("Dismissed", "wont_fix"), having("Left open", "open")],
    omittedText(omitted),
    "",
    `The goal has cost ${count(cost.turns, "turn")} in all. Dollars: ${spent.Cost}. Tokens: ${spent.Tokens}.`,
  ];
}
