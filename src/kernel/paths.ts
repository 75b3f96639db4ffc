import picomatch from "picomatch";

/** Whether a path is a folder or lies in it. Both are plain paths, not globs. */
export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(`${folder}/`);
}

function tidy(glob: string): string {
  return glob.replace(/^(\.\/)+/, "").replace(/(?<!\/)\/+$/, "") || ".";
}

/** Each one multiplies the ways in which a path is tried. */
const MOST_WILDCARDS = 8;

function isTooWild(glob: string): boolean {
  return glob.split(",").some((choice) => choice.split(/\*+/).length > MOST_WILDCARDS + 1);
}

/** Why a glob cannot name files of a project, or nothing. */
export function globFault(glob: string): string | undefined {
  const path = glob.replace(/^!/, "");
  if (path.trim() === "") return "is empty";
  if (path.startsWith("/") || path.startsWith("~/")) return "is not relative to the project's root";
  if (path.split("/").includes("..")) return "leaves the project";
  if (isTooWild(path)) return "has too many wildcards";
  return undefined;
}

function matcherOf(glob: string): (path: string) => boolean {
  const pattern = tidy(glob);
  if (pattern === ".") return () => true;
  // No contract has such a glob, but an agent's todo may. In doubt it names all that it could.
  if (isTooWild(pattern)) return (path) => baseOf(pattern) === "" || isWithin(path, baseOf(pattern));
  const isMatch = picomatch([pattern, `${pattern}/**`], { dot: true, flags: "s" });
  // Names such as `app/(shop)/[id]` are folders first and globs second.
  const folder = pattern.replace(/\/\*\*$/, "");
  return (path) => isWithin(path, folder) || isMatch(path);
}

/** The deepest file or folder that holds all that a glob names. It is empty for the whole project. */
export function baseOf(glob: string): string {
  return picomatch.scan(tidy(glob)).base.replace(/^\.$/, "");
}

/** Only exclusions, or no globs, start from everything. */
export function includedBy(globs: readonly string[]): string[] {
  const included = globs.filter((glob) => !glob.startsWith("!"));
  return included.length > 0 ? included : ["."];
}

/** A folder covers all that is in it, and `!glob` takes files out. */
export function matcher(globs: readonly string[]): (path: string) => boolean {
  const included = includedBy(globs).map(matcherOf);
  const excluded = globs.filter((glob) => glob.startsWith("!")).map((glob) => matcherOf(glob.slice(1)));
  return (path) => included.some((has) => has(path)) && !excluded.some((has) => has(path));
}

/** Whether `glob` has a fixed depth, as `*.md` has, and misses the folder there that holds all that `other` names. */
function misses(glob: string, other: string): boolean {
  const { base } = picomatch.scan(tidy(other));
  const isFixed = !/\*\*|[{(]/.test(glob) && base !== "" && base !== ".";
  return isFixed && base.split("/").length >= tidy(glob).split("/").length && !matcherOf(glob)(base);
}

function mayShareFiles(a: string, b: string): boolean {
  if (misses(a, b) || misses(b, a)) return false;
  const [first, second] = [picomatch.scan(tidy(a)), picomatch.scan(tidy(b))];
  const isUnder = (inner: string, outer: string): boolean => outer === "" || outer === "." || isWithin(inner, outer);
  if (!isUnder(first.base, second.base) && !isUnder(second.base, first.base)) return false;
  const [one, other] = [a, b].map((glob) => /[^/]\.(\w+)$/.exec(glob)?.[1]);
  return one === undefined || other === undefined || one === other || isUnder(a, b) || isUnder(b, a);
}

/** Whether two sets of globs could name one file. In doubt they do; an empty set overlaps nothing. */
export function overlaps(a: readonly string[], b: readonly string[]): boolean {
  return (
    a.length > 0 &&
    b.length > 0 &&
    includedBy(a).some((one) => includedBy(b).some((other) => mayShareFiles(one, other)))
  );
}
