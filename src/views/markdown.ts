import { type Lines, lines } from "./layout.ts";
import { line, plain } from "./plain.ts";

/** Text on one line of Markdown that makes no link, image or tag. */
export function inline(text: string, max = 500): string {
  return line(text, max).replace(/(?<!\\)\\*(<(?=[a-z!/?])|\](?=[([]))/gi, (marks) => marks.replace(/./g, "\\$&"));
}

/** A code block that nothing inside it can close. */
export function fenced(text: string): string {
  const body = plain(text).trimEnd();
  const longest = (body.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}\n${body}\n${fence}`;
}

export function section(title: string, body: Lines): string | false {
  const text = lines(body);
  return text !== "" && `\n## ${title}\n\n${text}`;
}

export function bullets(entries: Record<string, string | false | null>): string[] {
  return Object.entries(entries).flatMap(([label, value]) => (value ? [`- ${label}: ${inline(value, 1_000)}`] : []));
}
