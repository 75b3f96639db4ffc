import { messageOf } from "../../kernel/errors.ts";
import { badSource, type Place } from "../../kernel/import/backlog.ts";
import { type Json, objectAt } from "./json.ts";

const MOST_ALIASES = 4;

/** What people type by hand and YAML refuses: tabs to indent, a bare `@name`, and a title with a colon in it. */
function repaired(text: string): string {
  return text
    .replace(/^[\t\u00a0\u3000 ]+/gm, (space) => space.replace(/[\t\u3000]/g, "  ").replaceAll("\u00a0", " "))
    .replace(/^(title:[ \t]+)([^'"|>\s].*)$/m, (_, key: string, title: string) => key + JSON.stringify(title.trim()))
    .replace(/^(?!title:).*@.*$/gm, (row) =>
      row.replace(/(^\s*-\s+|^\w+:\s+|[[,]\s*)(@[^,\]"']*)(?=[,\]]|$)/g, '$1"$2"'),
    );
}

/** A reader of YAML mappings, with every scalar as the text that was written. `start` is where the text begins. */
export async function settingsReader(): Promise<(text: string, start: Place) => Json> {
  const yaml = await import("js-yaml");
  const options = { schema: yaml.FAILSAFE_SCHEMA.withTags(yaml.nullCoreTag), maxAliases: MOST_ALIASES };
  const load = (text: string): unknown => yaml.loadAll(text, options)[0] ?? {};
  return (text: string, start: Place): Json => {
    try {
      return objectAt(load(text), start);
    } catch (first) {
      if (!(first instanceof yaml.YAMLException)) throw first;
    }
    try {
      return objectAt(load(repaired(text)), start);
    } catch (error) {
      if (!(error instanceof yaml.YAMLException)) throw error;
      const line = start.line + (error.mark?.line ?? 0);
      throw badSource({ file: start.file, line }, `It is not valid YAML (${error.reason || messageOf(error)}).`);
    }
  };
}
