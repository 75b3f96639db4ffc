import { shellWord } from "../../kernel/text.ts";
import { columns, lines } from "../../views/layout.ts";
import { line } from "../../views/plain.ts";
import type { Context } from "../context.ts";
import { defineOperation } from "../operation.ts";
import { SETTING_HELP, type Settings, storedSettings } from "./settings.ts";

export type SettingValue = string | string[] | null;

export function valueText(value: SettingValue): string {
  return value === null ? "(not set)" : line(Array.isArray(value) ? value.map(shellWord).join(" ") : value, 4_000);
}

type AllSettings = { settings: Record<keyof Settings, SettingValue> };

const NAMES = Object.keys(SETTING_HELP) as (keyof Settings)[];

export const config = defineOperation({
  summary: "Show the settings: language, hosts, notifications, what counts as a leak",
  who: "anyone",
  writes: false,
  fields: {},
  async run(context: Context): Promise<AllSettings> {
    const set = await storedSettings(context);
    return { settings: Object.fromEntries(NAMES.map((name) => [name, set[name] ?? null])) as AllSettings["settings"] };
  },
  text: ({ settings }: AllSettings): string =>
    lines(
      columns(NAMES.map((name) => [name, valueText(settings[name]), SETTING_HELP[name]])),
      "",
      "Change one with: pawl config set NAME VALUE",
    ),
});
