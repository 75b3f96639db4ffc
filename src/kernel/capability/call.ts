import { oneLine, spelledOut, unseen } from "../text.ts";

/** One request to the outside, as data. `via` names the provider that makes it, and the other keys are that provider's. */
export interface Call {
  via: string;
  /** The variables that hold its secrets. They are read when the call is made, and their values are never stored. */
  credentials?: string[];
  [key: string]: unknown;
}

export interface Reply {
  /**
   * - `ok`: it answered, or did what was asked.
   * - `pending`: it has nothing new yet.
   * - `away`: it did nothing, and may do better later.
   * - `failed`: it did nothing, and trying again would not help.
   * - `unknown`: it went wrong, perhaps after doing what was asked.
   */
  status: "ok" | "pending" | "away" | "failed" | "unknown";
  output: string;
  /** Anything more, as JSON. */
  value?: unknown;
  /** When it asks to be called again. */
  retryAt?: number;
}

/** How to see that an effect has happened: the call answers `ok`, with this text in its output. */
export interface ReadBack {
  call: Call;
  expect?: string;
}

/** A call's words with nothing in them that the eye would miss. A break or a wide space shows as what it is. */
export function revealed(shown: string): string {
  return spelledOut(shown).replace(unseen(), (hidden) =>
    /[\t\n\p{Zs}]/u.test(hidden) ? hidden : `\\u{${hidden.codePointAt(0)?.toString(16)}}`,
  );
}

/** An effect's two calls, as its cards show them. */
export function bothCalls(call: string, readBack: string): string {
  return `${call}\n\nIt is then read back by:\n${readBack}`;
}

/** The strings in an output that is JSON. */
export function stringsIn(output: string): string[] {
  const strings: string[] = [];
  try {
    JSON.parse(output, (_key, value: unknown) => void (typeof value === "string" && strings.push(value)));
  } catch {
    // Output that is not JSON is only read as text.
  }
  return strings;
}

/** A service may wrap lines, or answer in JSON, and still hold the same text. */
export function isFound({ expect = "" }: ReadBack, { status, output }: Reply): boolean {
  const wanted = oneLine(expect).trim();
  const holds = (text: string): boolean => oneLine(text).includes(wanted);
  return status === "ok" && (holds(output) || stringsIn(output).some(holds));
}
