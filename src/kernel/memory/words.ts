import { stemmer } from "stemmer";

const IDEOGRAPHS = "\\p{Script=Han}\\p{Script=Hiragana}\\p{Script=Katakana}\\p{Script=Hangul}";

let runs: RegExp | undefined;

function runsIn(text: string): RegExpExecArray[] {
  runs ??= new RegExp(`([${IDEOGRAPHS}]+)|(?:(?![${IDEOGRAPHS}])[\\p{L}\\p{M}\\p{N}])+`, "gu");
  return [...text.matchAll(runs)];
}

/** Chinese has no spaces, and most of its words have two characters, so every two neighbours count as a word. */
function pairsIn(run: string): string[] {
  const characters = [...run];
  return characters.length === 1 ? characters : characters.slice(1).map((second, at) => `${characters[at]}${second}`);
}

/** A text's Chinese, Japanese and Korean characters, each of which may be a word by itself. */
export function ideographsIn(text: string): string[] {
  return runsIn(text.normalize("NFKC")).flatMap(([, run]) => [...(run ?? "")]);
}

/** A text's words in order, as they are compared: in lower case, without endings, and with `camelCase` split. */
export function wordsIn(text: string): string[] {
  const spaced = text.normalize("NFKC").replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/gu, " ");
  return runsIn(spaced.toLowerCase()).flatMap(([word, run]) => (run ? pairsIn(run) : [stemmer(word)]));
}
