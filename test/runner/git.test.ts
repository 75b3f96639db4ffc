import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { kindsOf, MEND, Sandbox, say, WRONG_ANSWER } from "../support/sandbox.ts";
import { DONE, isRunning, JOB, job, ownersState, PROGRESS, REFUSED } from "./rig.ts";

test.each([
  ["commits", `${MEND}; git commit -am mine`],
  ["switches branch and deletes the owner's", `git checkout -b mine; git branch -D main; git stash clear; ${MEND}`],
  ["deletes .git", `rm -rf .git; ${MEND}`],
  ["hides its edit from git", `git update-index --assume-unchanged answer.txt; ${MEND}`],
  ["edits a file that git is told to ignore", `printf '.gitignore\\n*.txt' > .gitignore; ${MEND}`],
  ["keeps the file's time", `cp -p answer.txt $ROOT/old; ${MEND}; touch -r $ROOT/old answer.txt`],
])("an agent that %s gives one commit and leaves all of the owner's alone", async (_what, script) => {
  const box = new Sandbox();
  box.write("answer.txt", "stashed\n");
  box.git("stash");
  box.write("staged", "");
  box.git("add", "staged");
  box.write("answer.txt", "unstaged\n");
  const before = ownersState(box);
  for (const hook of ["pre-commit", "post-checkout", "reference-transaction"])
    box.write(`.git/hooks/${hook}`, `#!/bin/sh\ntouch ${box.root}/hooked`, 0o755);
  await job(box, 0, script);
  expect(box.read("../hooked")).toBeUndefined();
  expect(ownersState(box)).toEqual(before);
  expect(box.git("log", "--format=%s", "--name-only", "main..pawl/g")).toBe("fix: mend the answer\n\nanswer.txt");
});

test("a process that an agent leaves behind ends with its turn", async () => {
  const box = new Sandbox();
  await job(box, 0, `sleep 300 & echo $! > $ROOT/pid; ${MEND}`);
  expect(isRunning(box.read("../pid"))).toBe(false);
});

test("modes, links, deletions, renames and odd names land as the agent left them", async () => {
  const files = { ...WRONG_ANSWER, gone: "1", old: "2", file: "3", "folder/in": "4" };
  const box = new Sandbox(files, { name: "我的 project's $HOME" });
  const names = ["答案 一.txt", `it's "so"`, "two\nlines", "-rf", "*", ":(top)x", "back\\slash"];
  for (const name of names) box.write(`../odd/${name}`, name);
  const swap = "rm -r file folder; mkdir file; echo 5 > file/in; echo 6 > folder";
  await job(box, 0, `${MEND}; cp -R $ROOT/odd/. .; chmod +x check.sh; ln -s old link; rm gone; mv old new; ${swap}`);
  expect((await box.ok("goal", "diff")).files).toEqual(expect.arrayContaining([...names, "gone", "old", "new"]));
  await box.ok("goal", "land");
  expect(names.map((name) => box.read(name))).toEqual(names);
  expect(["gone", "old", "new", "file/in", "folder"].map((path) => box.read(path))).toEqual([
    undefined,
    undefined,
    "2",
    "5\n",
    "6\n",
  ]);
  expect(box.git("ls-files", "--format=%(objectmode)", "check.sh", "link")).toBe("100755\n120000");
});

test.runIf(process.platform === "linux")("a file whose name is not UTF-8 is part of the work", async () => {
  const box = new Sandbox();
  await job(box, 0, `${MEND}; touch "$(printf 'caf\\351')"`);
  expect(box.git("ls-tree", "--name-only", "pawl/g")).toContain('"caf\\351"');
});

test("an agent that deletes its worktree, or fills it with what git cannot commit, only fails its turn", async () => {
  const wreck = 'case $N in 1) rm answer.txt; mkfifo answer.txt;; 2) rm -rf "$PWD";; *) git checkout .;';
  expect(kindsOf(await job(new Sandbox(), 0, `${wreck} ${MEND};; esac`))).toEqual([REFUSED, REFUSED, DONE]);
});

test("files that a sparse checkout leaves out are not taken as deleted", async () => {
  const box = new Sandbox({ ...WRONG_ANSWER, "远/file": "far" });
  box.git("sparse-checkout", "set", "near");
  box.write("draft", "");
  await job(box, 0, `test -e 远/file && ${MEND}`, "--with-uncommitted");
  expect(box.onBranch("g", "远/file")).toBe("far");
});

test("read-only folders that an agent or a check leaves behind stop no later turn", async () => {
  const box = new Sandbox();
  const litter = "mkdir -p cache/in && touch cache/in/file && chmod 555 cache/in";
  const script = `if [ $N = 1 ]; then ${litter}; elif [ $N = 2 ]; then ${MEND}; fi`;
  box.write(".gitignore", "cache\n");
  box.write("check.sh", `test ! -e cache && ${litter} && grep 42 answer.txt`);
  box.commit("a check that litters");
  expect(kindsOf(await job(box, 0, script))).toEqual([REFUSED, DONE]);
  await box.ok("goal", "land");
  expect(box.read("answer.txt")).toBe("42\n");
});

