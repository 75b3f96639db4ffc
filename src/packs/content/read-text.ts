import { resolve } from "node:path";
import { isBinary } from "../../capabilities/content/providers.ts";
import { badInput } from "../../kernel/errors.ts";
import { quoted } from "../../kernel/text.ts";
import type { Context } from "../../operations/context.ts";
import { optional, text } from "../../operations/fields.ts";
import { decodeStrictly, markedEncoding } from "../../providers/files.ts";
import { readBytes } from "../../providers/read-input.ts";

/** A saved page is mostly markup, so a file may be far larger than its text. */
const MOST_MIB = 4;

export const encodingField = optional(
  text(
    "NAME",
    "The encoding of files that are not Unicode, such as gb18030",
    40,
    (name) => decodeStrictly(Buffer.alloc(0), name) !== undefined,
    "an encoding such as windows-1252, gb18030, big5 or shift_jis",
  ),
);

/** By its byte order mark, or else by the side on which Latin letters have their NUL. */
function unicodeOf(bytes: Buffer): string {
  const hasNuls = (side: number): boolean =>
    bytes.filter((byte, i) => byte === 0 && i % 2 === side).length > bytes.length / 4;
  return markedEncoding(bytes) ?? (hasNuls(1) ? "utf-16le" : hasNuls(0) ? "utf-16be" : "utf-8");
}

/** Western text has an accent here and there. Other scripts have runs of high bytes, which many encodings would take. */
function isWestern(bytes: Buffer): boolean {
  const runs = bytes.toString("latin1").match(/[\x80-\xff]+/g) ?? [];
  const high = runs.join("").length;
  return high < 1.5 * runs.length && high < bytes.length / 5;
}

/** A file that someone saved, or standard input for `-`. */
export async function readSaved(context: Context, file: string, encoding: string | undefined): Promise<string> {
  const name = quoted(file, 200);
  const bytes = await readBytes(file === "-" ? file : resolve(context.cwd, file), MOST_MIB, context.signal);
  if (!bytes) throw badInput("bad_value", `${name} is over ${MOST_MIB} MiB.`, "Give only the part that matters.");
  let found = decodeStrictly(bytes, unicodeOf(bytes)) ?? (encoding && decodeStrictly(bytes, encoding));
  if (isBinary(found ?? bytes.toString("latin1")))
    throw badInput("bad_value", `${name} is not a text file.`, "Save it as plain text first.");
  if (found === undefined && !encoding && isWestern(bytes)) {
    found = decodeStrictly(bytes, "windows-1252");
    context.report({ type: "warning", text: `${name} is not UTF-8, and was read as windows-1252.` });
  }
  if (found === undefined) {
    const hint = "Name it, as in --encoding gb18030, big5, shift_jis or windows-1251, or save the file as UTF-8.";
    throw badInput("bad_value", `The encoding of ${name} cannot be told.`, hint);
  }
  if (found.trim() === "") throw badInput("bad_value", `${name} has no text.`, "Give a file that has some.");
  return found;
}
