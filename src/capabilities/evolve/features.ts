import { wordsIn } from "../../kernel/memory/words.ts";
import { FILLER, KINDS, OVERRIDING, SYNONYMS, VAGUE } from "./fault-kinds.ts";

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

export interface Features {
  /** The summary word for word, and then with its numbers and single letters blanked. */
  wording: string;
  template: string;
  chinese: boolean;
  /** The summary without filler, with one word for all its synonyms, and the part of that which states no kind. */
  terms: string[];
  subject: string[];
  /** The terms of the summary's identifiers. */
  named: string[];
  /** Whether the summary only states a kind, as "Missing null check" does. */
  stock: boolean;
  /** The terms of the whole text, and the identifiers and numbers after the summary, each as its terms. */
  said: Words;
  names: string[][];
  /** How much is said beyond the summary, from 0 to 1. */
  explained: number;
  /** The kinds of the summary, and those of the whole text, without the vague ones. */
  kinds: string[];
  echoes: string[];
  code: string[];
  source: string;
}

/** A reviewer states the fault first. What follows strays to other matters, and costs time. */
const OPENING = 400;
const HAN = /\p{Script=Han}/u;
const LINE_REFERENCE =
  /\b(?:(?:at|on|near) )?(?:lines? ?|L)\d+(?: ?[-–] ?L?\d+)?|在?第? ?\d+(?:-\d+)? ?行|(?:[\w/-]+\.[a-z]{1,5}):\d+(?::\d+)?/gi;
const NAME =
  /`[^`]+`|--\w[\w-]*|(?<!\w)['"][\w.-]+['"]|\w+(?=\()|\w*(?:[a-z][A-Z]|[a-zA-Z][_.][a-zA-Z]{2})[\w.]*|\b\d+\b/g;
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

function kindsIn(text: string): typeof PATTERNS {
  const lower = text.toLowerCase();
  return PATTERNS.filter(({ pattern }) => lower.search(pattern) >= 0);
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

function read(finding: Described): Features {
  const [summary, rest] = [clean(finding.summary), `${clean(finding.detail)}; ${clean(finding.suggestion)}`];
  const [wording, stated, named, names] = [wordsIn(summary), kindsIn(summary), namesIn(summary).flat(), namesIn(rest)];
  const [terms, further] = [[...new Set([...termsIn(summary), ...named])], termsIn(rest)];
  // A phrase may span its subject, as in "no socket is closed", so its gaps are kept.
  const gapsOf = (_phrase: string, ...groups: unknown[]): string => ` ${groups.slice(0, -2).join(" ")} `;
  const bare = termsIn(stated.reduce((text, { pattern }) => text.replace(pattern, gapsOf), summary.toLowerCase()));
  const overriding = stated.filter(({ kind }) => OVERRIDING.includes(kind));
  const [kinds, echoes] = overriding.length > 0 ? [overriding, overriding] : [stated, [...stated, ...kindsIn(rest)]];
  const exact = (all: typeof PATTERNS): string[] => all.map(({ kind }) => kind).filter((kind) => !VAGUE.includes(kind));
  return {
    wording: wording.join(" ") || finding.summary,
    template: wording.map((word) => word.replace(/^(?:\d+|[a-z])$/, "#")).join(" "),
    chinese: HAN.test(summary),
    terms,
    subject: terms.filter((term) => bare.includes(term) || named.includes(term) || MEANINGS.has(term)),
    stock: stated.length > 0 && bare.length + named.length === 0,
    said: new Set([...terms, ...further, ...names.flat()]),
    named,
    names,
    explained: Math.min(1, sizeOf(further) / 4),
    kinds: exact(kinds),
    echoes: exact(echoes),
    code: [...new Set(termsIn(finding.code?.slice(0, OPENING) ?? ""))],
    source: finding.code?.replace(/\s+/g, "") ?? "",
  };
}

const TEXTS = ["summary", "detail", "suggestion", "code"] as const;
const cache = new WeakMap<Described, { from: Described; features: Features }>();

export function featuresOf(finding: Described): Features {
  const known = cache.get(finding);
  // Merging changes a finding in place.
  if (known && TEXTS.every((text) => known.from[text] === finding[text])) return known.features;
  const features = read(finding);
  cache.set(finding, { from: { ...finding }, features });
  return features;
}

/** Ideographs sort above the alphabets, and a comparison is much faster than a pattern. */
export function isAlphabetic(term: string): boolean {
  return term < "\u3040";
}

/** Pairs of Chinese characters overlap, so each counts as half a word. */
export function sizeOf(terms: readonly string[]): number {
  return terms.reduce((size, term) => size + (isAlphabetic(term) ? 1 : 0.5), 0);
}
