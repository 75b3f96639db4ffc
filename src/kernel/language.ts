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

/** Reads a code, a locale's name or a language's own name: `zh`, `zh_CN.UTF-8`, `zh-Hans`, `中文`. */
export function languageNamed(name: unknown): Language | undefined {
  if (typeof name !== "string") return undefined;
  if (/^(zh([-_.@].*)?|chinese|(简体)?中文|汉语)$/i.test(name)) return "zh";
  return /^(en([-_.@].*)?|english|英文|英语)$/i.test(name) ? "en" : undefined;
}

/** `PAWL_LANG`, then the owner's setting, then the locale. As in gettext, the C locale turns `LANGUAGE` off. */
export function chosenLanguage(env: Record<string, string | undefined>, setting: unknown): Language {
  const locale = env.LC_ALL || env.LC_MESSAGES || env.LANG || "C";
  const preferred = /^(C|POSIX)(\.|$)/.test(locale) ? [] : (env.LANGUAGE?.split(":") ?? []);
  return [env.PAWL_LANG, setting, ...preferred, locale].map(languageNamed).find(Boolean) ?? "en";
}
