import { closest, distance } from "fastest-levenshtein";

/** Control codes but for tab and newline, and the marks that reverse text so that it reads as other than it is. */
export const CONTROL = /[^\t\n -~\u00a0-\u2027\u202f-\u2065\u206a-\uffff]/g;

/** What prints as nothing or as a space, or moves other text. It takes a millisecond to make, so it is made on use. */
export const unseen = (): RegExp => /[\p{C}\p{Default_Ignorable_Code_Point}\u2800]|[^\P{Z} ]/gu;

/** Writes each control code as its escape, so that no part of a text is hidden and none is lost. */
export function spelledOut(text: string): string {
  return text.replace(CONTROL, (code) => `\\u${code.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** At most `max` characters, never cut inside a surrogate pair. */
export function clip(text: string, max: number): string {
  return text.length <= max ? text : `${text.slice(0, max - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** An agent's words, fit to store. What is not text is empty. */
export function tidied(value: unknown, max: number): string {
  return typeof value === "string" ? clip(value.replaceAll("\0", "").trim(), max) : "";
}

export function byteLength(text: string): number {
  return new TextEncoder().encode(text).length;
}

/** At most `max` bytes of UTF-8, keeping the start or the end. */
export function clipBytes(text: string, max: number, keep: "start" | "end" = "start"): string {
  const bytes = new TextEncoder().encode(text);
  if (bytes.length <= max) return text;
  const room = Math.max(0, max - byteLength("…"));
  const kept = new TextDecoder().decode(keep === "start" ? bytes.slice(0, room) : bytes.slice(bytes.length - room));
  return keep === "start" ? `${kept.replace(/\ufffd+$/, "")}…` : `…${kept.replace(/^\ufffd+/, "")}`;
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** Any value as text. `String` throws on an object that has the key `toString`, as one read from JSON may. */
export function asText(value: unknown): string {
  if (typeof value !== "object") return String(value);
  try {
    return JSON.stringify(value);
  } catch {
    // It is too deep, or holds itself.
    return "…";
  }
}

/** A value as a message names it: quoted, on one line, and short. */
export function quoted(value: unknown, max = 80): string {
  return typeof value === "string"
    ? `"${clip(oneLine(value), max)}"`
    : clip(value === undefined ? "nothing" : asText(value), max);
}

export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount} ${amount === 1 ? noun : plural}`;
}

/** The first few of a list, and how many were left out. */
export function some(items: readonly string[], max = 5): string {
  const rest = items.length - max;
  return items.slice(0, max).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}

/** The candidate that `typed` is a likely slip for. */
export function nearest(typed: string, candidates: readonly string[]): string | undefined {
  if (candidates.length === 0) return undefined;
  const wanted = typed.slice(0, 200).toLowerCase();
  const lowered = candidates.map((candidate) => candidate.toLowerCase());
  const best = closest(wanted, lowered);
  const isSlip = distance(wanted, best) <= Math.max(2, Math.floor(best.length / 3));
  const completed = wanted.length < 2 ? undefined : lowered.find((candidate) => candidate.includes(wanted));
  return candidates[lowered.indexOf((isSlip ? best : completed) ?? "")];
}

/** "Did you mean …? ", or nothing. It leads a hint. */
export function didYouMean(typed: string, candidates: readonly string[]): string {
  const best = nearest(typed, candidates);
  return best === undefined ? "" : `Did you mean "${best}"? `;
}

/** One word of a shell command, for hints that the reader may paste. */
export function shellWord(text: string): string {
  return /^[\w@%+=:,./\u4e00-\u9fff-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** More likely an option, perhaps mistyped, than a sentence. */
export function isOneWord(text: string): boolean {
  return /^([\w-]+|[\u4e00-\u9fff]{1,2})$/.test(text);
}
