import type { Entry, FileChange } from "../../kernel/protection/tree.ts";
import type { Git } from "./git.ts";
import { isObjectId } from "./loose.ts";

export type Range = readonly [from: string, to: string];

const RAW = ["diff-tree", "-r", "-z", "--raw", "--no-renames", "--ignore-submodules=none"];

/** By the length of a repository's ids. Git knows this tree without having it. */
const EMPTY_TREES: Record<number, string> = {
  40: "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
  64: "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321",
};

/** The range whose changes are all the files of a tree, which is given by its id. */
export function wholeOf(tree: string): Range {
  return [EMPTY_TREES[tree.length] ?? "", tree];
}

function changeOf(record: string, path: string): FileChange {
  const entry = (mode = "", id = ""): Entry | null => (Number(mode) === 0 ? null : { mode, id });
  const [fromMode, toMode, fromId, toId] = record.slice(1).split(" ");
  return { path, from: entry(fromMode, fromId), to: entry(toMode, toId) };
}

function changesIn(words: string[]): FileChange[] {
  return words.flatMap((path, at) => (at % 2 === 1 ? changeOf(words[at - 1] ?? "", path) : []));
}

/** Several steps of one verification ask for the same changes, so git is asked once. */
export class Diffs {
  private readonly git: Git;
  private readonly known = new Map<string, Promise<FileChange[]>>();

  constructor(git: Git) {
    this.git = git;
  }

  between(from: string, to: string): Promise<FileChange[]> {
    const changes = this.known.get(`${from} ${to}`) ?? this.git.list([...RAW, from, to]).then(changesIn);
    // A name can move; an id cannot.
    if (isObjectId(from) && isObjectId(to)) this.known.set(`${from} ${to}`, changes);
    return changes;
  }

  /** What each commit after `from` changed, up to `to`. What a merge brought in is left out. */
  async along(from: string, to: string): Promise<FileChange[]> {
    const commits = await this.git.run(["rev-list", "--first-parent", "--no-merges", `${from}..${to}`]);
    const each = [...RAW, "--stdin", "--no-commit-id"];
    return commits === "" ? [] : changesIn(await this.git.list(each, { stdin: `${commits}\n` }));
  }

  /** Each end is a tree's id. If git finds any fault nothing is kept, and `between` reports it. */
  async readAhead(ranges: readonly Range[]): Promise<void> {
    const wanted = [...new Set(ranges.map((range) => range.join(" ")))].filter((ends) => !this.known.has(ends));
    if (wanted.length < 2) return;
    const { exitCode, stdout, stderr } = await this.git.attempt([...RAW, "--stdin"], {
      stdin: `${wanted.join("\n")}\n`,
    });
    if (exitCode !== 0 || stderr !== "") return;
    const words = stdout.split("\0");
    let changes: FileChange[] = [];
    for (let at = 0; at < words.length; at += 2) {
      // Git repeats each range on a line of its own, before that range's first record.
      const lines = (words[at] ?? "").split("\n");
      const record = lines.pop();
      for (const ends of lines) {
        changes = [];
        this.known.set(ends, Promise.resolve(changes));
      }
      if (record) changes.push(changeOf(record, words[at + 1] ?? ""));
    }
  }
}
