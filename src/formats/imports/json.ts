import { folded } from "../../kernel/attention.ts";
import { badSource, type Place } from "../../kernel/import/backlog.ts";
import { isMapping, MOST_DEPTH, parseJson } from "../../kernel/json.ts";
import { quoted } from "../../kernel/text.ts";
import { linesOf, type TextFile } from "./decode.ts";

const LINE = Symbol("line");

export type Json = Record<string, unknown> & { [LINE]?: number };

export const isObject: (value: unknown) => value is Json = isMapping;

/** Where an object of a file began. */
export function placeOf(value: unknown, { file, line }: Place): Place {
  return { file, line: (isObject(value) && value[LINE]) || line };
}

export function objectAt(value: unknown, place: Place): Json {
  if (isObject(value)) return value;
  throw badSource(place, `An object was expected, not ${quoted(value)}.`);
}

/** A list that is left out is empty. */
export function listIn(object: Json, key: string, place: Place): unknown[] {
  const value = object[key] ?? [];
  if (Array.isArray(value)) return value;
  throw badSource(place, `${key} must be a list, not ${quoted(value)}.`);
}

/** Tools write ids as numbers or as text. */
export function wordOf(value: unknown): string {
  return typeof value === "string" || typeof value === "number" ? String(value).trim() : "";
}

/** A status or a type, whatever its case and width. */
export function keywordOf(value: unknown): string {
  const word = wordOf(value);
  return /[^ -~]| {2}/.test(word) ? folded(word) : word.toLowerCase();
}

export function textIn(object: Json, key: string, place: Place): string {
  const text = wordOf(object[key]);
  if (text === "") throw badSource(place, `This entry has no ${key}.`);
  return text;
}

/** A time with no zone is in UTC. */
export function timeOf(value: unknown): number | undefined {
  const text = wordOf(value).replace(" ", "T");
  return Date.parse(/T[\d:.]+$/.test(text) ? `${text}Z` : text) || undefined;
}

/** JSON whose objects know their lines. Comments and trailing commas, which people add by hand, are let through. */
export async function readJson({ file, bytes }: TextFile): Promise<unknown> {
  const { visit, printParseErrorCode } = await import("jsonc-parser");
  const root: unknown[] = [];
  const open: (Json | unknown[])[] = [root];
  let key = "";
  const put = (value: unknown): void => {
    const parent = open.at(-1);
    if (Array.isArray(parent)) parent.push(value);
    else if (parent && key !== "__proto__") parent[key] = value;
  };
  const begin = (value: Json | unknown[], row: number): void => {
    put(value);
    if (open.push(value) > MOST_DEPTH) throw badSource({ file, line: row + 1 }, "It is nested too deeply.");
  };
  // Read byte for byte, the text takes half the memory, and a string that is taken from the bytes does not keep it alive.
  const stringAt = (offset: number, length: number): string =>
    JSON.parse(bytes.toString("utf8", offset, offset + length));
  visit(
    bytes.toString("latin1"),
    {
      onObjectBegin: (_offset, _length, row) => begin({ [LINE]: row + 1 }, row),
      onArrayBegin: (_offset, _length, row) => begin([], row),
      onObjectEnd: () => void open.pop(),
      onArrayEnd: () => void open.pop(),
      onObjectProperty(name: string, offset: number, length: number): void {
        key = /^\w*$/.test(name) ? name : stringAt(offset, length);
      },
      onLiteralValue: (value, offset, length) => put(typeof value === "string" ? stringAt(offset, length) : value),
      onError(code: number, offset: number, _length: number, row: number): never {
        const near = quoted(bytes.toString("utf8", offset, offset + 200).split("\n")[0], 40);
        throw badSource({ file, line: row + 1 }, `It is not valid JSON (${printParseErrorCode(code)}) at ${near}.`);
      },
    },
    { allowTrailingComma: true },
  );
  return root[0];
}

export function* jsonLines(source: TextFile): Generator<[Json, Place]> {
  const { file } = source;
  for (const [row, line] of linesOf(source)) {
    if (row.trim() === "") continue;
    const value = parseJson(row.trim());
    if (value === undefined)
      throw badSource(
        { file, line },
        `Each line must be one JSON object, and this is not: ${quoted(row.slice(0, 200))}`,
      );
    yield [objectAt(value, { file, line }), { file, line }];
  }
}
