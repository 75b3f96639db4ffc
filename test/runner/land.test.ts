import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { MEND, Sandbox, say, WRONG_ANSWER } from "../support/sandbox.ts";
import { held, hold, JOB, job, ownersState, release, startJson } from "./rig.ts";

async function doneGoal() {
  const box = new Sandbox({ ...WRONG_ANSWER, other: "old\n" });
  await job(box, 0, `${MEND}; echo new > new`);
  return box;
}

test("landing merges a base that moved, keeps unrelated work, frees the worktrees, and happens once", async () => {
  const box = await doneGoal();
  box.write("later", "");
  box.commit("later");
  box.write("staged", "");
  box.git("add", "staged");
  box.write("other", "edited\n");
  box.write("untracked", "");
  const status = box.git("status", "--porcelain");
  expect(await box.ok("goal", "land")).toMatchObject({ landed: "commits", checks: 1 });
  expect([box.read("answer.txt"), box.read("later"), box.git("status", "--porcelain")]).toEqual(["42\n", "", status]);
  expect(fs.readdirSync(join(box.root, "data"), { recursive: true }).join()).not.toContain("answer.txt");
  expect((await box.ok("goal", "land")).landed).toBe("already");
  expect((await box.ok("goal", "diff")).files).toEqual(["answer.txt", "new"]);

  await box.ok("todo", "add", "One more");
  await box.ok("run", ...box.agent("touch more").flags);
  await box.ok("goal", "land");
  expect(box.read("more")).toBe("");
});

const commitOf = (path, content) => (box) => {
  box.write(path, content);
  box.commit("mine");
};

test.each([
  ["a conflict", "land_conflict", commitOf("answer.txt", "43\n")],
  ["a merged result that fails", "land_check_failed", commitOf("check.sh", "false")],
  ["an edit in the way", "land_blocked", (box) => box.write("answer.txt", "43\n")],
  ["an untracked file in the way", "land_blocked", (box) => box.write("new", "mine")],
  [
    "an ignored file in the way",
    "land_blocked",
    (box) => [box.write("new", "mine"), box.write(".git/info/exclude", "new")],
  ],
  ["another branch", "wrong_branch", (box) => box.git("checkout", "-b", "side")],
])("landing refuses %s and changes nothing", async (_what, code, arrange) => {
  const box = await doneGoal();
  arrange(box);
  const before = ownersState(box);
  expect((await box.exits(1, "goal", "land")).error.code).toBe(code);
  expect(ownersState(box)).toEqual(before);
  expect(box.read("new")).not.toBe("new\n");
});

test("landing refuses when the owner switches branch while it verifies", async () => {
  const box = await doneGoal();
  commitOf("check.sh", hold(box))(box);
  const landing = startJson(box, "goal", "land");
  await held(box);
  box.git("checkout", "-b", "side");
  release(box);
  expect((await landing.answer()).error?.code).toBe("land_blocked");
  expect(box.read("answer.txt")).toBe("41\n");
});

test("an unfinished goal lands only with --partial", async () => {
  const box = new Sandbox();
  await job(box, 3, `touch half; ${say({ outcome: "progress" })}`, "--turns", "1");
  expect((await box.exits(1, "goal", "land")).error.code).toBe("not_done");
  await box.ok("goal", "land", "--partial");
  expect(box.read("half")).toBe("");
});

test("a run warns of uncommitted work and leaves it out", async () => {
  const box = new Sandbox();
  box.write("draft", "");
  const { code, stdout } = await box.text(...JOB, ...box.agent(`test ! -e draft && ${MEND}`).flags);
  expect([code, stdout]).toEqual([0, expect.stringContaining("--with-uncommitted")]);
});

test("a goal that began from uncommitted work lands only its own diff, as edits", async () => {
  const box = new Sandbox({ ...WRONG_ANSWER, file: "" });
  box.write("draft", "42\n");
  box.write("answer.txt", "40\n");
  await job(box, 0, "cp draft answer.txt; rm file; mkdir file; touch file/in", "--with-uncommitted");
  expect((await box.ok("goal", "diff")).files).toEqual(["answer.txt", "file", "file/in"]);
  box.write("answer.txt", "39\n");
  expect((await box.exits(1, "goal", "land")).error.code).toBe("land_conflict");

  box.write("answer.txt", "40\n");
  box.write("draft", "since edited\n");
  const { index, refs } = ownersState(box);
  expect((await box.ok("goal", "land")).landed).toBe("edits");
  expect(["answer.txt", "draft", "file/in"].map((path) => box.read(path))).toEqual(["42\n", "since edited\n", ""]);
  expect(ownersState(box)).toMatchObject({ index, refs });
  expect((await box.ok("goal", "land")).landed).toBe("already");
});

test("landing does not bring back a commit that the owner has dropped since", async () => {
  const box = new Sandbox();
  commitOf("secret", "")(box);
  await job(box, 0, MEND);
  box.git("reset", "--hard", "HEAD~1");
  await box.ok("goal", "land");
  expect([box.read("answer.txt"), box.git("log", "--format=%h", "--", "secret")]).toEqual(["42\n", ""]);
});

test("--partial does not land work that broke a slow check", async () => {
  const box = new Sandbox();
  await job(box, 3, `${MEND}; touch harm`, "--end-check", "test ! -e harm", "--turns", "1");
  expect((await box.exits(1, "goal", "land", "--partial")).error.code).toBe("land_check_failed");
});

test("the same command on a goal that is done and not landed pays for nothing", async () => {
  const box = await doneGoal();
  expect(await job(box, 0, MEND)).toMatchObject({ turns: [], goals: [{ id: "g", next: "pawl goal land g" }] });
});

test("a question that holds a done goal keeps it from landing until it is answered", async () => {
  const box = await doneGoal();
  const { gate } = await box.ok("ask", "Is this safe?");
  expect((await box.exits(1, "goal", "land")).error.code).toBe("not_done");
  expect((await box.ok("inbox", "answer", gate.id, "approve")).goal.status).toBe("done");
});

test("refresh-state sees that the owner's commit on the goal's branch broke its proof", async () => {
  const box = await doneGoal();
  box.git("checkout", "pawl/g");
  commitOf("answer.txt", "0\n")(box);
  expect((await box.ok("refresh-state")).goal).toMatchObject({ status: "active", criteria: [{ proof: "failing" }] });
});
