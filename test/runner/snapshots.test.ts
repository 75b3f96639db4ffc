import fs from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readBlobs } from "../../src/providers/git/blobs.ts";
import { checkoutAt } from "../../src/providers/git/checkout.ts";
import { wholeOf } from "../../src/providers/git/diffs.ts";
import { addLooseRef } from "../../src/providers/git/loose.ts";
import { Repository } from "../../src/providers/git/repository.ts";
import { Sandbox } from "../support/sandbox.ts";

const repoOf = (box) => new Repository(checkoutAt(box.project), box.env, box.env.PAWL_HOME);
const freshTree = (repo) => repo.withFilesStaged(async (_git, tree) => tree);
const keptIndexes = (box) =>
  fs.readdirSync(join(box.env.PAWL_HOME, "scratch")).map((name) => join(box.env.PAWL_HOME, "scratch", name));

/** Makes the sandbox's git write each command's name to a file, and returns a way to take those since the last time. */
function watchGit(box) {
  box.program(
    "git",
    `for word; do case $word in -*|*=*) ;; *) echo $word >> ${box.root}/calls; break;; esac; done
exec /usr/bin/git "$@"`,
  );
  return () => {
    const calls = box.read("../calls")?.split("\n").filter(Boolean) ?? [];
    box.write("../calls", "");
    return calls;
  };
}

test("however files change between snapshots, the kept index gives the tree that a fresh one gives", async () => {
  const box = new Sandbox({ a: "0", "d/a": "0", "d/e/a": "0", "名 字": "0", "forced.log": "0" });
  box.write(".gitignore", "*.log\n");
  box.commit("ignore a tracked file");
  const repo = repoOf(box);
  const at = (path) => join(box.project, path);
  /** Whatever is at a path, or in its way, goes. */
  const clear = (path) => {
    const parts = path.split("/");
    for (const above of parts.slice(1).map((_, i) => at(parts.slice(0, i + 1).join("/")))) {
      if (!fs.lstatSync(above, { throwIfNoEntry: false })?.isDirectory()) fs.rmSync(above, { force: true });
      fs.mkdirSync(above, { recursive: true });
    }
    fs.rmSync(at(path), { recursive: true, force: true });
  };
  const write = (path, n) => {
    if (path.includes("/") || !fs.lstatSync(at(path), { throwIfNoEntry: false })?.isFile()) clear(path);
    fs.writeFileSync(at(path), String(n));
  };
  const ACTS = {
    write,
    rewrite: write,
    remove: clear,
    link: (path) => [clear(path), fs.symlinkSync("d", at(path))],
    chmod: (path, n) => [write(path, 0), fs.chmodSync(at(path), n % 2 ? 0o755 : 0o644)],
    ignore: (path, n) => fs.writeFileSync(at(n % 2 ? ".git/info/exclude" : ".gitignore"), `*.log\n${path}\n`),
    nest: (path) => [clear(path), box.git("init", "-q", at(path))],
    commit: () => [box.git("add", "-u"), box.git("commit", "-qm", "more", "--allow-empty")],
    nothing: () => undefined,
  };
  const paths = fc.constantFrom("a", "b", "d", "d/a", "d/b", "d/e", "d/e/a", "a/in", "名 字", "forced.log", "new.log");
  const steps = fc.sample(fc.tuple(fc.constantFrom(...Object.keys(ACTS)), paths, fc.nat(3)), { seed: 4, numRuns: 90 });
  const trees = new Set();
  let held: string | undefined;
  for (const [at, [act, path, n]] of steps.entries()) {
    // Git itself refuses to stage a repository that has no commit.
    if (act === "commit") box.git("clean", "-ffdq");
    try {
      ACTS[act](path, n);
    } catch (error) {
      if (act !== "commit") throw error;
    }
    held = (await repo.filesNow([], held)).tree;
    expect(held, `step ${at}: ${act} ${path}`).toBe(await freshTree(repo));
    trees.add(held);
  }
  expect(trees.size).toBeGreaterThan(30);
  expect(keptIndexes(box)).toHaveLength(1);
});

test("a snapshot sees an edit that keeps a file's size and time, and one that the owner's index hides", async () => {
  const box = new Sandbox({ a: "1", b: "1" });
  const repo = repoOf(box);
  await repo.filesNow();
  const { atime, mtime } = fs.statSync(join(box.project, "a"));
  box.git("update-index", "--assume-unchanged", "b");
  fs.utimesSync(box.write("a", "2"), atime, mtime);
  box.write("b", "2");
  const { tree } = await repo.filesNow();
  expect([box.git("show", `${tree}:a`), box.git("show", `${tree}:b`)]).toEqual(["2", "2"]);
});

test("a kept index that is cut short, or names a blob that git has pruned, is made again", async () => {
  const box = new Sandbox({ a: "1" });
  const repo = repoOf(box);
  fs.utimesSync(box.write("a", "2"), 1e9, 1e9);
  const { tree } = await repo.filesNow();
  box.git("prune", "--expire=now");
  expect(box.git("show", `${(await repo.filesNow()).tree}:a`)).toBe("2");
  fs.truncateSync(keptIndexes(box)[0], 5);
  expect((await repo.filesNow()).tree).toBe(tree);
});

