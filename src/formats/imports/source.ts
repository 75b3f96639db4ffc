import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { badInput, codeOf, messageOf, type PawlError } from "../../kernel/errors.ts";
import { SIZE } from "../../kernel/limits.ts";
import { isWithin } from "../../kernel/paths.ts";
import type { Env } from "../../providers/environment.ts";
import { isFolder } from "../../providers/files.ts";
import { checkoutAround } from "../../providers/git/checkout.ts";
import { readBytes } from "../../providers/read-input.ts";
import { decoded, type TextFile } from "./decode.ts";
import { readAhead } from "./read-ahead.ts";

interface Surroundings {
  cwd: string;
  env: Env;
  signal: AbortSignal | undefined;
  runtimeRoot: string | undefined;
}

const INPUT = "stdin";

/** A file or a folder that is imported. All reading goes through here, and nothing is ever written. */
export class Source {
  /** With its links resolved. */
  readonly path: string;
  readonly isFolder: boolean;
  readonly around: Surroundings;
  readonly warnings: string[] = [];
  private own: TextFile | undefined;

  private constructor(path: string, around: Surroundings) {
    this.path = path;
    this.isFolder = path !== INPUT && isFolder(path);
    this.around = around;
  }

  static async open(given: string, around: Surroundings): Promise<Source> {
    if (given === "-" || given === "/dev/stdin") {
      const [source, bytes] = [new Source(INPUT, around), await readBytes("-", SIZE.importMiB, around.signal)];
      if (!bytes) throw source.tooLarge(INPUT);
      source.own = decoded(bytes, INPUT, source.warnings);
      return source;
    }
    const path = resolve(around.cwd, given);
    if (!existsSync(path))
      throw badInput("bad_value", `There is no file or folder ${given}.`, "Give a file or a folder.");
    // A shell's pipe has no real path, and is refused when it is read.
    const isPlain = isFolder(path) || statSync(path).isFile();
    return new Source(isPlain ? realpathSync(path) : path, around);
  }

  get isInput(): boolean {
    return this.path === INPUT;
  }

  /** The file that was named. */
  get file(): TextFile {
    this.own ??= this.read(this.path, dirname(this.path));
    return this.own;
  }

  /** Lets go of its text, which may be most of the memory in use. */
  release(): void {
    this.own = undefined;
  }

  name(path: string): string {
    const { cwd } = this.around;
    return path === cwd ? "." : isWithin(path, cwd) ? path.slice(cwd.length + 1) : path;
  }

  /** The same in every checkout of the project. */
  origin(path: string): string {
    const root = checkoutAround(this.around.cwd)?.root;
    return root !== undefined && isWithin(path, root) ? relative(root, path) : path;
  }

  /** The first of these that a folder has. */
  first(folder: string, ...names: string[]): string | undefined {
    return names.map((name) => join(folder, name)).find((path) => existsSync(path));
  }

  /** Where a path leads, which must be inside `root`, whatever a link or a stored path says. */
  inside(path: string, root: string): string {
    const real = this.attempt(path, () => realpathSync.native(path));
    if (isWithin(real, root) || root === "/") return real;
    const message = `${this.name(path)} leads out of the source, to ${real}.`;
    throw badInput("bad_import", message, "Put a copy in its place, or import it by its own path.");
  }

  /** The names in a folder, in order. A missing one has none. */
  list(folder: string, root: string): string[] {
    return isFolder(folder) ? this.attempt(folder, () => readdirSync(this.inside(folder, root))).sort() : [];
  }

  read(path: string, root: string): TextFile {
    if (this.own && path === this.path) return this.own;
    const stats = this.attempt(path, () => statSync(path));
    if (!stats.isFile()) throw this.unreadable(path, "it is not a regular file.");
    if (stats.size > SIZE.importMiB * 2 ** 20) throw this.tooLarge(path);
    const real = this.inside(path, root);
    const bytes = this.attempt(path, () => readFileSync(real));
    return decoded(bytes, this.name(path), this.warnings);
  }

  /** The files that `list` named in a folder, some at a time. */
  async *readListed(folder: string, names: readonly string[], root: string): AsyncGenerator<TextFile[]> {
    for await (const some of readAhead(folder, names))
      yield some.map(([path, bytes]) =>
        bytes ? decoded(bytes, this.name(path), this.warnings) : this.read(path, root),
      );
  }

  private attempt<T>(path: string, work: () => T): T {
    try {
      return work();
    } catch (error) {
      if (!codeOf(error)?.startsWith("E")) throw error;
      throw this.unreadable(path, codeOf(error) === "ENOENT" ? "it does not exist." : messageOf(error));
    }
  }

  private tooLarge(path: string): PawlError {
    return this.unreadable(path, `it is larger than ${SIZE.importMiB} MiB.`);
  }

  private unreadable(path: string, reason: string): PawlError {
    return badInput(
      "bad_value",
      `${this.name(path)} cannot be read: ${reason}`,
      "Give a file, or - for standard input.",
    );
  }
}
