import { homePaths } from "./home-paths.ts";
import { joined } from "./secrets.ts";

/** A path begins where no other path or word goes on, or after a flag such as `-I` or a diff's `-`. */
const BEGINS = String.raw`(?<=^|[^\w.~*$})\]-]|\s-[A-Za-z]|(?:^|\n)-)`;
const ENDS = String.raw`(?![\w-]|\.\w)`;

/** Text with a short name for each of `folders`, and `~` for anybody's home folder. `home` is the user's own. */
export function withoutPrivatePaths(text: string, folders: Record<string, string>, home?: string): string {
  let rest = text;
  for (const [folder, name] of Object.entries(folders).sort(([a], [b]) => b.length - a.length)) {
    if (folder === "/" || !rest.includes(folder)) continue;
    rest = rest.replace(new RegExp(BEGINS + folder.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&") + ENDS, "gu"), () => name);
  }
  for (const { start, end } of joined(homePaths(rest, home)).reverse()) {
    // A span starts after a drive's letter, and may end with a slash.
    rest = `${rest.slice(0, rest[start] === ":" ? start - 1 : start)}~${rest.slice(rest[end - 1] === "/" ? end - 1 : end)}`;
  }
  return rest;
}
