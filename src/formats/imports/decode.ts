import { isAscii, isUtf8 } from "node:buffer";
import { badSource } from "../../kernel/import/backlog.ts";
import { decodeStrictly, markedEncoding } from "../../providers/files.ts";

/** A file as UTF-8, whatever it was saved as. Its text takes up to twice the memory, so it is made only on demand. */
export interface TextFile {
  /** Its name, as messages give it. */
  file: string;
  /** With no byte order mark, and every line ending in a line feed. */
  bytes: Buffer;
}

const [LF, CR] = [0x0a, 0x0d];

/** UTF-16 without a mark still has a zero beside each ASCII character. A few others, as 一, have one on the other side. */
function encodingOf(bytes: Buffer): string {
  const zeros = (side: number): number => bytes.subarray(0, 4_096).filter((byte, i) => !byte && i % 2 === side).length;
  const [even, odd] = [zeros(0), zeros(1)];
  const isWide = bytes.length % 2 === 0 && Math.max(even, odd) > 2 * Math.min(even, odd) + 2;
  return markedEncoding(bytes) ?? (isWide ? (even > odd ? "utf-16be" : "utf-16le") : "utf-8");
}

/** Latin, Greek, Cyrillic, Armenian, Hebrew or Arabic. */
const ONE_SCRIPT = /^(?:[\xa1-\u024f]+|[\u0386-\u03ce]+|[\u0400-\u04ff]+|\p{sc=Armn}+|\p{sc=Hebr}+|\p{scx=Arab}+)$/u;

/** A few Chinese words in GBK, as 状态, are by chance UTF-8 too, in which they read as a jumble of alphabets. */
function isJumble(bytes: Buffer): boolean {
  if (bytes.length > 65_536 || isAscii(bytes)) return false;
  if (bytes.some((byte) => byte > 0xdf || (byte > 0x7f && byte < 0xa1))) return false;
  return (bytes.toString().match(/[^\0-\xbf]{2,}/g) ?? []).some((word) => !ONE_SCRIPT.test(word));
}

/** Common Chinese characters are pairs of high bytes. A Western accent stands alone, and would be misread as half of one. */
function asGbk(bytes: Buffer): string | undefined {
  const text = decodeStrictly(bytes, "gb18030");
  const wide = text?.replace(/[\0-\x7f]+/g, "") ?? "";
  const high = text === undefined ? 0 : bytes.reduce((sum, byte) => sum + Number(byte > 0xa0), 0);
  return high >= wide.length * 1.9 && !/[\ue000-\uf8ff]/.test(wide) ? text : undefined;
}

function converted(bytes: Buffer, file: string, warnings: string[]): Buffer {
  const encoding = encodingOf(bytes);
  const exact = encoding === "utf-8" && isJumble(bytes) ? undefined : decodeStrictly(bytes, encoding);
  const text = exact ?? (encoding === "utf-8" ? asGbk(bytes) : undefined);
  const seen = text ?? new TextDecoder(encoding).decode(bytes);
  const lineOf = (mark: string): number => seen.slice(0, seen.indexOf(mark)).split("\n").length;
  if (seen.includes("\0"))
    throw badSource({ file, line: lineOf("\0") }, "It holds a NUL byte. Save the file as plain UTF-8 text.");
  if (text === undefined) {
    const sentence = "The text is not UTF-8 or UTF-16; it may be GBK or Windows-1252. Save the file as UTF-8.";
    throw badSource({ file, line: lineOf("\ufffd") }, sentence);
  }
  if (exact === undefined) warnings.push(`${file}: It is not UTF-8, and was read as GBK.`);
  return Buffer.from(text);
}

/** It works in place, since the file may be a large part of the memory in use. */
function withLineFeeds(bytes: Buffer): Buffer {
  let end = bytes.indexOf(CR);
  if (end < 0) return bytes;
  for (let at = end; at < bytes.length; at++) {
    const byte = bytes[at] ?? 0;
    if (byte !== CR) bytes[end++] = byte;
    else if (bytes[at + 1] !== LF && !(bytes[at + 1] === CR && bytes[at + 2] === LF)) bytes[end++] = LF;
  }
  return bytes.subarray(0, end);
}

export function decoded(saved: Buffer, file: string, warnings: string[]): TextFile {
  const bytes = isUtf8(saved) && !saved.includes(0) && !isJumble(saved) ? saved : converted(saved, file, warnings);
  const hasMark = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf;
  return { file, bytes: withLineFeeds(hasMark ? bytes.subarray(3) : bytes) };
}

/** Enough of its start to tell what it is, front matter included. */
export function headOf({ bytes }: TextFile): string {
  return bytes.toString("utf8", 0, 65_536);
}

/** Each line with its number, and the offset of the next. */
export function* linesOf({ bytes }: TextFile): Generator<[row: string, line: number, next: number]> {
  for (let [start, line] = [0, 1]; start < bytes.length; line++) {
    const end = bytes.indexOf(LF, start);
    const next = (end < 0 ? bytes.length : end) + 1;
    yield [bytes.toString("utf8", start, next - 1), line, next];
    start = next;
  }
}
