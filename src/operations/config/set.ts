import { SIZE } from "../../kernel/limits.ts";
import type { Registry } from "../../store/registry.ts";
import type { Context } from "../context.ts";
import { text } from "../fields.ts";
import { defineOperation } from "../operation.ts";
import type { Setting } from "./get.ts";
import { nameField, settingName, settingValue } from "./setting-value.ts";
import { valueText } from "./show.ts";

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
