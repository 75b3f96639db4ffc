import { type Described, type Features, featuresOf, isAlphabetic, sizeOf } from "./features.ts";

/**
 * Log odds of one fault, for evidence that runs from 0 to 1. They are rounded from a regularised logistic regression on
 * the tuning data in test/evolve, which scripts/match-rate.ts scores.
 */
const WEIGHTS = {
  near: 1.5,
  sameCode: 2.5,
  otherCode: -3.5,
  quotedCode: 5,
  words: 7,
  furtherWords: 6,
  sameTopic: -1.5,
  otherSubjects: -1.5,
  explained: -2,
  sameKind: 3.5,
  loneKind: -2.5,
};
const SIGNS = Object.keys(WEIGHTS) as (keyof typeof WEIGHTS)[];
/** Even odds are near 2.7. This is higher, because a wrong merge loses a fault and a duplicate only costs time. */
const SURE = 3.5;
/** Above any sum of the weights. */
const REPEAT = 100;

/** A cosine, damped so that one shared word of very few is not taken for full agreement. */
function overlap(a: readonly string[], b: readonly string[]): number {
  return sizeOf(a.filter((term) => b.includes(term))) / Math.sqrt((sizeOf(a) + 1) * (sizeOf(b) + 1));
}

/** Chinese that the synonyms do not translate can neither agree with English nor differ from it. */
function comparable(terms: Iterable<string>, a: Features, b: Features): string[] {
  return a.chinese === b.chinese ? [...terms] : [...terms].filter(isAlphabetic);
}

function ownSubject(one: Features, other: Features): string[] {
  return comparable(one.subject, one, other).filter((term) => !other.said.has(term));
}

/** One sentence with a slot filled in two ways: "Unused import os" and "Unused import sys". */
function differInSlot(a: Features, b: Features): boolean {
  const [left, right] = [ownSubject(a, b), ownSubject(b, a)];
  const frame = (one: Features, slot: string[]): string => one.terms.filter((term) => !slot.includes(term)).join();
  const short = [left, right].every(({ length }) => length > 0 && length <= 3);
  return short && left.length < a.terms.length && frame(a, left) === frame(b, right);
}

/** With the same summary, only the rest can show that it was said of two things. */
function differBeneath(a: Features, b: Features): boolean {
  const strange = (one: Features, other: Features): boolean =>
    one.names.length > 0 && !one.names.some((name) => name.every((word) => other.said.has(word)));
  return (a.stock && b.stock && !!a.source && !!b.source) || (strange(a, b) && strange(b, a));
}

function evidenceOf(a: Features, b: Features, distance: number | null): Record<keyof typeof WEIGHTS, number> {
  const both = (measure: (one: Features, other: Features) => number): [number, number] => [
    measure(a, b),
    measure(b, a),
  ];
  // A line such as `}` or `break;` is found all over a file.
  const sameCode = !!a.source && a.source === b.source && (a.code.length > 1 || distance === 0);
  const quoted = both((one, other) => one.code.filter((term) => other.said.has(term)).length / (one.code.length + 1));
  const [left, right] = [comparable(a.said, a, b), comparable(b.said, a, b)];
  // Two faults of one function share words in their summaries too, so agreement beyond those counts twice.
  const isFurther = (term: string): boolean => !(a.terms.includes(term) && b.terms.includes(term));
  const parting = a.terms.findIndex((term, at) => term !== b.terms[at]);
  const kinds = a.echoes.filter((kind) => b.echoes.includes(kind));
  const lone = both((one) => Number(one.kinds.length > 0 && !one.kinds.some((kind) => kinds.includes(kind))));
  const near = sameCode ? 1 : distance === null ? 0.4 : 1 / (1 + (distance / 6) ** 2);
  return {
    near,
    sameCode: Number(sameCode),
    // Reviewers may cite neighbouring lines for one fault, so other code tells only at a distance.
    otherCode: a.source && b.source && a.source !== b.source ? 1 - near : 0,
    quotedCode: sameCode ? 0 : Math.max(...quoted),
    words: overlap(left, right),
    furtherWords: overlap(left.filter(isFurther), right.filter(isFurther)),
    // Summaries that open alike and then part tend to say two things of one topic.
    sameTopic: Number(parting > 0 && parting < b.terms.length),
    otherSubjects: Math.min(3, ...both((one, other) => sizeOf(ownSubject(one, other)))) / 3,
    // Long texts share some words by chance.
    explained: Math.min(a.explained, b.explained),
    sameKind: Number(kinds.length > 0),
    loneKind: (lone[0] + lone[1]) / 2,
  };
}

function inOneFile(a: readonly string[], b: readonly string[]): boolean {
  return a[0] === undefined || b[0] === undefined || a.includes(b[0]) || b.includes(a[0]);
}

/** 0 when they are different faults; otherwise above 0, and the higher the more surely one fault. */
export function likeness(a: Described, b: Described): number {
  if (!inOneFile(a.files, b.files)) return 0;
  const [x, y] = [featuresOf(a), featuresOf(b)];
  const repeated = x.wording === y.wording;
  if (!repeated && (x.template === y.template || differInSlot(x, y))) return 0;
  const distance = a.files[0] === b.files[0] && a.line !== null && b.line !== null ? Math.abs(a.line - b.line) : null;
  const evidence = evidenceOf(x, y, distance);
  const score = SIGNS.reduce((sum, sign) => sum + WEIGHTS[sign] * evidence[sign], 0);
  const onePlace = distance === 0 || (!!x.source && x.source === y.source);
  if (repeated) return !onePlace && differBeneath(x, y) ? 0 : REPEAT + score;
  // However near they lie, two kinds of fault are two faults, and so are two that have only their topic in common.
  const areTwo = evidence.loneKind === 1 || (evidence.sameKind === 0 && shareOnlyTopic(x, y));
  return score > SURE && !areTwo ? score : 0;
}

/** Identifiers and a common opening say what a finding is about, and not what is wrong with it. */
function shareOnlyTopic(a: Features, b: Features): boolean {
  const opening = a.terms.filter((_, at) => a.terms.slice(0, at + 1).every((term, i) => term === b.terms[i]));
  // Where one summary only goes on from the other, they agree on more than a topic, unless that is a single word.
  const isTopic = opening.length < Math.max(2, Math.min(a.terms.length, b.terms.length));
  const topic = [...a.named, ...b.named, ...(isTopic ? opening : [])];
  return a.chinese === b.chinese && [...a.said].every((term) => !b.said.has(term) || topic.includes(term));
}
