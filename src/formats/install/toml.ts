import { parse, stringify, TomlError } from "smol-toml";
import { isTooDeep } from "../../kernel/json.ts";
import { tomlStatements } from "../../kernel/protection/parts.ts";
import { withLinesAt, withoutLines, withParagraph } from "./lines.ts";
import {
  type Before,
  depthOf,
  isTable,
  type Path,
  type Syntax,
  startsWith,
  type Table,
  TOO_DEEP,
  Unfit,
  valueAt,
} from "./syntax.ts";

/*
 * The parser gives no positions. So each change is tried in the places where it could go, and is taken only where the
 * parser then reads the old values with just that change.
 */

/** A table's header, or a key with its value. */
interface Statement {
  start: number;
  end: number;
  table: Path;
  path: Path;
  isHeader: boolean;
}

const KEY = /^[ \t]*(?![ \t])(\[*)((?:[\w \t.-]|"(?:[^"\\]|\\.)*"|'[^']*')+)[=\]]/;

function read(text: string): Table {
  try {
    const root = parse(text, { integersAsBigInt: "asNeeded" });
    if (isTooDeep(root)) throw new Unfit(TOO_DEEP);
    return root;
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The rest of its message quotes the file, which may hold a secret.
    const reason = error.message.split("\n")[0]?.replace("Invalid TOML document: ", "");
    throw new Unfit(`line ${error.line} is not valid TOML (${reason})`);
  }
}

function tryRead(text: string): Table | undefined {
  try {
    return read(text);
  } catch {
    return undefined;
  }
}

function leavesOf(value: unknown, path: Path = []): [Path, unknown][] {
  return isTable(value)
    ? Object.entries(value).flatMap(([key, inner]) => leavesOf(inner, [...path, key]))
    : [[path, value]];
}

function statementsOf(text: string): Statement[] {
  const statements: Statement[] = [];
  let [table, next]: [Path, number] = [[], 0];
  for (const source of tomlStatements(text)) {
    const [start, end] = [next, next + source.replace(/\r?\n$/, "").length];
    next += source.length;
    const [, bracket, key] = KEY.exec(source) ?? [];
    const keys = key === undefined ? undefined : leavesOf(read(`${key}=0`))[0]?.[0];
    if (keys && bracket) table = keys;
    if (keys) statements.push({ start, end, table, path: bracket ? keys : [...table, ...keys], isHeader: !!bracket });
  }
  return statements;
}

function firstThatReads(candidates: Iterable<string>, leaves: [Path, unknown][], path: Path): string {
  const print = (all: [Path, unknown][]): string => String(all.map(([at, value]) => stringify({ at, value })).sort());
  const wanted = print(leaves);
  for (const candidate of candidates) {
    const root = tryRead(candidate);
    if (root && print(leavesOf(root)) === wanted) return candidate;
  }
  throw new Unfit(`${path.join(".")} is written in a way that Pawl cannot edit`);
}

/** The keys that Pawl writes need no quotes. */
function pair(path: Path, value: unknown): string {
  const spelled = isTable(value) ? `{ ${pairsOf(value).join(", ")} }` : stringify({ v: value }).slice(4).trimEnd();
  return `${path.join(".")} = ${spelled}`;
}

function pairsOf(table: Table): string[] {
  return Object.entries(table).map(([key, value]) => pair([key], value));
}

/** Where `pattern` matches in the inline table that holds a path. */
function inlinePlaces(text: string, path: Path, pattern: RegExp): number[] {
  const holder = statementsOf(text).find((each) => !each.isHeader && startsWith(path, each.path));
  const matches = holder ? text.slice(holder.start, holder.end).matchAll(pattern) : [];
  return Array.from(matches, (match) => (holder?.start ?? 0) + match.index + match[0].length);
}

function* additions(text: string, path: Path, value: unknown, depth: number): Generator<string> {
  const parent = path.slice(0, -1);
  const sibling = statementsOf(text).findLast(
    (each) => startsWith(each.path, parent) && startsWith(parent, each.table),
  );
  if (isTable(value)) yield withParagraph(text, [`[${path.join(".")}]`, ...pairsOf(value)].join("\n"));
  if (sibling) yield withLinesAt(text, sibling.end, pair(path.slice(sibling.table.length), value));
  yield withParagraph(text, `[${parent.join(".")}]\n${pair(path.slice(-1), value)}`);
  for (const at of inlinePlaces(text, path, /\{/g)) {
    for (let from = depth; from > 0; from--) {
      const entry = pair(path.slice(from), value);
      yield text.slice(0, at) + (/^\s*\}/.test(text.slice(at)) ? entry : ` ${entry},`) + text.slice(at);
    }
  }
}

function add(text: string, path: Path, value: unknown): { text: string; before: Before } {
  const root = read(text);
  const depth = depthOf(root, path);
  const leaves = [...leavesOf(root), ...leavesOf(value, path)];
  return { text: firstThatReads(additions(text, path, value, depth), leaves, path), before: { depth } };
}

function withoutStatements(text: string, path: Path): string {
  return statementsOf(text)
    .filter((each) => startsWith(each.path, path))
    .reduceRight((rest, { start, end, isHeader }) => withoutLines(rest, start, end, isHeader), text);
}

function* removals(text: string, path: Path): Generator<string> {
  yield withoutStatements(text, path);
  const ends = inlinePlaces(text, path, /,|(?<!\s)(?=\s*\})|(?=\})/g);
  // The innermost first, and with the comma before it only where it has none after.
  for (const start of inlinePlaces(text, path, /\{|(?=,)|(?<=,)/g).reverse()) {
    if (
      !path.some((step) =>
        text
          .slice(start)
          .replace(/^[,\s"']*/, "")
          .startsWith(String(step)),
      )
    )
      continue;
    for (const end of ends.filter((each) => each > start)) {
      if (!/,\s*\}$/.test(text.slice(0, start) + /^\s*./.exec(text.slice(end))?.[0]))
        yield text.slice(0, start) + text.slice(end);
    }
  }
}

function remove(text: string, path: Path, before: Before): string {
  const leaves = leavesOf(read(text)).filter(([at]) => !startsWith(at, path));
  let rest = firstThatReads(removals(text, path), leaves, path);
  for (let depth = path.length - 1; depth > Math.max(0, before.depth); depth--) {
    const above = path.slice(0, depth);
    if (Object.keys(valueAt(read(rest), above) ?? {}).length === 0) rest = withoutStatements(rest, above);
  }
  return rest;
}

export const toml: Syntax = { read, add, remove };
