import { createHash } from "node:crypto";
import * as z from "zod/mini";
import { parseJson } from "../../kernel/json.ts";
import { isPawls } from "./settings.ts";

/** A record may come with a cloned project, so it can name only the kinds of file and setting that install writes. */
function fileIn(names: RegExp): { path: z.ZodMiniString<string>; created: z.ZodMiniBoolean<boolean> } {
  const folders = /^(\.(claude|codex|cursor|agents)\/)?(rules\/|skills\/pawl[\w-]*\/(\.?[\w-]+\/)*)?/;
  return { path: z.string().check(z.regex(new RegExp(`${folders.source}(${names.source})$`))), created: z.boolean() };
}

const SETTINGS = /(settings|hooks|\.?mcp)\.json|config\.toml/;
const WHOLE = /(?=SKILL|plugin)(?<=\/pawl.*)(SKILL\.md|plugin\.json)|pawl[\w-]*\.mdc/;

const added = z.object({
  kind: z.enum(["server", "variable", "rule", "hook"]),
  path: z.array(z.string()).check(z.minLength(1)),
  value: z.unknown(),
  depth: z.int(),
  blank: z.optional(z.string().check(z.regex(/^\s*$/))),
});

const schema = z.object({
  launch: z.object({ argv: z.array(z.string()), typed: z.string(), home: z.nullable(z.string()) }),
  /** Those that install made, innermost first. */
  folders: z.array(z.string()),
  files: z.array(
    z.union([
      z.object({ ...fileIn(SETTINGS), kind: z.literal("settings"), added: z.array(added.check(z.refine(isPawls))) }),
      z.object({ ...fileIn(/^AGENTS\.md/), kind: z.literal("block") }),
      z.object({ ...fileIn(WHOLE), kind: z.literal("whole"), digest: z.string() }),
    ]),
  ),
});

/** What an install did. It holds none of the user's own settings. */
export type InstallRecord = z.output<typeof schema>;
export type Written = InstallRecord["files"][number];

/** Nothing for a record that is missing or damaged. */
export function parseRecord(text: string | undefined): InstallRecord | undefined {
  return z.safeParse(schema, parseJson(text ?? ""), { jitless: true }).data;
}

export function recordText(record: InstallRecord): string {
  const about = "What pawl install added here, so that pawl uninstall can remove just that.";
  return `${JSON.stringify({ about, ...z.parse(schema, record, { jitless: true }) }, null, 2)}\n`;
}

/** Git may have changed the line ends, which is no edit. */
export function digestOf(text: string): string {
  return createHash("sha256").update(text.replaceAll("\r", "")).digest("hex").slice(0, 16);
}
