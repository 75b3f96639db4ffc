import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { expect, test } from "vitest";
import { codeOf, open, skipMinutes } from "../library/open.ts";
import { DONE, held, hold, JOB, ownersState, release, startJson } from "../runner/rig.ts";
import { CHECK, kindsOf, MEND, Sandbox } from "../support/sandbox.ts";

const MONTH = 30 * 24 * 60;
const kindsIn = ({ removed }) => [...new Set(removed.map(({ kind }) => kind))].sort();
const filesOf = (box) =>
  fs
    .readdirSync(box.env.PAWL_HOME, { recursive: true })
    .filter((name) => !/^pawl\.db/.test(name))
    .sort();
const hasCommit = (box, commit) => box.git("cat-file", "--batch-all-objects", "--batch-check").includes(commit);
const mend = (script) => ({ objective: "Mend", id: "g", check: [CHECK], host_command: script });

function prune(box) {
  box.git("reflog", "expire", "--expire=now", "--all");
  box.git("gc", "-q", "--prune=now");
}

test("a finished goal's worktrees go at once, its logs and refused attempts when old, and its work never", async () => {
  const box = new Sandbox();
  const pawl = await open(box);
  const { turns } = await pawl.run(mend(box.agent(`echo $N > n.txt; test $N = 1 || ${MEND}`).flags[1]));
  box.write("../data/scratch/index.999999999.1", "left by a killed process");
  const [owners, refs, files] = [ownersState(box), box.git("for-each-ref"), filesOf(box)];
  expect(await codeOf(pawl.gc({ agent: "me" }))).toBe("owner_only");
  expect(kindsIn(await pawl.gc({ dry_run: true }))).toEqual(["worktrees"]);
  expect((await box.text("gc", "--dry-run")).stdout).toMatch(/^This would free [\d.]+ kB.*\n {2}g +1 worktree pair\n$/);

  skipMinutes(MONTH);
  expect(kindsIn(await pawl.gc({ older_than: "60d", dry_run: true }))).toEqual(["worktrees"]);
  const planned = await pawl.gc({ dry_run: true });
  expect([box.git("for-each-ref"), filesOf(box)]).toEqual([refs, files]);
  expect(await pawl.gc()).toEqual({ ...planned, dry_run: false });
  expect(kindsIn(planned)).toEqual(["log", "ref", "scratch", "worktrees"]);
  expect(filesOf(box).filter((name) => /answer|brief|index/.test(name))).toEqual([]);
  expect((await pawl.gc()).removed).toEqual([]);
  expect(ownersState(box)).toEqual(owners);

  box.git("branch", "-D", "pawl/g");
  prune(box);
  expect((await pawl.goalReceipt()).receipt.diff).toMatchObject({ to: turns[1].commit, files: 2 });
  expect(turns.map(({ commit }) => hasCommit(box, commit))).toEqual([false, true]);
  expect(await pawl.turnShow({ turn: turns[0].id })).toMatchObject({ files: null, turn: { id: turns[0].id } });
  expect((await pawl.goalDiff()).files).toEqual(["answer.txt", "n.txt"]);
  await pawl.goalLand();
  expect(box.read("answer.txt")).toBe("42\n");
});

test("kept edits, a hand claim's baseline and a cancelled goal's accepted work outlast gc and git's own", async () => {
  const box = new Sandbox();
  const pawl = await open(box);
  await pawl.goalAdd({ objective: "Sketch", id: "c" });
  await pawl.todoAdd({ title: "Sketch" });
  await pawl.run({ host_command: "echo a > sketch.txt" });
  await pawl.goalCancel({ goal: "c" });
  box.git("branch", "-D", "pawl/c");
  await pawl.run({ ...mend("echo x >> draft.txt"), turns: 2 });
  await pawl.goalAdd({ objective: "By hand", id: "h", scope: ["notes.txt"] });
  const todo = (await pawl.todoAdd({ title: "Note", goal: "h" })).todo.id;
  box.write("mine.txt", "uncommitted\n");
  await pawl.todoClaim({ todo, agent: "me", lease: "90d" });

  skipMinutes(MONTH);
  expect(kindsIn(await pawl.gc())).toEqual(["log", "ref", "scratch", "worktrees"]);
  prune(box);
  expect((await pawl.goalDiff({ id: "c" })).diff).toContain("+a");
  expect(kindsOf(await pawl.run({ goal: "g", host_command: MEND }))).toEqual([DONE]);
  expect(box.onBranch("g", "draft.txt")).toBe("x\nx");
  box.write("notes.txt", "a note\n");
  expect((await pawl.todoComplete({ todo, agent: "me", evidence: "Noted" })).result_kind).toBe(DONE);
});

