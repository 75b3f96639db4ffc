import { ENGLISH, type Translator } from "../../src/kernel/language.ts";
import { translatorOf } from "../../src/views/translator.ts";

/** For the page's own words. What comes from the store is translated by the server. */
export let t: Translator = ENGLISH;

/** With no catalogue, English. */
export function speak(chinese?: Record<string, string>): void {
  t = chinese ? translatorOf("zh", { exact: chinese, known: {} }) : ENGLISH;
}
