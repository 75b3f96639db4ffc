import { ENGLISH, type Translator } from "../../src/kernel/language.ts";
import { translatorOf } from "../../src/views/translator.ts";

/** For the page's own words. What comes from the store is translated by the server. */
export let t: Translator = ENGLISH;

/** With no catalogue, English. A count's thousands are grouped, as every other figure's on the page are. */
export function speak(chinese?: Record<string, string>): void {
  const plain = translatorOf(chinese ? "zh" : "en", { exact: chinese ?? {}, known: {} });
  const { count } = plain;
  plain.count = (amount: number, noun: string, plural?: string): string =>
    count(amount, noun, plural).replace(String(amount), amount.toLocaleString("en"));
  t = plain;
}
