import { wordsIn } from "../../kernel/words.ts";
import { COMMON, FILLER, KINDS, OVERRIDING, SYNONYMS, VAGUE } from "./fault-kinds.ts";

export interface Described {
  files: readonly string[];
  line: number | null;
  summary: string;
  detail: string;
  suggestion: string;
  /** The text of the source line it points at, when known. */
  code: string | null;
}

type Words = ReadonlySet<string>;

interface Features {
  /** The summary word for word, and then as terms: without filler, and with one word for all its synonyms. */
  wording: string;
  terms: string[];
  /** The summary with its numbers and single letters blanked. */
  template: string;
  /** The summary's kinds, those of them that are not vague, and the kinds of the whole text. */
  kinds: string[];
  exact: string[];
  echoes: string[];
  /** The terms that do not state a kind, in the summary and in the whole text. */
  subject: string[];
  context: Words;
  /** Identifiers and numbers, each as its terms. */
  names: string[][];
  /** The names other than those that only say where, as in "leak in `load`". */
  culprits: string[][];
  detailNames: string[][];
  said: Words;
  code: Words;
  source: string;
}

/** A reviewer states the fault first. What follows strays to other matters, and costs time. */
const OPENING = 400;
/** The least product of "the same complaint" and "about the same thing" that makes one fault. */
const SURE = 0.45;
const HAN = /\p{Script=Han}/u;
const LINE_REFERENCE =
  /\b(?:(?:at|on|near) )?(?:lines? ?|L)\d+(?: ?[-–] ?L?\d+)?|在?第? ?\d+(?:-\d+)? ?行|(?:[\w/-]+\.[a-z]{1,5}):\d+(?::\d+)?/gi;
