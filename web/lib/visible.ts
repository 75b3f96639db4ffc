import { spelledOut } from "../../src/kernel/text.ts";

const ESCAPE = "\u001b";
const COLOUR = new RegExp(`${ESCAPE}\\[[\\d;]*[mK]`, "g");

/** Text in which nothing is hidden or turned around. Markup needs no care here, since no string is ever parsed as any. */
export function visible(text: string): string {
  return spelledOut(text.replace(/\r\n/g, "\n").replace(/\r$/, "␍"));
}

/** For `JSON.parse`. An option's `value` is sent back as it came, so it is made visible where it is shown. */
export function asVisible(this: object, key: string, value: unknown): unknown {
  if (typeof value !== "string" || key === "value") return value;
  // What a check printed, or a window on a host's log, reads better without its colours.
  const isPrinted = key === "output" || (key === "text" && "size" in this);
  return visible(isPrinted ? value.replace(COLOUR, "").replace(/\r+\n?/g, "\n") : value);
}
