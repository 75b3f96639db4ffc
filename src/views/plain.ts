import truncatedWidth from "fast-string-truncated-width";
import { secretSpans, withMasks } from "../kernel/leaks/secrets.ts";
import { CONTROL, clip, oneLine, spelledOut } from "../kernel/text.ts";

const ESCAPE = "\u001b";
const BELL = "\u0007";

/** Whole sequences: colours and cursor moves, then titles, links and clipboard writes. */
const SEQUENCE = new RegExp(
  `${ESCAPE}\\[[0-?]*[ -/]*[@-~]|${ESCAPE}\\][^${BELL}${ESCAPE}\\n]*(${BELL}|${ESCAPE}\\\\)`,
  "g",
);

/** Text that a terminal can only show. */
export function inert(text: string): string {
  return text.replace(SEQUENCE, "").replace(CONTROL, "");
}

/** The same, with well-known secrets masked. All that Pawl prints or writes for people goes through here. */
export function plain(text: string): string {
  const shown = inert(text);
  return withMasks(shown, secretSpans(shown));
}

/** Text that stays on its own line, and so cannot pose as another row, heading or card. */
export function line(text: string, max = 200): string {
  return clip(oneLine(plain(text.slice(0, max * 8))), max);
}

/** A line, cut to a terminal's columns, of which a wide character takes two. */
export function cut(row: string, columns: number): string {
  const { truncated, index } = truncatedWidth(row, { limit: columns, ellipsis: "…" });
  return truncated ? `${row.slice(0, index)}…` : row;
}

/** JSON that is safe to print: what `JSON.stringify` leaves of those codes is escaped too, and nothing is lost. */
export function safeJson(value: unknown, indent?: number): string {
  return spelledOut(JSON.stringify(value, null, indent));
}

/** For XML, Slack and the desktop, which read these three as markup. */
export function withEntities(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}
