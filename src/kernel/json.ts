/** Far deeper than any real file or answer, and far short of where code that recurses runs out of stack. */
export const MOST_DEPTH = 200;

export function isTooDeep(value: unknown, depth = 1): boolean {
  if (typeof value !== "object" || value === null) return false;
  const members: unknown[] = Array.isArray(value) ? value : Object.values(value);
  return depth > MOST_DEPTH || members.some((member) => isTooDeep(member, depth + 1));
}

/** `JSON.parse` alone takes any depth, and then whatever stores or compares the value fails. */
export function parseJsonOrThrow(text: string): unknown {
  const value: unknown = JSON.parse(text);
  if (isTooDeep(value)) throw new SyntaxError("it is nested too deeply");
  return value;
}

/** Nothing for a text that is not JSON, or is nested too deeply. */
export function parseJson(text: string): unknown {
  try {
    return parseJsonOrThrow(text);
  } catch {
    return undefined;
  }
}

export function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
