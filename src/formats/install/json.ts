import {
  createScanner,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
  visit,
} from "jsonc-parser";
import { MOST_DEPTH } from "../../kernel/json.ts";
import { eolOf, withoutLines, withParagraph } from "./lines.ts";
import { type Before, depthOf, type Path, type Syntax, TOO_DEEP, Unfit } from "./syntax.ts";

/** The parser recurses, so it is stopped as it goes down. */
function requireShallow(text: string): void {
  let depth = 0;
  const begin = (): void => {
    if (++depth > MOST_DEPTH) throw new Unfit(TOO_DEEP);
  };
  const end = (): void => void depth--;
  visit(text, { onObjectBegin: begin, onArrayBegin: begin, onObjectEnd: end, onArrayEnd: end });
}

function treeOf(text: string): Node | undefined {
  requireShallow(text);
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return tree;
  const line = text.slice(0, first.offset).split("\n").length;
  throw new Unfit(`line ${line} is not valid JSON (${printParseErrorCode(first.error)})`);
}

function read(text: string): unknown {
  const tree = treeOf(text);
  return tree && getNodeValue(tree);
}

/** Of two equal keys the last counts, as it does for the hosts. */
function nodeAt(text: string, path: Path): Node {
  const child = (node: Node | undefined, step: string | number): Node | undefined =>
    typeof step === "number"
      ? node?.children?.[step]
      : node?.children?.findLast((property) => property.children?.[0]?.value === step)?.children?.[1];
  return path.reduce(child, treeOf(text)) as Node;
}

const endOf = (node: Node): number => node.offset + node.length;
const insideOf = (text: string, node: Node): string => text.slice(node.offset + 1, endOf(node) - 1);
const spliced = (text: string, start: number, end: number, put = ""): string =>
  text.slice(0, start) + put + text.slice(end);

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1, offset))?.[0] ?? "";
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

/** The library's own `modify` lays out the lines that it touches anew, which no removal could take back. */
function add(original: string, path: Path, value: unknown): { text: string; before: Before } {
  const depth = depthOf(read(original), path);
  if (depth < 0) return { text: add(withParagraph(original, "{}"), path, value).text, before: { depth } };
  const [text, eol, step] = [original, eolOf(original), path[depth]];
  const parent = nodeAt(text, path.slice(0, depth));
  const nested = path
    .slice(depth + 1)
    .reduceRight((inner, key) => (typeof key === "number" ? [inner] : { [key]: inner }), value);
  const [last, closer, inside] = [parent.children?.at(-1), endOf(parent) - 1, insideOf(text, parent)];
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const outer = indentAt(text, parent.offset);
  const key = typeof step === "number" ? "" : `${JSON.stringify(step)}: `;
  const onItsLines = `\n${key}${JSON.stringify(nested, null, unit)}`.replaceAll("\n", eol + outer + unit);
  if (inside.trim() === "") {
    return {
      text: spliced(text, parent.offset + 1, closer, onItsLines + eol + outer),
      before: { depth, blank: inside },
    };
  }
  const entry = /[\r\n]/.test(inside) ? onItsLines : ` ${key}${JSON.stringify(nested)}`;
  // After the last comment, so that it stays beside what it speaks of.
  const space = text.slice(0, closer).trimEnd().length;
  const at = space + Math.max(0, text.slice(space, closer).search(/[\r\n]/));
  const hasComma = last !== undefined && commaAfter(text, last) !== undefined;
  const added = spliced(text, at, at, entry + (hasComma ? "," : ""));
  return { text: last && !hasComma ? spliced(added, endOf(last), endOf(last), ",") : added, before: { depth } };
}

function withoutMember(text: string, member: Node): string {
  const siblings = member.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(member) - 1];
  const [own, earlier] = [commaAfter(text, member), previous && commaAfter(text, previous)];
  const bare = own === undefined ? text : spliced(text, own, own + 1);
  const gap = text.slice(previous ? endOf(previous) : member.parent?.offset, member.offset);
  // The break that ends a comment stays where the rest of the line would fall into that comment.
  const endsComment = /(?:^|\n)(?=.*\/\/).*\r?\n[ \t]*$/.test(gap) && !/^[ \t]*[\r\n]/.test(bare.slice(endOf(member)));
  const lead = (endsComment ? /(?<![ \t])[ \t]*$/ : /(\r?\n)?(?<![ \t])[ \t]*$/).exec(gap)?.[0] ?? "";
  const rest = spliced(bare, member.offset - lead.length, endOf(member));
  return own === undefined && earlier !== undefined ? spliced(rest, earlier, earlier + 1) : rest;
}

function remove(text: string, path: Path, before: Before): string {
  const node = nodeAt(text, path);
  if (!node.parent) return withoutLines(text, node.offset, endOf(node), true);
  const rest = withoutMember(text, node.parent.type === "property" ? node.parent : node);
  const above = path.slice(0, -1);
  const parent = nodeAt(rest, above);
  if (insideOf(rest, parent).trim() !== "") return rest;
  if (above.length > before.depth) return remove(rest, above, before);
  return spliced(rest, parent.offset + 1, endOf(parent) - 1, before.blank);
}

/** JSON, with comments and trailing commas. */
export const json: Syntax = { read, add, remove };
