import { SIZE } from "../../kernel/limits.ts";
import { shellWord } from "../../kernel/text.ts";
import type { Registry } from "../../store/registry.ts";
import { columns, lines } from "../../views/layout.ts";
import { line } from "../../views/plain.ts";
import type { Context } from "../context.ts";
import { text } from "../fields.ts";
import { defineOperation } from "../operation.ts";
import { nameField, settingName, settingValue } from "./setting-value.ts";
import { SETTING_HELP, type Settings, storedSettings } from "./settings.ts";

type SettingValue = string | string[] | null;

function valueText(value: SettingValue): string {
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

export interface Setting {
  name: string;
  value: SettingValue;
}

export const configGet = defineOperation({
  summary: "Show one setting",
  who: "anyone",
  writes: false,
  fields: { name: nameField },
  positional: ["name"],
  async run(context: Context, { name }: { name: string }): Promise<Setting> {
    return { name, value: (await storedSettings(context))[settingName(name)] ?? null };
  },
  text: ({ value }: Setting): string => valueText(value),
});

function save({ store, caller, key }: Context, setting: Setting): Promise<Setting> {
  const change = (registry: Registry): Promise<Setting> =>
    registry.set(setting.name, setting.value).then(() => setting);
  return store.register(caller, change, key);
}

function settingText({ name, value }: Setting): string {
  return `${name}: ${valueText(value)}`;
}

export const configSet = defineOperation({
  summary: "Change a setting",
  who: "owner",
  writes: true,
  fields: { name: nameField, value: text("VALUE", "Its new value", SIZE.command) },
  positional: ["name", "value"],
  example: 'pawl config set hosts.claude.args "--effort high"',
  run: async (context: Context, { name, value }: { name: string; value: string }): Promise<Setting> =>
    save(context, { name, value: settingValue(settingName(name), value, context.cwd) }),
  text: settingText,
});

export const configUnset = defineOperation({
  summary: "Put a setting back to its default",
  who: "owner",
  writes: true,
  fields: { name: nameField },
  positional: ["name"],
  run: async (context: Context, { name }: { name: string }): Promise<Setting> =>
    save(context, { name: settingName(name), value: null }),
  text: settingText,
});
