import { parse } from "shell-quote";

/** Stands for `$` while the text is split, since the parser would take a variable apart. No argument can hold a NUL. */
const DOLLAR = "\0";

/** Words as a shell would split them, or nothing if it would also act on something. No shell runs, so nothing is expanded. */
export function shellWords(text: string): string[] | undefined {
  if (text.includes(DOLLAR)) return undefined;
  const words = parse(text.replace(/\\.|\$/gs, (found) => (found === "$" ? DOLLAR : found))).map((part) =>
    (typeof part === "string" ? part : (part as { pattern?: string }).pattern)?.replaceAll(DOLLAR, "$"),
  );
  return words.every((word) => word !== undefined) ? words : undefined;
}