test("an edit that was thrown away is not kept once its file is left out, or its submodule emptied", async () => {
  const box = new Sandbox({ "in/a": "1", "out/a": "1" });
  box.git("clone", "-q", ".", "lib");
  box.commit("a submodule");
  const [repo, clean] = [repoOf(box), box.git("rev-parse", "HEAD^{tree}")];
  const treeNow = async () => (await repo.filesNow()).tree;

  box.git("-C", "lib", "commit", "-q", "--allow-empty", "-m", "moved");
  expect(await treeNow()).not.toBe(clean);
  fs.rmSync(join(box.project, "lib"), { recursive: true });
  fs.mkdirSync(join(box.project, "lib"));
  expect(await treeNow()).toBe(clean);

  box.write("out/a", "2");
  expect(await treeNow()).not.toBe(clean);
  box.git("update-index", "--skip-worktree", "out/a");
  fs.rmSync(join(box.project, "out"), { recursive: true });
  expect(await treeNow()).toBe(clean);
});

test("a snapshot follows a change of the repository's settings", async () => {
  const box = new Sandbox({ a: "1" });
  const repo = repoOf(box);
  fs.chmodSync(join(box.project, "a"), 0o755);
  fs.utimesSync(join(box.project, "a"), 1e9, 1e9);
  const { tree } = await repo.filesNow();
  box.git("config", "core.fileMode", "false");
  expect((await repo.filesNow([], tree)).tree).toBe(box.git("rev-parse", "HEAD^{tree}"));
});

test("between two todos a claim starts git once, and a completion five times", async () => {
  const box = new Sandbox({ a: "0" });
  await box.ok("goal", "add", "Tidy");
  for (const title of ["One", "Two", "Three"]) await box.ok("todo", "add", title);
  const calls = watchGit(box);
  const turn = async (text) => {
    const { todo } = await box.ok("todo", "claim", "--agent", "me");
    const claim = calls();
    box.write("a", text);
    await box.ok("todo", "complete", todo.id, "--agent", "me", "--evidence", "Done");
    return [claim, calls()];
  };
  await turn("1");
  expect(await turn("2")).toEqual([
    ["ls-files"],
    ["ls-files", "update-index", "write-tree", "commit-tree", "diff-tree"],
  ]);
  expect((await box.ok("goal", "diff")).diff).toContain("+2");
  expect(box.git("for-each-ref", "refs/pawl/").split("\n")).toHaveLength(3);
  expect(fs.existsSync(join(box.env.PAWL_HOME, "worktrees")), "with no check, no workplace is taken").toBe(false);
  box.git("fsck", "--strict");
});

test.each(["sha1", "sha256"])(
  "changes that are read ahead are those that git gives one by one, in %s",
  async (hash) => {
    const box = new Sandbox({ "a\nb": "1", gone: "1", "d/same": "1" }, { git: false });
    box.git("init", "-q", `--object-format=${hash}`);
    box.commit("start");
    const before = box.git("rev-parse", "HEAD^{tree}");
    box.write("a\nb", "2");
    fs.rmSync(join(box.project, "gone"));
    box.commit("more");
    const after = box.git("rev-parse", "HEAD^{tree}");
    const ranges = [[before, before], [before, after], [after, after], wholeOf(before)];
    const all = (repo) => Promise.all(ranges.map((range) => repo.changes(...range)));
    const expected = await all(repoOf(box));
    expect(expected.map(({ length }) => length)).toEqual([0, 2, 0, 3]);

    const [repo, calls] = [repoOf(box), watchGit(box)];
    await repo.readAhead(ranges);
    expect([await all(repo), calls()]).toEqual([expected, ["diff-tree"]]);
    const missing = "1".repeat(before.length);
    await repo.readAhead([[missing, after], wholeOf(after)]);
    await expect(repo.changes(missing, after)).rejects.toThrow("diff-tree failed");
  },
);

test("blobs and commits read the same loose or packed, and a ref is left to git until git has made its folder", async () => {
  const files = { empty: "", nul: "a\0b", large: "x".repeat(1_100_000), last: "end" };
  const box = new Sandbox(files);
  const [commit, tree] = box.git("rev-parse", "HEAD", "HEAD^{tree}").split("\n");
  const blobs = Object.keys(files).map((file) => ({ file, id: box.git("rev-parse", `HEAD:${file}`) }));
  const repo = repoOf(box);
  for (const pack of [false, true]) {
    if (pack) box.git("gc", "-q");
    const read = {};
    await readBlobs(repo, box.env, blobs, (file) => {
      const parts = [];
      return { add: (bytes) => parts.push(bytes), end: () => Object.assign(read, { [file]: parts.join("") }) };
    });
    expect(Object.entries(read)).toEqual(Object.entries(files));
    expect([await repo.resolve(commit), await repo.resolve(tree)]).toEqual([{ commit, tree }, undefined]);
  }
  expect(addLooseRef(repo.checkout, "refs/pawl/g/one", commit)).toBe(false);
  await repo.setRef("refs/pawl/g/one", commit);
  expect(addLooseRef(repo.checkout, "refs/pawl/g/two", commit)).toBe(true);
  expect(box.git("for-each-ref", "--format=%(objectname)", "refs/pawl/")).toBe(`${commit}\n${commit}`);
});
