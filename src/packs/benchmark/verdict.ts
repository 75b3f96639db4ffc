import { type Better, type Comparison, compare } from "../../capabilities/benchmark/compare.ts";
import { type Fact, requirementText, verdictText } from "../../capabilities/benchmark/figures.ts";
import type { Sides } from "../../capabilities/benchmark/measuring.ts";
import { isMet, type Requirement } from "../../capabilities/benchmark/requirement.ts";
import type { Translator } from "../../kernel/language.ts";
import type { Parsed } from "../../operations/operation.ts";
import { panelsText } from "../../views/panels-text.ts";
import { requirementOf, type verdictFields } from "./fields.ts";

export interface Judged extends Comparison {
  better: Better;
  /** Null without `--require`. */
  requirement: (Requirement & { met: boolean }) | null;
}

/** The flags are checked at once, before any sample is read or measured. */
export function judgeBy(input: Parsed<typeof verdictFields>, better: Better): (samples: Sides<number[]>) => Judged {
  const { kind, tolerance } = requirementOf(input.require, input.tolerance);
  return ({ baseline, candidate }) => {
    const comparison = compare(baseline, candidate, { better, confidence: input.confidence });
    const requirement = kind ? { kind, tolerance, met: isMet({ kind, tolerance }, comparison, better) } : null;
    return { ...comparison, better, requirement };
  };
}

export function judgedText({ verdict, reason, requirement }: Judged, facts: Fact[], t: Translator): string {
  const required: Fact[] = requirement
    ? [[t`Required`, `${requirementText(requirement, t)}: ${requirement.met ? t`shown` : t`not shown`}`]]
    : [];
  const title = `${verdictText(verdict, t)}: ${t.known(reason)}`;
  return panelsText([{ kind: "facts", title, facts: [...facts, ...required] }]);
}

export function isUnmet({ requirement }: Judged): boolean {
  return requirement?.met === false;
}
