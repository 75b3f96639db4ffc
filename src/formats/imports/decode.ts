import { badSource } from "../../kernel/import/backlog.ts";

function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf("\n"); at >= 0 && at < offset; at = text.indexOf("\n", at + 1)) line++;
  return line;
}

function strictly(encoding: string, bytes: Buffer): string | undefined {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

/** UTF-16 without a mark still has a zero beside each ASCII character, and so beside each line's end. */
function encodingOf(bytes: Buffer): string {
  const marked = { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)];
  const zero = bytes.subarray(0, 200).indexOf(0);
  const isWide = zero >= 0 && bytes.length % 2 === 0 && bytes[zero + 2] === 0;
  return marked ?? (isWide ? (zero % 2 === 0 ? "utf-16be" : "utf-16le") : "utf-8");
}

/** Common Chinese characters are pairs of high bytes. A Western accent stands alone, and would be misread as half of one. */
function asGbk(bytes: Buffer): string | undefined {
  const text = strictly("gb18030", bytes);
  const high = bytes.reduce((sum, byte) => sum + Number(byte > 0xa0), 0);
  const wide = text?.replace(/[\0-\x7f]+/g, "") ?? "";
  return high >= wide.length * 1.9 && high <= wide.length * 2 && !/[\ue000-\uf8ff]/.test(wide) ? text : undefined;
}

/** A file's text, with every line ending in a line feed. */
export function decoded(bytes: Buffer, file: string, warnings: string[]): string {
  const encoding = encodingOf(bytes);
  const exact = strictly(encoding, bytes);
  const text = exact ?? (encoding === "utf-8" ? asGbk(bytes) : undefined);
  const seen = text ?? new TextDecoder(encoding).decode(bytes);
  const place = (mark: string): { file: string; line: number } => ({ file, line: lineAt(seen, seen.indexOf(mark)) });
  if (seen.includes("\0")) throw badSource(place("\0"), "It holds a NUL byte. Save the file as plain UTF-8 text.");
  if (text === undefined) {
    const sentence = "The text is not UTF-8 or UTF-16; it may be GBK or Windows-1252. Save the file as UTF-8.";
    throw badSource(place("\ufffd"), sentence);
  }
  if (exact === undefined) warnings.push(`${file}: It is not UTF-8, and was read as GBK.`);
  return text.includes("\r") ? text.replace(/\r+\n|\r/g, "\n") : text;
}

/** Each line with its number, one at a time. */
export function* linesOf(text: string): Generator<[row: string, line: number, next: number]> {
  for (let [start, line] = [0, 1]; start < text.length; line++) {
    const end = text.indexOf("\n", start);
    const next = (end < 0 ? text.length : end) + 1;
    yield [text.slice(start, next - 1), line, next];
    start = next;
  }
}
