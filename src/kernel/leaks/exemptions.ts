import { isGoalId } from "../goal.ts";
import { knownSecrets } from "./secrets.ts";

/** The keys and list places that lead to a string in a JSON value. */
export type Trail = readonly (string | number)[];

/** What a string is spared: all masking, or that of what is not surely a secret. Nothing means that it is spared none. */
export type Exemption = (text: string, trail: Trail) => "all" | "guesses" | undefined;

function keys(list: string): Set<unknown> {
  return new Set(list.split(" "));
}

/** Their values are Pawl's own words, on which rules depend. */
const OWN_WORDS = keys("kind outcome role status state stakes result_kind code rule");

/** Scripts and rules act on these, so a guess must not alter them. */
const NAMES = keys("id branch paths scope after covers");

/** Under these is one of a few words of Pawl's, by which a page chooses what to draw. */
const CHOICES = keys(
  "actor capability cause change column for judge language landed proof purpose queue " +
    "ran_on severity tone until verified_by verify via",
);

/** Under these is what a link or an action gives back. */
const REFERENCES = keys("id goal todo todos turn gates after evidence commit range version contract quota work notes");

function isOwnWord(text: string, trail: Trail): boolean {
  return OWN_WORDS.has(trail.at(-1)) && /^[a-z_-]{1,30}$/.test(text);
}

function lastKey(trail: Trail): unknown {
  return trail.findLast((step) => typeof step === "string");
}

/** For what is stored, and what commands print. */
export const forPrograms: Exemption = (text, trail) => {
  if (isOwnWord(text, trail)) return "all";
  return trail.some((step) => NAMES.has(step)) ? "guesses" : undefined;
};

/** An owner's pattern may match a time or a choice by chance, and masking it would only break the page. */
export const forReport: Exemption = (text, trail) => {
  const key = lastKey(trail);
  const isDrawnBy =
    key === "by"
      ? text === "owner"
      : /^\d{4}-\d\d-\d\dT[\d:.]+Z?$/.test(text) || (CHOICES.has(key) && /^[a-z_]{1,16}$/.test(text));
  return isDrawnBy || isOwnWord(text, trail) ? "all" : undefined;
};

/** It also needs ids whole. A report links to nothing, so there a goal's id is masked as any text is. */
export const forDashboard: Exemption = (text, trail) => {
  const isId = REFERENCES.has(lastKey(trail)) && isGoalId(text) && !knownSecrets(text).some(({ sure }) => sure);
  return isId ? "all" : forReport(text, trail);
};
