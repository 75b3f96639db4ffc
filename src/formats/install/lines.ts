/** Lines go in with the break before them, and come out with it. So a file ends as it did, with a newline or without. */

export function eolOf(text: string): string {
  return text.includes("\r") ? "\r\n" : "\n";
}

export function withLinesAt(text: string, at: number, lines: string): string {
  return text.slice(0, at) + `\n${lines}`.replaceAll("\n", eolOf(text)) + text.slice(at);
}

/** At the end, after a blank line. */
export function withParagraph(text: string, lines: string): string {
  return text === "" ? `${lines}\n` : withLinesAt(text, text.replace(/\r?\n$/, "").length, `\n${lines}`);
}

export function withoutLines(text: string, start: number, end: number, isParagraph: boolean): string {
  const breaks = `(\\r?\\n){1,${isParagraph ? 2 : 1}}`;
  if (start === 0) return text.slice(end).replace(new RegExp(`^${breaks}`), "");
  return text.slice(0, start).replace(new RegExp(`${breaks}$`), "") + text.slice(end);
}
