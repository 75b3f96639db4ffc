/**
 * Each part of a compound command is judged by itself, so each part needs a rule.
 * What a pipe feeds gets none: a rule for the `sh` of `cat script | sh` would allow everything.
 * Nor do the lines of a here-document, which are not commands.
 */
export function partsOf(command: string): string[] {
  if (command.includes("<<")) return [];
  const parts = command.matchAll(/([;&|\s]*)((?:[<>]&|[^;&|\n"'\\]|\\.|"(?:[^"\\]|\\.)*"|'[^']*')+)/gs);
  return Array.from(parts).flatMap(([, before = "", part = ""]) => (/^\|(?!\|)/.test(before) ? [] : part.trim() || []));
}
