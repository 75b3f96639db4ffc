import { type Language, languageNamed } from "../../src/kernel/language.ts";
import { speak } from "./language.ts";
import { SharedValue } from "./shared-value.ts";
import { keep, recall } from "./storage.ts";

export const language = new SharedValue<Language>("en");

function chinese(): Promise<{ default: Record<string, string> }> {
  return import("../zh.json");
}

/** This browser's own choice, then the owner's setting, then the browser's language. */
function preferred(owners: Language | null): Language {
  return [recall("localStorage", "language"), owners, ...navigator.languages].map(languageNamed).find(Boolean) ?? "en";
}

/** The words that are likely to be wanted are fetched while the owner's setting is asked for. */
export function fetchLikelyWords(): void {
  if (preferred(null) === "zh") chinese().catch(() => undefined);
}

async function show(chosen: Language): Promise<void> {
  speak(chosen === "zh" ? (await chinese()).default : undefined);
  document.documentElement.lang = chosen === "zh" ? "zh-Hans" : "en";
  language.set(chosen);
}

export function applyPreferences(owners: Language | null): Promise<void> {
  document.documentElement.dataset.theme = recall("localStorage", "theme") ?? "system";
  return show(preferred(owners));
}

export function switchLanguage(): Promise<void> {
  const other = language.value === "en" ? "zh" : "en";
  keep("localStorage", "language", other);
  return show(other);
}

/** Choosing what the system has goes back to following it. */
export function switchTheme(): void {
  const { dataset } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const other = (dataset.theme === "system" ? system : dataset.theme) === "dark" ? "light" : "dark";
  dataset.theme = other === system ? "system" : other;
  keep("localStorage", "theme", dataset.theme);
}
