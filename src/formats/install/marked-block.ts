import { eolOf, withoutLines, withParagraph } from "./lines.ts";
import { Unfit } from "./syntax.ts";

const BEGIN = "<!-- pawl:begin (pawl install rewrites this block) -->";
const END = "<!-- pawl:end -->";

/** Where Pawl's block is in a Markdown file. With one marker lost, nobody can tell its lines from the user's. */
export function blockIn(text: string): [start: number, end: number] | undefined {
  const [begin, end, extra] = text.matchAll(/^[ \t]*<!-- *pawl:(begin|end)\b.*?-->/gm);
  if (!begin) return undefined;
  if (begin[1] === "begin" && end?.[1] === "end" && !extra) return [begin.index, end.index + end[0].length];
  throw new Unfit("its pawl:begin and pawl:end markers are not one pair");
}

export function withBlock(text: string, body: string): string {
  const [block, place] = [`${BEGIN}\n\n${body}\n\n${END}`, blockIn(text)];
  if (!place) return withParagraph(text, block);
  const isCurrent = text.slice(...place).replaceAll("\r", "") === block;
  return isCurrent ? text : text.slice(0, place[0]) + block.replaceAll("\n", eolOf(text)) + text.slice(place[1]);
}

export function withoutBlock(text: string): string {
  const place = blockIn(text);
  return place ? withoutLines(text, ...place, true) : text;
}