test("a living runner's turn is left whole, and so is a killed one's", async () => {
  const box = new Sandbox();
  const pawl = await open(box);
  const agent = box.agent(`if [ $N = 1 ]; then echo x > draft.txt; ${hold(box)}; else ${MEND}; fi`);
  const runner = startJson(box, ...JOB, ...agent.flags);
  await held(box);
  const restoreClock = skipMinutes(MONTH);
  expect((await pawl.gc()).removed).toEqual([]);
  runner.child.kill("SIGKILL");
  await runner.ended;
  expect(kindsIn(await pawl.gc())).toEqual(["scratch"]);
  restoreClock();

  const warnings = (await pawl.doctor()).checks.filter(({ status }) => status === "warning");
  expect(warnings).toContainEqual(expect.objectContaining({ name: "processes" }));
  expect(warnings).toContainEqual(
    expect.objectContaining({ name: "goal g", hint: expect.stringContaining("pawl run --goal g") }),
  );
  await pawl.run();
  release(box);
  expect(box.onBranch("g", "draft.txt")).toBe("x");
  expect(
    (await pawl.doctor()).checks.filter(({ name, status }) => /^(goal|proc)/.test(name) && status !== "ok"),
  ).toEqual([]);
});

test("another store's goal of the same name, and another project's goal, are not touched unasked", async () => {
  const box = new Sandbox();
  const first = await open(box);
  await first.run({ ...mend("echo x >> draft.txt"), turns: 2 });
  box.git("branch", "-m", "pawl/g", "theirs");
  const elsewhere = await open(box, { cwd: new Sandbox().project });
  const [refs, files] = [box.git("for-each-ref", "refs/pawl"), filesOf(box)];
  const restoreClock = skipMinutes(MONTH);
  expect((await elsewhere.gc()).removed).toEqual([]);
  expect(kindsIn(await elsewhere.gc({ all_projects: true, dry_run: true }))).toEqual(["log", "ref", "worktrees"]);
  restoreClock();

  await Promise.all([first.close(), elsewhere.close()]);
  for (const ending of ["", "-wal", "-shm"]) fs.rmSync(join(box.env.PAWL_HOME, `pawl.db${ending}`), { force: true });
  const second = await open(box);
  await second.run(mend(MEND));
  skipMinutes(MONTH);
  expect(kindsIn(await second.gc({ all_projects: true }))).toEqual(["log", "worktrees"]);
  expect(box.git("for-each-ref", "refs/pawl").split("\n")).toEqual(expect.arrayContaining(refs.split("\n")));
  expect(filesOf(box)).toEqual(expect.arrayContaining(files));
});

test("what a killed backup or migration left half written goes, and a whole backup stays", async () => {
  const box = new Sandbox();
  await box.ok("goal", "add", "Tidy");
  const { file } = await box.ok("backup");
  const draft = box.write(join(dirname(file), `.pawl-backup.${spawnSync("true").pid}.x.tmp`), "half");
  expect((await box.ok("gc")).removed).toEqual([]);
  box.skipMinutes(MONTH);
  expect((await box.ok("gc")).removed).toMatchObject([{ kind: "scratch", name: draft }]);
  expect(fs.readdirSync(dirname(file))).toEqual([basename(file)]);
});
