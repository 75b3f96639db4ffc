import { badSource, type Place } from "../../kernel/import/backlog.ts";
import { type Json, objectAt } from "./json.ts";

const MOST_ALIASES = 4;

export function titleQuoted(_line: string, key: string, title: string): string {
  return key + JSON.stringify(title.trim());
}

/** What people type by hand and YAML refuses: tabs to indent, a bare `@name`, and a title with a colon in it. */
function repaired(text: string): string {
  return text
    .replace(/^[\t\u00a0\u3000 ]+/gm, (space) => space.replace(/[\t\u3000]/g, "  ").replaceAll("\u00a0", " "))
    .replace(/^(title:[ \t]+)([^'"|>\s].*)$/m, titleQuoted)
    .replace(/^(?!title:)(?=.*@).*/gm, (row) =>
      row.replace(/(^\s*-\s+|^\w+:\s+|[[,]\s*)(@[^,\]"']*)(?=[,\]]|$)/g, '$1"$2"'),
    );
}

/** YAML text, and where it begins. */
export interface Settings extends Place {
  text: string;
}

/** A reader of YAML mappings, with every scalar as the text that was written. */
export async function settingsReader(): Promise<(all: readonly Settings[]) => Json[]> {
  const yaml = await import("js-yaml");
  const options = { schema: yaml.FAILSAFE_SCHEMA.withTags(yaml.nullCoreTag), maxAliases: MOST_ALIASES };
  const load = (text: string): unknown[] | InstanceType<typeof yaml.YAMLException> => {
    try {
      return yaml.loadAll(text, options);
    } catch (error) {
      if (error instanceof yaml.YAMLException) return error;
      throw error;
    }
  };
  const loadOne = ({ text, file, line }: Settings): unknown => {
    const first = load(text);
    const read = Array.isArray(first) ? first : load(repaired(text));
    if (Array.isArray(read)) return read[0];
    throw badSource({ file, line: line + (read.mark?.line ?? 0) }, `It is not valid YAML (${read.reason}).`);
  };
  return (all: readonly Settings[]): Json[] => {
    // Starting the parser costs more than a task's few lines, so they are first tried as one stream.
    const read = load(all.map(({ text }) => `---\n${text}`).join("\n"));
    const values = Array.isArray(read) && read.length === all.length ? read : all.map(loadOne);
    return all.map((place, i) => objectAt(values[i] ?? {}, place));
  };
}
