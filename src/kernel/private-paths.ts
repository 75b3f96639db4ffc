/** A path begins where no other path or word goes on, or after a flag such as `-I`, and ends before a longer name. */
const BEGINS = String.raw`(?<=^|[^\w.~*$})\]-]|\s-[A-Za-z])`;
const ENDS = String.raw`(?![\w-]|\.\w)`;

const ANY_HOME = String.raw`(?:/(?:home|Users)/|[A-Z]:\\+Users\\+)[\p{L}\p{N}_.-]*[\p{L}\p{N}_]`;

/** Text with a short name for each of `folders`, and `~` for anybody's home folder. */
export function withoutPrivatePaths(text: string, folders: Record<string, string>): string {
  if (!/[/\\]/.test(text)) return text;
  const named = Object.entries(folders)
    .map(([folder, name]) => [folder.replace(/\/+$/, "").replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), name] as const)
    .filter(([pattern]) => pattern !== "")
    .sort(([a], [b]) => b.length - a.length);
  return [...named, [ANY_HOME, "~"] as const].reduce(
    (rest, [pattern, name]) => rest.replace(new RegExp(BEGINS + pattern + ENDS, "gu"), () => name),
    text,
  );
}
