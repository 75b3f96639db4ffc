import { ENGLISH, type Language, type Translator } from "../kernel/language.ts";
import { filled, type Pattern, patternsOf, recognise } from "./recognise.ts";

/** A row of a contract's terms. Its mark says whether it comes or goes, and is no part of its entry. */
const TERM = /^[-+!] /;

/** English templates with numbered holes, and their translations. */
export interface Catalogue {
  /** For t`…` and `t.count` alone, so a loose template here is never mistaken for a part of stored text. */
  exact: Record<string, string>;
  /** For those and for `t.known`. */
  known: Record<string, string>;
}

export function translatorOf(language: Language, { exact, known }: Catalogue): Translator {
  let patterns: Pattern[] | undefined;
  const find = (key: string): string | undefined => [exact, known].find((part) => Object.hasOwn(part, key))?.[key];
  const t = (parts: TemplateStringsArray, ...values: (string | number)[]): string => {
    const translation = find(parts.reduce((key, part, i) => `${key}{${i - 1}}${part}`));
    return translation === undefined ? ENGLISH(parts, ...values) : filled(translation, values);
  };
  return Object.assign(t, {
    language,
    known(english: string): string {
      const read = (text: string): string => {
        patterns ??= patternsOf(known);
        return recognise(patterns, t` or `, text);
      };
      if (!TERM.test(english)) return read(english);
      const term = (row: string): string => (TERM.test(row) ? row[0] + read(`-${row.slice(1)}`).slice(1) : row);
      return english.split("\n").map(term).join("\n");
    },
    count(amount: number, noun: string, plural = `${noun}s`): string {
      const translation = find(`{0} ${plural}`);
      return translation === undefined ? ENGLISH.count(amount, noun, plural) : filled(translation, [amount]);
    },
  });
}
