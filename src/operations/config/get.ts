import type { Context } from "../context.ts";
import { defineOperation } from "../operation.ts";
import { nameField, settingName } from "./setting-value.ts";
import { storedSettings } from "./settings.ts";
import { type SettingValue, valueText } from "./show.ts";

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