const NAME =
  /`[^`]+`|--\w[\w-]*|(?<!\w)['"][\w.-]+['"]|\w+(?=\()|\w*(?:[a-z][A-Z]|[a-zA-Z][_.][a-zA-Z]{2})[\w.]*|\b\d+\b/g;
const SCOPE = /\b(?:in|inside) [\w.`()]+|[\w.`()]+ ?(?:函数|方法|[中里])/g;
const GAP = "([^,;。\\u4e00-\\u9fff]{0,32}?|[^,;。]{1,18}?)";
const NEGATION = `(?:${[
  /(?:\b(?:not?|never|without|missing|lacks?|nothing|nobody|forgets?|cannot)|n't)\b([^,;。]{0,20}?)\b/.source,
  /\b(?:un|non-?)/.source,
  /(?:[未没不无缺漏]|忘记)((?:[^,;。\w]|\w+\b){0,9}?)/.source,
].join("|")})`;

function compile(pattern: string): string {
  const source = pattern
    .replace(/\((?!\?)/g, "(?:")
    .replaceAll("_", "(?:\\W{1,3}|_)")
    .replaceAll("$", "\\b")
    .replaceAll("~", GAP)
    .replace(/(?<!\?<?)!/g, NEGATION);
  return /^\(*[a-z]/.test(pattern) ? `(?:(?<![a-z])|(?![a-z]))${source}` : source;
}

const PATTERNS = KINDS.trim()
  .split(/\n(?! )/)
  .map((entry) => {
    const [kind = "", ...patterns] = entry.split(/:?\s+/);
    return { kind, pattern: new RegExp(`(?:${patterns.map(compile).join("|")})[a-z]*`, "g") };
  });

const MEANINGS = new Map<string, string>([
  ...FILLER.split(/\s+/).map((word): [string, string] => [keyOf(word), ""]),
  ...SYNONYMS.split(/,\s*/).flatMap((group) => {
    const words = group.split(" ").map(keyOf);
    return words.map((word): [string, string] => [word, words[0] ?? ""]);
  }),
]);
const KNOWN_CHINESE = new RegExp(
  `(${[...MEANINGS.keys()]
    .filter((word) => HAN.test(word))
    .sort((a, b) => b.length - a.length)
    .join("|")})`,
);

function keyOf(word: string): string {
  return HAN.test(word) ? word : wordsIn(word).join("");
}

function termsIn(text: string): string[] {
  return text
    .split(KNOWN_CHINESE)
    .flatMap((part, at) => (at % 2 ? [part] : wordsIn(part)))
    .map((word) => MEANINGS.get(word) ?? word)
    .filter(Boolean);
}

function read(text: string): { terms: string[]; kinds: string[]; subject: string[] } {
  const [terms, lower] = [termsIn(text), text.toLowerCase()];
  const [subject, kinds] = [new Set(terms), new Set<string>()];
  for (const { kind, pattern } of PATTERNS) {
    if (lower.search(pattern) < 0) continue;
    kinds.add(kind);
    for (const [phrase, ...gaps] of lower.matchAll(pattern)) {
      // A phrase may span its subject, as in "no socket is closed", or hold it, as in "hard-coded password".
      const spanned = termsIn(gaps.join(" "));
      for (const term of termsIn(phrase)) if (!spanned.includes(term) && !MEANINGS.has(term)) subject.delete(term);
    }
  }
  return { terms, kinds: [...kinds], subject: [...subject] };
}

function namesIn(text: string): string[][] {
  // A name keeps words that are filler in prose, or `value` and `result` would be no names at all.
  const spelt = (name: string): string[] => wordsIn(name).map((word) => MEANINGS.get(word) || word);
  return (text.match(NAME) ?? []).map(spelt).filter((name) => name.length > 0);
}

function clean(text: string): string {
  const opening = text.slice(0, OPENING).normalize("NFKC").replaceAll("’", "'");
  // Positions and lengths change with every edit, and the fault stays.
  return opening.replace(LINE_REFERENCE, " ").replace(/\d+ lines/g, "many lines");
}

const cache = new WeakMap<Described, Features>();

function featuresOf(finding: Described): Features {
  const known = cache.get(finding);
  if (known) return known;
  const [summary, detail] = [clean(finding.summary), clean(finding.detail)];
  const [head, body] = [read(summary), read(`${detail}; ${clean(finding.suggestion)}`)];
  const overriding = head.kinds.filter((kind) => OVERRIDING.includes(kind));
  const kinds = overriding.length > 0 ? overriding : head.kinds;
  const [wording, names, detailNames] = [wordsIn(summary), namesIn(summary), namesIn(detail)];
  const features: Features = {
    wording: wording.join(" ") || finding.summary,
    template: wording.map((word) => word.replace(/^(?:\d+|[a-z])$/, "#")).join(" "),
    terms: [...new Set(head.terms)],
    kinds,
    exact: kinds.filter((kind) => !(kind in VAGUE)),
    echoes: overriding.length > 0 ? kinds : [...kinds, ...body.kinds],
    subject: [...new Set([...head.subject, ...names.flat().filter((word) => !head.terms.includes(word))])],
    context: new Set([...head.subject, ...body.subject]),
    names,
    culprits: namesIn(summary.replace(SCOPE, " ")),
    detailNames,
    said: new Set([...head.terms, ...body.terms, ...names.flat(), ...detailNames.flat()]),
    code: new Set(termsIn(finding.code?.slice(0, OPENING) ?? "")),
    source: finding.code?.replace(/\s+/g, "") ?? "",
  };
  cache.set(finding, features);
  return features;
}

/** The part of `words` that is in `known` or `also`. */
function share(words: Iterable<string>, known: Words, also?: Words): number {
  let [found, all] = [0, 0];
  for (const word of words) {
    // Pairs of Chinese characters overlap, so a word that only one says leaves more than one pair unmatched.
    const hit = known.has(word) || also?.has(word);
    all += hit || word < "\u3040" ? 1 : 0.5;
    if (hit) found++;
  }
  return found / Math.max(all, 1);
}

function overlap(a: Words, b: Words): number {
  return (share(a, b) + share(b, a)) / 2;
}

function meet(a: readonly string[], b: readonly string[]): boolean {
  return a.some((word) => b.includes(word));
}

function unmentioned(names: string[][], other: Features): number {
  return names.filter((name) => !name.every((word) => other.said.has(word))).length;
}

/** One sentence with a slot filled in two ways: "Unused variable x" and "Unused variable y". */
function differInSlot(a: Features, b: Features, place: number): boolean {
  const own = (one: Features, other: Features): number => one.subject.filter((term) => !other.said.has(term)).length;
  const [left, right] = [own(a, b), own(b, a)];
  if (left === 0 || right === 0) return false;
  if (left === 1 && right === 1 && place < 1 && a.kinds.some((kind) => COMMON.includes(kind))) return true;
  const frame = (one: Features, other: Features): string =>
    one.terms.filter((term) => other.said.has(term) || !one.subject.includes(term)).join();
  return Math.max(left, right) <= 3 && frame(a, b) === frame(b, a);
}

/** How much of what each says the other says too. An opening that they share is only their topic, and is left out. */
function sameWords(a: Features, b: Features): number {
  let topic = 0;
  while (topic < a.terms.length && a.terms[topic] === b.terms[topic]) topic++;
  const repeated = (one: Features, other: Features): number => {
    const claim = one.terms.slice(topic).filter((term) => !one.names.some((name) => name.includes(term)));
    return topic > 1 && topic === one.terms.length ? 1 : share(claim, other.said);
  };
  const explained = Math.min(a.context.size - a.subject.length, b.context.size - b.subject.length) >= 4;
  return Math.max((repeated(a, b) + repeated(b, a)) / 2, explained ? overlap(a.context, b.context) : 0);
}

function covers(one: Features, other: Features): boolean {
  return one.exact.length === 0 && one.kinds.some((kind) => meet(VAGUE[kind] ?? [], other.exact));
}

function addsNothing(one: Features, other: Features): boolean {
  return one.subject.length === 0 || share(one.subject, other.said, other.code) > 0.7;
}

/** How surely both say that the same is wrong, from 0 to 1. */
function sameComplaint(a: Features, b: Features): number {
  if (meet(a.exact, b.exact)) return 1;
  const echoed = Number(meet(a.exact, b.echoes)) + Number(meet(b.exact, a.echoes));
  if (a.exact.length > 0 && b.exact.length > 0) return echoed * 0.45;
  if (meet(a.kinds, OVERRIDING) || meet(b.kinds, OVERRIDING)) return echoed * 0.6;
  if (echoed > 0) return 0.8;
  if (meet(a.kinds, b.kinds) || covers(a, b) || covers(b, a)) {
    // "Not validated" says little but for its object, so one of them must add no object of its own.
    if (addsNothing(a, b) || addsNothing(b, a)) return 0.8;
    if (a.exact.length + b.exact.length === 0) return 0;
  }
  if (a.echoes.some((kind) => !(kind in VAGUE) && b.echoes.includes(kind))) return Math.min(1, sameWords(a, b) + 0.35);
  return Math.min(1, sameWords(a, b) * (a.exact.length + b.exact.length > 0 ? 0.9 : 1.25));
}

/** How surely both point at one place, up to 1. It is below 0 where the source shows that they do not. */
function samePlace(a: Features, b: Features, distance: number | null): number {
  if (a.code.size > 0 && b.code.size > 0) {
    if (a.source === b.source) return a.code.size > 1 || distance === 0 ? 1 : 0.5;
    if (overlap(a.code, b.code) < 0.6) return distance !== null && distance <= 5 ? 0.1 : -0.2;
  }
  if (distance === null) return 0.3;
  return distance === 0 ? 1 : distance <= 4 ? 0.8 : distance <= 10 ? 0.5 : 0.1;
}

/** How surely both speak of one thing, from 0 to 1. */
function sameThing(a: Features, b: Features, place: number): number {
  const summaries = (share(a.subject, b.said, b.code) + share(b.subject, a.said, a.code)) / 2;
  const subject = Math.max(summaries, overlap(a.context, b.context));
  const [left, right] = [unmentioned(a.names, b), unmentioned(b.names, a)];
  const agreed = left < a.names.length || right < b.names.length;
  if (left > 0 && right > 0 && place < 0.8) return 0;
  if (unmentioned(a.culprits, b) > 0 && unmentioned(b.culprits, a) > 0 && !agreed && subject < 0.2) return 0;
  // One function may well have two leaks or two gaps in its tests, so there nearness alone is not enough.
  const recurs = meet(a.kinds, OVERRIDING) || meet(b.kinds, OVERRIDING) || place < 1;
  const common = meet(a.kinds, COMMON) && meet(b.kinds, COMMON);
  if (recurs && common && summaries === 0 && subject < 0.3 && a.subject.length * b.subject.length > 0) return 0;
  return Math.min(1, place + subject + (agreed ? 0.3 : 0));
}

/** With the same summary, only the rest can show that a stock phrase was said of two things. */
function differBeneath(a: Features, b: Features, place: number): boolean {
  if (a.names.length > 0 || place === 1) return false;
  const strange = (one: Features, other: Features): boolean =>
    one.detailNames.length > 0 && unmentioned(one.detailNames, other) === one.detailNames.length;
  if (strange(a, b) && strange(b, a)) return true;
  if (a.subject.length > 1) return false;
  const [left, right] = [[...a.context].slice(a.subject.length), [...b.context].slice(b.subject.length)];
  const comparable = left.length > 1 && right.length > 1 && HAN.test(left.join()) === HAN.test(right.join());
  return place < 0 || (place < 0.5 && comparable && !meet(left, right));
}

function inOneFile(a: readonly string[], b: readonly string[]): boolean {
  return a[0] === undefined || b[0] === undefined || a.includes(b[0]) || b.includes(a[0]);
}

/** 0 when they are different faults; otherwise above 0, and the higher the more surely one fault. */
export function likeness(a: Described, b: Described): number {
  if (!inOneFile(a.files, b.files)) return 0;
  const [x, y] = [featuresOf(a), featuresOf(b)];
  const distance = a.files[0] === b.files[0] && a.line !== null && b.line !== null ? Math.abs(a.line - b.line) : null;
  const place = samePlace(x, y, distance);
  if (x.wording === y.wording) return differBeneath(x, y, place) ? 0 : 4 + place;
  if (x.template === y.template) return 0;
  const complaint = sameComplaint(x, y);
  if (complaint < SURE) return 0;
  const score = complaint * sameThing(x, y, place);
  // A long file has many faults of one kind, so far apart the words must carry more.
  return score < (place < 0.3 ? SURE + 0.15 : SURE) || differInSlot(x, y, place)
    ? 0
    : score + place + overlap(x.said, y.said);
}
