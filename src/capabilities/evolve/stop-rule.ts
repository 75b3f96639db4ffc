import { type Finding, isOpen, isSerious } from "./finding.ts";

export const UNTILS = ["clean", "resolved", "ask"] as const;
export type Until = (typeof UNTILS)[number];

/** The first three meet the goal's criterion. `accepted` is the owner's word. */
export type EvolveStop = "clean" | "resolved" | "accepted" | "asked" | "max_rounds" | "stuck" | "review_failed";

export interface Round {
  /** The commit that was reviewed, and the tree that the round left, unless that has others' work which nobody reviewed. */
  commit: string;
  tree: string | null;
  found: string[];
  reopened: string[];
  fixed: string[];
  dismissed: string[];
  omitted: number;
  /** A high or medium finding was open once its reviews were in. */
  hadNews: boolean;
  /** The base branch's commit when it was reviewed, and the commits of its own fixes. */
  base: string | null;
  commits: string[];
  /** Open at its end. */
  open: number;
  quiet: boolean;
}

interface Standing {
  until: Until;
  /** Those that have ended since the loop began, or last began again. */
  rounds: readonly Round[];
  /** How many more may start. */
  roundsLeft: number;
  findings: readonly Finding[];
  tree: string | null;
}

export function isSuccess(stop: string | null): boolean {
  return stop === "clean" || stop === "resolved" || stop === "accepted";
}

/** The open findings that keep the loop from its end. One that waits for the owner is as open as any. */
export function inTheWay(until: Until, findings: readonly Finding[]): Finding[] {
  return findings.filter((finding) => isOpen(finding) && (until === "resolved" || isSerious(finding)));
}

export function waitsForOwner(until: Until, findings: readonly Finding[]): boolean {
  const left = inTheWay(until, findings);
  return left.length > 0 && left.every(({ waits }) => waits);
}

export function isQuiet({ hadNews }: Round, findings: readonly Finding[]): boolean {
  return !hadNews && inTheWay("clean", findings).length === 0;
}

/** Nothing means another round. Success outranks the cap, and the cap outranks the rest. */
export function stopOf({ until, rounds, roundsLeft, findings, tree }: Standing): EvolveStop | undefined {
  const [before, last] = [rounds.at(-2), rounds.at(-1)];
  if (!last) return undefined;
  const left = inTheWay(until, findings);
  if (left.length === 0 && last.quiet && last.tree === tree) {
    if (until === "clean" && before?.quiet) return until;
    if (until === "resolved" && last.omitted === 0) return until;
  }
  if (roundsLeft <= 0) return "max_rounds";
  if (!waitsForOwner(until, findings)) return undefined;
  return left.some(({ asked }) => asked === "stuck") ? "stuck" : "asked";
}
