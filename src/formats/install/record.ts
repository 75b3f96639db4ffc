import { createHash } from "node:crypto";
import * as z from "zod/mini";

/** A record may come with a cloned project, so it can name only the kinds of place that install writes. */
const OWN_PATH =
  /^(?!.*\.\.)(AGENTS\.md|(\.(claude|codex|cursor|agents)\/)?((skills|rules)\/pawl[\w./-]*|(settings|hooks|mcp)\.json|config\.toml))$/;

const added = z.object({
  kind: z.enum(["server", "variable", "rule", "hook"]),
  path: z.array(z.string()).check(z.minLength(1)),
  value: z.unknown(),
  depth: z.int(),
  blank: z.optional(z.string().check(z.regex(/^\s*$/))),
});

const file = { path: z.string().check(z.regex(OWN_PATH)), created: z.boolean() };

const schema = z.object({
  launch: z.object({ argv: z.array(z.string()), typed: z.string(), home: z.nullable(z.string()) }),
  /** Those that install made, innermost first. */
  folders: z.array(z.string().check(z.regex(/^(?!\/|.*\.\.)/))),
  files: z.array(
    z.union([
      z.object({ ...file, kind: z.literal("settings"), added: z.array(added) }),
      z.object({ ...file, kind: z.literal("block") }),
      z.object({ ...file, kind: z.literal("whole"), digest: z.string() }),
    ]),
  ),
});

/** What an install did. It holds none of the user's own settings. */
export type InstallRecord = z.output<typeof schema>;
export type Written = InstallRecord["files"][number];

/** Nothing for a record that is missing or damaged. */
export function parseRecord(text: string | undefined): InstallRecord | undefined {
  try {
    return z.parse(schema, JSON.parse(text ?? ""), { jitless: true });
  } catch {
    return undefined;
  }
}

export function recordText(record: InstallRecord): string {
  const about = "What pawl install added here, so that pawl uninstall can remove just that.";
  return `${JSON.stringify({ about, ...z.parse(schema, record, { jitless: true }) }, null, 2)}\n`;
}

/** Git may have changed the line ends, which is no edit. */
export function digestOf(text: string): string {
  return createHash("sha256").update(text.replaceAll("\r", "")).digest("hex").slice(0, 16);
}
