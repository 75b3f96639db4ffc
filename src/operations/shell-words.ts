import { parse } from "shell-quote";

/** Words as a shell would split them, or nothing if it would also act on something. No shell runs, so nothing is expanded. */
export function shellWords(text: string): string[] | undefined {
  try {
    const words = parse(text, (name) => `$${name}`).map((part) =>
      typeof part === "string" ? part : (part as { pattern?: string }).pattern,
    );
    return words.every((word) => word !== undefined) ? words : undefined;
  } catch {
    return undefined;
  }
}
