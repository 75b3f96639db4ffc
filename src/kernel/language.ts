import { count } from "./text.ts";

export const LANGUAGES = ["en", "zh"] as const;
export type Language = (typeof LANGUAGES)[number];

/** Puts Pawl's words into the reader's language. What it does not know stays in English. */
export interface Translator {
  /** A template in English. Its values are put in as they are. */
  (parts: TemplateStringsArray, ...values: (string | number)[]): string;
  language: Language;
  /** Text that Pawl has already written, and perhaps stored, in English. Never give it an agent's or the owner's own. */
  known(english: string): string;
  count(amount: number, noun: string, plural?: string): string;
}

export const ENGLISH: Translator = Object.assign(
  (parts: TemplateStringsArray, ...values: (string | number)[]): string => String.raw({ raw: parts }, ...values),
  { language: "en" as const, known: (english: string): string => english, count },
);
