import { matcher } from "../kernel/paths.ts";

const LINE_SUFFIX = /(?::L?(\d+)(?:[-:,]\d+){0,3}:?|#L(\d+)(?:-L?\d+)?| ?\((?:line )?(\d+)(?:, ?\d+)?\))$/;
const NO_FILE = /^(n\/?a|none|null|unknown|general|-|\.?|无)$/i;

/** What a file that a model named turned out to be. */
export type Place = "found" | "no_file" | "missing_file" | "outside_project";

interface Located {
  path: string;
  line: number | null;
  place: Place;
}

/** Nothing when it leaves the project. */
function tidy(spelled: string): string | undefined {
  const path = spelled.replaceAll("\\", "/");
  if (/^(\/|~|[a-z]:\/|[a-z]+:\/\/)/i.test(path)) return undefined;
  const parts: string[] = [];
  for (const part of path.split("/").filter((part) => part !== "" && part !== ".")) {
    if (part !== "..") parts.push(part);
    else if (parts.pop() === undefined) return undefined;
  }
  return parts[0]?.toLowerCase() === ".git" ? undefined : parts.join("/");
}

/** Reads the many ways to spell a path against the files that a tree has. */
export class Places {
  private readonly files: ReadonlySet<string>;
  private readonly byName = new Map<string, string[]>();

  constructor(files: Iterable<string>) {
    this.files = new Set(files);
    for (const file of this.files) {
      const name = Places.folded(file).split("/").at(-1) ?? "";
      if (!this.byName.get(name)?.push(file)) this.byName.set(name, [file]);
    }
  }

  /** One text may list several paths. */
  locate(spelled: string): Located[] {
    if (this.files.has(spelled)) return [{ path: spelled, line: null, place: "found" }];
    const listed = spelled.split(/(?:[,;]\s*|[，；、])(?=[^\d\s])/);
    if (listed.length > 1 && !this.files.has(spelled.replace(LINE_SUFFIX, "")))
      return listed.flatMap((one) => this.locate(one));
    const bare = spelled.trim().replace(/^[`"']|[`"']$/g, "");
    const line = Number(LINE_SUFFIX.exec(bare)?.slice(1).find(Boolean)) || null;
    const given = bare.replace(LINE_SUFFIX, "");
    const path = tidy(given);
    if (path === undefined) return [{ path: given, line, place: "outside_project" }];
    const found = this.fileFor(path) ?? this.fileFor(path.replace(/^[ab]\//, ""));
    if (found) return [{ path: found, line, place: "found" }];
    if (NO_FILE.test(path)) return [];
    // As a glob, these would name every file but one, or take long to match.
    const covers = /^!|[({].*[({]|(\*.*){5}/.test(path) ? undefined : matcher([path]);
    return [{ path, line, place: covers && [...this.files].some(covers) ? "found" : "missing_file" }];
  }

  private static folded(path: string): string {
    return path.normalize("NFC").toLowerCase();
  }

  /** In another case, or by its last parts, where only one file fits. */
  private fileFor(path: string): string | undefined {
    if (this.files.has(path)) return path;
    const wanted = Places.folded(path);
    const named = this.byName.get(wanted.split("/").at(-1) ?? "") ?? [];
    const same = named.filter((file) => Places.folded(file) === wanted);
    const fits = same.length > 0 ? same : named.filter((file) => Places.folded(file).endsWith(`/${wanted}`));
    return fits.length === 1 ? fits[0] : undefined;
  }
}

/** A path from the project's root, where a model gave it from one of the `roots` that it worked in. */
export function withoutRoots(path: string, roots: readonly string[]): string {
  return roots.reduce((rest, root) => rest.replaceAll(`file://${root}/`, "").replaceAll(`${root}/`, ""), path);
}
