import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { checkoutAt } from "../../src/providers/git/checkout.ts";
import { Repository } from "../../src/providers/git/repository.ts";
import { Worktree } from "../../src/providers/git/worktree.ts";
import { setupInputs } from "../../src/verify/setup-reuse.ts";
import { Sandbox } from "../support/sandbox.ts";

const repoOf = (box) => new Repository(checkoutAt(box.project), box.env, box.env.PAWL_HOME);
const idOf = (box, name) => box.git("rev-parse", name).trim();

test("a branch's tip is what git says, whether its ref is loose, packed, both, symbolic or gone", async () => {
  const box = new Sandbox();
  const repo = repoOf(box);
  const first = idOf(box, "HEAD");
  box.git("branch", "topic");
  expect(await repo.tipOf("topic")).toBe(first);
  box.git("pack-refs", "--all");
  expect([await repo.tipOf("topic"), await repo.tipOf("top")]).toEqual([first, undefined]);
  box.write("new.txt", "new");
  box.commit("more");
  box.git("branch", "-f", "topic");
  box.git("symbolic-ref", "refs/heads/alias", "refs/heads/topic");
  expect([await repo.tipOf("topic"), await repo.tipOf("alias")]).toEqual([idOf(box, "HEAD"), idOf(box, "HEAD")]);
  box.git("branch", "-D", "topic");
  expect(await repo.tipOf("topic")).toBeUndefined();
});

test("what is checked out, and what descends from what, is what git says, from loose files or packed ones", async () => {
  const box = new Sandbox();
  const [repo, first] = [repoOf(box), idOf(box, "HEAD")];
  box.git("branch", "topic");
  box.commit("second");
  const second = idOf(box, "HEAD");
  box.git("checkout", "-q", "--orphan", "apart");
  box.commit(`apart\n\nparent ${first}\nis only a message`);
  const apart = idOf(box, "HEAD");
  box.git("checkout", "-q", "main");
  for (const pack of [false, true]) {
    if (pack) box.git("gc", "-q");
    expect(await repo.resolve("HEAD")).toEqual({ commit: second, tree: idOf(box, "HEAD^{tree}") });
    const pairs = [
      [first, second],
      [second, first],
      [first, apart],
    ];
    expect(await Promise.all(pairs.map((pair) => repo.isAncestor(...pair)))).toEqual([true, false, false]);
    expect([await repo.isCheckedOut("main"), await repo.isCheckedOut("topic")]).toEqual([true, false]);
  }
  box.git("worktree", "add", "-q", join(box.root, "linked"), "topic");
  box.git("checkout", "-q", "--detach", first);
  expect([await repo.isCheckedOut("main"), await repo.isCheckedOut("topic")]).toEqual([false, true]);
  expect(await repo.headCommit()).toBe(first);
});

test("setup's inputs follow manifests and the files that setup names, and no others", async () => {
  const box = new Sandbox({ "package.json": "{}", "install.sh": "", "a.js": "" });
  const inputs = () => setupInputs(repoOf(box), idOf(box, "HEAD^{tree}"), "sh ./install.sh");
  const after = (file, text) => {
    box.write(file, text);
    box.commit("change");
    return inputs();
  };
  const first = await inputs();
  expect(await after("a.js", "1")).toBe(first);
  expect(await after("package.json", "[]")).not.toBe(first);
  expect(await after("package.json", "{}")).toBe(first);
  expect(await after("install.sh", "true")).not.toBe(first);
  expect(await after("install.sh", "")).toBe(first);
  expect(await after("deep/go.mod", "")).not.toBe(first);
});

test("a snapshot is what git add makes of files and folders that change places, and a reset leaves git status clean", async () => {
  const box = new Sandbox({ file: "1", "folder/a": "2", "linked/a": "3", cloned: "4", same: "5", tool: "6" });
  const { git, checkout } = repoOf(box);
  const folder = join(box.project, "../work");
  const worktree = new Worktree(git, checkout.commonDir, folder, `${folder}.index`);
  const reset = { commit: idOf(box, "HEAD"), keep: [], keepIgnored: false };
  await worktree.reset(reset);
  for (const root of [folder, box.project]) {
    const at = (path) => join(root, path);
    for (const path of ["file", "folder", "linked", "cloned"]) fs.rmSync(at(path), { recursive: true });
    for (const path of ["file", "cloned"]) fs.mkdirSync(at(path));
    for (const path of ["file/a", "folder", "cloned/a", "same"]) fs.writeFileSync(at(path), "7");
    fs.symlinkSync("file", at("linked"));
    fs.chmodSync(at("tool"), 0o755);
  }
  box.git("init", "-q", join(folder, "cloned"));
  box.commit("the same edits");
  expect(await worktree.snapshot([])).toBe(idOf(box, "HEAD^{tree}"));
  await worktree.reset(reset);
  expect(box.git("-C", folder, "status", "--porcelain").trim()).toBe("");
});
