import { writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { messageOf, type PawlError, refusal } from "../../kernel/errors.ts";
import type { Exemption } from "../../kernel/leaks/exemptions.ts";
import { withoutPrivatePaths } from "../../kernel/leaks/private-paths.ts";
import { masked } from "../../providers/masking.ts";
import { readSettings } from "../config/settings.ts";
import type { Context } from "../context.ts";

/** A copy of a JSON value with its secrets masked, and no path of this machine's. */
export async function forStrangers<Value>(
  context: Context,
  project: string,
  value: Value,
  exempt?: Exemption,
): Promise<Value> {
  const { env, home } = context;
  // Reading the settings makes the owner's own patterns known to the mask.
  await readSettings(context);
  const folders = { [home]: "$PAWL_HOME", [project]: "." };
  const withoutPaths = (text: string): string => {
    // A colour often starts right before a path, and its last letter would pass for a part of that.
    const bare = stripVTControlCharacters(text);
    const shown = withoutPrivatePaths(bare, folders, env.HOME);
    return shown === bare ? withoutPrivatePaths(text, folders, env.HOME) : shown;
  };
  return JSON.parse(JSON.stringify(await masked(value, env, exempt)), (_key, item: unknown) =>
    typeof item === "string" ? withoutPaths(item) : item,
  );
}

export function requireOwnerToWrite({ caller }: Context, out: string | undefined, hint: string): void {
  if (out !== undefined && caller.role !== "owner")
    throw refusal("owner_only", "Only the owner may have Pawl write a file.", hint);
}

export function cannotWrite(file: string, error: unknown): PawlError {
  const hint = "Give --out a file in a folder that exists and that you can write.";
  return refusal("cannot_write", `${file} cannot be written: ${messageOf(error)}`, hint);
}

/** Writes the file that `--out` names, and returns its whole path. */
export function writeOut({ cwd }: Context, out: string, content: string): string {
  const file = resolve(cwd, out);
  try {
    writeFileSync(file, content);
    return file;
  } catch (error) {
    throw cannotWrite(file, error);
  }
}
