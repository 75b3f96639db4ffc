import { baseOf } from "../paths.ts";
import { clip } from "../text.ts";
import type { NewNote } from "./note.ts";
import { ideographsIn, wordsIn } from "./words.ts";

/** No word holds a space, so the terms that are not words start with one. */
export const [EVERY, PINNED] = [" ", " pinned"];

const [LONGEST_TERM, MOST_WORDS, MOST_PLACES] = [200, 48, 24];
const BACKGROUND_WEIGHT = 0.3;

const FILLERS = `a about after all also an and any are as at be been before but by can do does for from has have how i if in
    into is it its may more must no not of on one only or our out s should so t than that the their them then there
    these they this to up was we were what when which while who why will with would you your
    一个 不要 之前 之后 以及 但是 使用 可以 因为 如果 应该 必须 所以 所有 我们 或者 时候 没有 进行 这个 那个 需要`;

let fillers: Set<string> | undefined;

/** Reading words first compiles several Unicode classes, which a claim in a project with no notes is spared. */
function isFiller(word: string): boolean {
  fillers ??= new Set(wordsIn(FILLERS));
  return fillers.has(word);
}

export interface Query {
  words: string;
  paths: string[];
  /** Words that count for less, such as a goal's objective beside its todo. */
  background?: string;
}

export function taughtTerm(goal: string): string {
  return ` from ${goal}`;
}

/** `GitHub` is `git` and `hub`, and also `github`. */
function spellingsIn(text: string): string[] {
  return [...wordsIn(text), ...wordsIn(text.toLowerCase())].map((word) => clip(word, LONGEST_TERM));
}

/** Each glob's base is filed as `exact`, and that base and every folder above it as `above`. */
function placeTerms(paths: readonly string[], exact: string, above: string): string[] {
  const bases = paths.filter((glob) => !glob.startsWith("!")).map(baseOf);
  const holders = (base: string): string[] => base.split("/").map((_, at, parts) => parts.slice(0, at + 1).join("/"));
  return [
    ...bases.map((base) => ` ${exact} ${base}`),
    ...bases.flatMap((base) => [...holders(base).reverse(), ""].map((folder) => ` ${above} ${folder}`)),
  ].map((term) => clip(term, LONGEST_TERM));
}

/** All that a note is filed under. */
export function termsOf({ text, paths, pinned, taughtIn }: NewNote): string[] {
  const taught = taughtIn === null ? [] : [taughtTerm(taughtIn)];
  const words = [...spellingsIn([text, ...paths].join(" ")), ...ideographsIn(text)];
  return [...new Set([EVERY, ...(pinned ? [PINNED] : []), ...taught, ...words, ...placeTerms(paths, "at", "in")])];
}

/** The terms of the notes whose paths lie in these, or hold them. */
export function placesAsked({ paths }: Query): string[] {
  return [...new Set(placeTerms(paths, "in", "at"))].slice(0, MOST_PLACES);
}

/** A query's words, each with its weight. Fillers count only in a search that has nothing else. */
export function wordsAsked({ words, paths, background = "" }: Query, isSearch: boolean): Map<string, number> {
  const telling = (text: string): string[] =>
    spellingsIn(text).filter((word) => !isFiller(word) && (isSearch || word.length > 1));
  const names = paths.map((path) => baseOf(path).replace(/^.*\/|\.\w+$/g, ""));
  const own = isSearch && telling(words).length === 0 ? spellingsIn(words) : telling(words);
  const asked = [...new Set([...own, ...telling([...names, background].join(" "))])].slice(0, MOST_WORDS);
  return new Map(asked.map((word) => [word, own.includes(word) ? 1 : BACKGROUND_WEIGHT]));
}
