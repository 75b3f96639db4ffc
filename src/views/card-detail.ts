import type { GateCause } from "../kernel/gate.ts";

// A gate is stored as the text that the owner is asked, and its answer rests on that text alone. So a surface that lays
// a card out reads its parts back from there.

/** What `termLine` writes, in either language. A text's further lines are indented. */
const TERM = /^([-+!]) ([^:：\n]+)(?:: |：)(.*)$/s;

/** What these ask leave for comes after their first line. */
const GRANTS: readonly GateCause[] = ["command", "permission", "monitor", "request", "import", "doubt"];

export interface ShownTerm {
  /** In an amendment, `+` comes, `-` goes and `!` is a remark. */
  mark: string;
  name: string;
  text: string;
}

/** The terms of a contract that waits to be confirmed. Nothing unless every line is part of one, so that none is lost. */
export function termsIn(detail: string): ShownTerm[] | undefined {
  const found = detail.split(/\n(?=\S)/).map((line) => TERM.exec(line));
  if (!found.every((term) => term !== null)) return undefined;
  return found.map(([, mark = "", name = "", text = ""]) => ({ mark, name, text }));
}

/** A card's words, what approving it allows, and the work that it shows: a test change's patch, or a sign-off's files. */
export function partsOf(cause: GateCause, detail: string): { words: string; grant: string; work: string } {
  const showsWork = cause === "test_change" || cause === "sign_off";
  if (!showsWork && !GRANTS.includes(cause)) return { words: detail, grant: "", work: "" };
  const gap = showsWork ? "\n\n" : "\n";
  const [words = ""] = detail.split(gap, 1);
  const rest = detail.slice(words.length + gap.length);
  return showsWork ? { words, grant: "", work: rest } : { words, grant: rest, work: "" };
}