const PLACES = {
  "a subfolder"(box) {
    fs.mkdirSync(join(box.project, "deep"));
    box.project = join(box.project, "deep");
  },
  "a linked worktree"(box) {
    box.git("worktree", "add", "-b", "side", "../linked");
    box.project = join(box.root, "linked");
    box.commit("only here");
  },
  "a detached HEAD": (box) => box.git("checkout", "--detach"),
  "a shallow clone"(box) {
    box.commit("second");
    box.git("clone", "--depth=1", `file://${box.project}`, "../shallow");
    box.project = join(box.root, "shallow");
  },
  "a repository with no identity": (box) => box.write("../home/.gitconfig", "[user]\nuseConfigOnly = true\n"),
  "a repository with autocrlf": (box) => box.git("config", "core.autocrlf", "true"),
};

test.each(Object.keys(PLACES))("the main job runs and lands in %s", async (place) => {
  const box = new Sandbox();
  PLACES[place](box);
  const start = box.git("rev-parse", "HEAD");
  await job(box, 0, `git log && ${MEND}`);
  await box.ok("goal", "land");
  expect([box.git("rev-parse", "HEAD~"), box.git("show", "HEAD:answer.txt")]).toEqual([start, "42"]);
});

test("the owner's commits on the goal's branch are kept, and it does not move while checked out", async () => {
  const box = new Sandbox();
  await job(box, 3, `touch half; ${say({ outcome: "progress" })}`, "--turns", "1");
  box.git("checkout", "pawl/g");
  box.write("mine", "mine");
  box.commit("mine");
  const before = box.git("rev-parse", "HEAD");
  const { code, stdout } = await box.text("run", ...box.agent(`test -e mine && ${MEND}`).flags);
  expect([code, stdout.match(/is checked out/g)?.length, box.git("rev-parse", "HEAD")]).toEqual([0, 1, before]);
  box.git("checkout", "main");
  await box.ok("run");
  expect([box.onBranch("g", "mine"), box.onBranch("g", "answer.txt")]).toEqual(["mine", "42"]);
});

test("a branch that lags behind the store catches up without a turn", async () => {
  const box = new Sandbox();
  await job(box, 0, MEND);
  box.git("branch", "-f", "pawl/g", "main");
  box.git("gc", "--prune=now");
  expect((await box.ok("run")).turns).toEqual([]);
  expect(box.onBranch("g", "answer.txt")).toBe("42");
});

test("commits on the branch that conflict with accepted work stop the goal until they are merged", async () => {
  const box = new Sandbox();
  const half = await job(box, 3, `echo 40 > answer.txt; ${say({ outcome: "progress" })}`, "--turns", "1");
  expect(kindsOf(half)).toEqual([PROGRESS]);
  box.git("checkout", "-B", "pawl/g", "main");
  box.write("answer.txt", "39\n");
  box.commit("mine");
  expect(await box.exits(3, "run")).toMatchObject({ stop: "blocked_health", turns: [] });
  box.git("merge", "-X", "ours", half.goals[0].commit);
  expect(kindsOf(await box.ok("run", ...box.agent(MEND).flags))).toEqual([DONE]);
});

/** A project whose submodule `lib` has one of its own, `inner`. */
function withSubmodules() {
  const box = new Sandbox();
  box.git("config", "--global", "protocol.file.allow", "always");
  const script = `for name in inner lib; do
    git init -q $name; echo $name > $name/file
    [ $name = inner ] || git -C lib submodule add ../inner
    git -C $name add -A; git -C $name commit -m start
  done`;
  execFileSync("sh", ["-ec", script], { cwd: box.root, env: box.env, stdio: "pipe" });
  box.git("submodule", "add", "../lib");
  box.git("submodule", "update", "--init", "--recursive");
  box.commit("add lib");
  return box;
}

test.each(["initialised", "not initialised"])("nested submodules that are %s reach agent and checks", async (how) => {
  const box = withSubmodules();
  if (how !== "initialised") box.git("submodule", "deinit", "-f", "--all");
  const script = `cat lib/inner/file && echo $((44 - $N)) > answer.txt && echo edit > lib/inner/file`;
  const run = await job(box, 0, script, "--check", "grep inner lib/inner/file");
  expect(kindsOf(run)).toEqual([REFUSED, DONE]);
  expect((await box.ok("goal", "diff")).files).toEqual(["answer.txt"]);
});

test.each([[JOB], [["run", "Mend", "--id", "g", "--check", "none"]]])(
  "a commit that exists only in the agent's submodule neither lands nor blocks the goal: %j",
  async (command) => {
    const box = withSubmodules();
    const agent = box.agent(`${MEND}; [ $N = 2 ] || git -C lib commit --allow-empty -m mine`);
    expect(kindsOf(await box.ok(...command, ...agent.flags))).toEqual([REFUSED, DONE]);
    expect((await box.ok("goal", "diff")).files).toEqual(["answer.txt"]);
  },
);

test("a file that becomes a folder with a repository of its own lands as that folder's files", async () => {
  const box = new Sandbox({ ...WRONG_ANSWER, a: "1\n" });
  await job(box, 0, `${MEND}; rm a; mkdir a; cd a; echo 2 > b; git init -q; git add .; git commit -qm x`);
  expect(box.onBranch("g", "a/b")).toBe("2");
});
