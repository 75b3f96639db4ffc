import { resolve } from "node:path";
import { parse } from "shell-quote";
import { HOST_NAMES, skipsPermissions } from "../../hosts/names.ts";
import { parseQuietHours } from "../../kernel/budget.ts";
import { badInput, messageOf } from "../../kernel/errors.ts";
import { languageNamed } from "../../kernel/language.ts";
import { globFault } from "../../kernel/paths.ts";
import { didYouMean, quoted } from "../../kernel/text.ts";
import { compilePattern } from "../../providers/patterns.ts";
import { id } from "../fields.ts";
import { SETTING_HELP, type Settings } from "./settings.ts";

export const nameField = id("NAME", "A setting's name, from pawl config");

export function settingName(typed: string): keyof Settings {
  if (Object.hasOwn(SETTING_HELP, typed)) return typed as keyof Settings;
  const hint = `${didYouMean(typed, Object.keys(SETTING_HELP))}See them with: pawl config`;
  throw badInput("unknown_setting", `There is no setting ${quoted(typed)}.`, hint);
}

/** A JSON list, or words as a shell would split them. No shell runs, so nothing is expanded. */
function words(typed: string): string[] {
  let parts: unknown[];
  try {
    parts = typed.trimStart().startsWith("[") ? JSON.parse(typed) : parse(typed, (name) => `$${name}`);
  } catch {
    parts = [null];
  }
  const texts = parts.map((part) => (typeof part === "string" ? part : (part as { pattern?: string } | null)?.pattern));
  if (texts.every((text): text is string => typeof text === "string" && !text.includes("\0"))) return texts;
  const hint = `Quote anything that a shell would act on, or give a JSON list such as '["--effort", "high"]'.`;
  throw badInput("bad_value", `${quoted(typed)} is not a list of words.`, hint);
}

function patternFault(pattern: string): string | undefined {
  try {
    return compilePattern(pattern).test("") ? "matches any text, even none" : undefined;
  } catch (error) {
    return `is not a regular expression (${messageOf(error).split(": ").at(-1)})`;
  }
}

/** Patterns are not split into words, which would lose their backslashes. */
function leakSetting(name: keyof Settings, typed: string): string[] {
  const isPaths = name === "leaks.allow_paths";
  const list = isPaths || /^\s*\[\s*("|\]\s*$)/.test(typed) ? words(typed) : [typed];
  for (const item of list) {
    const fault = isPaths ? globFault(item) : patternFault(item);
    const example = isPaths ? "'test/fixtures docs/*.md'" : `'["ACME-[0-9]+", "(?i)project falcon"]'`;
    if (fault)
      throw badInput("bad_value", `${quoted(item)} ${fault}.`, `For example: pawl config set ${name} ${example}`);
  }
  return list;
}

export function settingValue(name: keyof Settings, typed: string, cwd: string): string | string[] {
  if (
    ["host", "fallback_host", "draft_host", "reviewer"].includes(name) &&
    !HOST_NAMES.some((host) => host === typed)
  ) {
    throw badInput(
      "bad_value",
      `${quoted(typed)} is not a host.`,
      `${didYouMean(typed, HOST_NAMES)}Use one of ${HOST_NAMES.join(", ")}.`,
    );
  }
  if (name === "hosts.api.base_url" && !(/^https?:\/\/[^@\s]+$/.test(typed) && URL.canParse(typed))) {
    const hint = "Give one such as http://localhost:11434/v1. Its key goes in PAWL_API_KEY.";
    throw badInput("bad_value", "The base URL must be an http or https URL with no login in it.", hint);
  }
  if (name === "language") {
    const language = languageNamed(typed);
    if (language) return language;
    throw badInput("bad_value", `${quoted(typed)} is not a language.`, "Use en for English or zh for Chinese.");
  }
  if (name === "notify.per_day" && !/^[1-9]\d{0,2}$/.test(typed)) {
    const hint = "To be told nothing, remove the channels: pawl notify list";
    throw badInput("bad_value", `${quoted(typed)} is not a whole number from 1 to 999.`, hint);
  }
  if (name === "notify.quiet_hours" && !parseQuietHours(typed)) {
    const hint =
      "Give two times on the 24-hour clock, as in 22:00-08:00. To have none: pawl config unset notify.quiet_hours";
    throw badInput("bad_value", `${quoted(typed)} is not a span of the day.`, hint);
  }
  if (name.startsWith("leaks.")) return leakSetting(name, typed);
  if (name.endsWith(".path") && typed.includes("/")) return resolve(cwd, typed);
  if (name !== "check_wrapper" && !name.endsWith(".args")) return typed;
  const list = words(typed);
  const forbidden =
    name === "check_wrapper" ? undefined : list.find((word) => skipsPermissions(word, name.split(".")[1] ?? ""));
  if (forbidden === undefined) return list;
  const message = `${quoted(forbidden)} would skip the host's permissions, and Pawl never passes that.`;
  throw badInput("bad_value", message, "Allow what one goal needs instead: pawl goal edit --allow COMMAND");
}
