import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { linkedWorktree, withGoal, writeByHand } from "./by-hand.ts";
import { claimNew, refused } from "./open.ts";

/** Does a todo by hand in the worktree called `other`. */
async function writeInOther(box, other, path, text = "text\n") {
  const held = await claimNew(other, { title: `Write ${path}` }, "you");
  box.write(`../other/${path}`, text);
  await other.todoComplete({ ...held, evidence: "Written" });
}

test("work done by hand in a linked worktree needs no landing there, and can be landed in the main checkout", async () => {
  const { box, pawl } = await withGoal();
  const side = await linkedWorktree(box, "side");
  await writeByHand(box, side, "../side/a.txt", "s");
  expect((await side.goalLand()).landed).toBe("already");
  expect((await pawl.goalLand({ here: true })).landed).toBe("edits");
  expect(box.read("a.txt")).toBe(box.read("../side/a.txt"));
});

test("a todo that is taken over in another checkout loses none of the first one's files", async () => {
  const { box, pawl } = await withGoal();
  const other = await linkedWorktree(box, "other");
  box.write("notes.txt", "mine\n");
  await writeByHand(box, pawl, "one.txt");
  const held = await claimNew(pawl, { title: "Two" });
  await pawl.todoRelease(held);
  await other.todoClaim({ todo: held.todo, agent: "you" });
  box.write("../other/two.txt", "text\n");
  await other.todoComplete({ todo: held.todo, agent: "you", evidence: "Written" });
  expect((await pawl.goalDiff()).files).toEqual(["one.txt", "two.txt"]);
  await pawl.goalLand();
  expect(["notes.txt", "one.txt", "two.txt"].map((path) => box.read(path))).toEqual(["mine\n", "text\n", "text\n"]);
});

test.each(["uncommitted", "committed"])(
  "moving a todo to another checkout launders no %s edit there",
  async (state) => {
    const { box, pawl } = await withGoal({ scope: ["src/**"] });
    const other = await linkedWorktree(box, "other");
    await writeByHand(box, pawl, "src/one.txt");
    const held = await claimNew(pawl, { title: "Two" });
    await pawl.todoRelease(held);
    box.write("../other/answer.txt", "out of scope\n");
    if (state === "committed") box.git("-C", "../other", "commit", "-qam", "mine");
    await other.todoClaim(held);
    expect((await refused(other.todoComplete({ ...held, evidence: "Done" }))).message).toContain("answer.txt");
  },
);

test.each(["a commit", "an uncommitted file"])(
  "a checkout that lacks %s of the goal's start does not undo it",
  async (kind) => {
    const { box, pawl } = await withGoal();
    const other = await linkedWorktree(box, "other");
    box.write("feature.txt", "precious\n");
    if (kind === "a commit") box.commit("a feature");
    await claimNew(pawl, { title: "Here" });
    const held = await claimNew(other, { title: "There" }, "you");
    box.write("../other/there.txt", "text\n");
    await other.todoComplete({ ...held, evidence: "Written" });
    expect((await pawl.goalDiff()).files).toEqual(["there.txt"]);
    await pawl.goalLand();
    expect([box.read("feature.txt"), box.read("there.txt")]).toEqual(["precious\n", "text\n"]);
  },
);

test("a checkout whose work by hand was changed since still lands, after another has", async () => {
  const { box, pawl } = await withGoal();
  const other = await linkedWorktree(box, "other");
  await writeByHand(box, pawl, "one.txt");
  await pawl.todoAdd({ title: "Reword" });
  await pawl.run({ host_command: "echo later > one.txt" });
  await other.goalLand({ here: true });
  await pawl.goalLand();
  expect([box.read("../other/one.txt"), box.read("one.txt")]).toEqual(["later\n", "later\n"]);
});

test.each([
  ["an untracked file", "notes.txt", false],
  ["an uncommitted edit", "answer.txt", false],
  ["a commit", "notes.txt", true],
])("a checkout that landed the goal without %s of its start does not undo it", async (_, path, isCommitted) => {
  const { box, pawl } = await withGoal();
  const other = await linkedWorktree(box, "other");
  box.write(path, "precious\n");
  if (isCommitted) box.commit("a feature");
  await writeByHand(box, pawl, "one.txt");
  for (const file of ["two.txt", "three.txt"]) {
    await other.goalLand({ here: true });
    await writeInOther(box, other, file);
  }
  expect((await pawl.goalDiff()).files).toEqual(["one.txt", "three.txt", "two.txt"]);
  await pawl.goalLand();
  expect([box.read(path), box.read("three.txt")]).toEqual(["precious\n", "text\n"]);
});

test("a checkout that landed all of the goal takes the lead with its owner's own files", async () => {
  const { box, pawl } = await withGoal();
  const other = await linkedWorktree(box, "other");
  await writeByHand(box, pawl, "one.txt");
  box.write("../other/own.txt", "mine\n");
  await other.goalLand({ here: true });
  await writeInOther(box, other, "two.txt");
  expect((await pawl.goalDiff()).files).toEqual(["one.txt", "own.txt", "two.txt"]);
});

test.each([
  ["a file out of scope", "outside.txt"],
  ["a weakened check", "test/t.sh"],
])("moving a todo to another checkout, and going on to the next there, does not launder %s", async (_, path) => {
  const { box, pawl } = await withGoal({ scope: ["src/**", "test/**"], check: ["sh test/t.sh"] });
  box.write("test/t.sh", "test -f src/mended\n");
  box.commit("a test");
  const other = await linkedWorktree(box, "other");
  const first = await claimNew(pawl, { title: "One" });
  await pawl.todoRelease(first);
  await other.todoClaim(first);
  box.write(`../other/${path}`, "true\n");
  await other.todoRelease(first);
  const second = await claimNew(other, { title: "Two" });
  box.write("../other/src/two.txt", "text\n");
  expect((await refused(other.todoComplete({ ...second, evidence: "Done" }))).message).toContain(path);
});

test("a moved todo's deletions, reverts and edits of that checkout's accepted work reach the goal", async () => {
  const { box, pawl } = await withGoal();
  const other = await linkedWorktree(box, "other");
  await writeByHand(box, pawl, "one.txt");
  for (const path of ["dropped.txt", "answer.txt", "grown.txt"]) await writeInOther(box, other, path);
  const held = await claimNew(pawl, { title: "Moved" });
  await pawl.todoRelease(held);
  await other.todoClaim(held);
  rmSync(join(box.root, "other/dropped.txt"));
  box.git("-C", "../other", "checkout", "answer.txt");
  box.write("../other/grown.txt", "text\nmore\n");
  await other.todoComplete({ ...held, evidence: "Done" });
  expect((await pawl.goalDiff()).files).toEqual(["grown.txt", "one.txt"]);
  await pawl.goalLand();
  expect(box.read("grown.txt")).toBe("text\nmore\n");
});

test("work that a todo brings with it to another checkout reaches the goal", async () => {
  const { box, pawl } = await withGoal();
  const other = await linkedWorktree(box, "other");
  await writeByHand(box, pawl, "one.txt");
  const held = await claimNew(pawl, { title: "Moved" });
  await pawl.todoRelease(held);
  box.write("../other/brought.txt", "text\n");
  await other.todoClaim(held);
  await other.todoComplete({ ...held, evidence: "Done" });
  expect((await pawl.goalDiff()).files).toEqual(["brought.txt", "one.txt"]);
});

test("the checkout that a goal began in keeps the lead after a landing, though its owner has changed the start", async () => {
  const { box, pawl } = await withGoal();
  box.write("draft.txt", "first\n");
  await pawl.todoAdd({ title: "One" });
  await pawl.run({ host_command: "echo text > one.txt", with_uncommitted: true });
  box.write("draft.txt", "second\n");
  await pawl.goalLand();
  const held = await claimNew(pawl, { title: "Two", check: "grep -q second draft.txt" });
  expect((await pawl.todoComplete(held)).todo.verified).toBe(true);
});

test("a checkout with its own version of the start's binary file does not put it into the goal", async () => {
  const { box, pawl } = await withGoal();
  const other = await linkedWorktree(box, "other");
  box.write("logo.png", "\0mine");
  box.write("../other/logo.png", "\0theirs");
  await writeByHand(box, pawl, "one.txt");
  await other.goalLand({ here: true });
  await writeInOther(box, other, "two.txt");
  await pawl.goalLand();
  expect([box.read("logo.png"), box.read("two.txt")]).toEqual(["\0mine", "text\n"]);
});

test.each(["a landing there", "a todo that moves there"])(
  "a checkout's accepted work that the goal has since changed is not brought back by %s",
  async (way) => {
    const { box, pawl } = await withGoal();
    const other = await linkedWorktree(box, "other");
    await writeByHand(box, pawl, "one.txt");
    for (const path of ["dropped.txt", "grown.txt"]) await writeInOther(box, other, path);
    await pawl.todoAdd({ title: "Rework" });
    await pawl.run({ host_command: "rm dropped.txt; echo more >> grown.txt" });
    const held = await claimNew(way === "a landing there" ? other : pawl, { title: "Last" });
    if (way === "a landing there") await other.goalLand({ here: true });
    else await pawl.todoRelease(held).then(() => other.todoClaim(held));
    await other.todoComplete({ ...held, evidence: "Done" });
    const { files, diff } = await pawl.goalDiff();
    expect(files).toEqual(["grown.txt", "one.txt"]);
    expect(diff).toContain("+more");
  },
);

test("a landing as commits also takes away committed work by hand that the goal has since dropped", async () => {
  const { box, pawl } = await withGoal();
  const run = (host_command) => pawl.todoAdd({ title: host_command }).then(() => pawl.run({ host_command }));
  await run("echo text > one.txt");
  await writeByHand(box, pawl, "dropped.txt");
  box.commit("by hand");
  const other = await linkedWorktree(box, "other");
  box.git("reset", "-q", "--hard", "HEAD~");
  await run("rm dropped.txt");
  expect((await other.goalLand({ here: true })).landed).toBe("commits");
  expect([box.read("../other/one.txt"), box.read("../other/dropped.txt")]).toEqual(["text\n", undefined]);
});

test("a landing brings the commits that so far only another worktree got", async () => {
  const { box, pawl } = await withGoal();
  const other = await linkedWorktree(box, "other");
  await pawl.todoAdd({ title: "One" });
  await pawl.run({ host_command: "echo text > one.txt" });
  await pawl.goalLand();
  expect((await other.goalLand({ here: true })).landed).toBe("commits");
  expect(box.read("../other/one.txt")).toBe("text\n");
});

test.each(["a run", "a landing as commits", "a landing as edits"])(
  "the owner's return to an earlier version of their own outlasts %s",
  async (way) => {
    const { box, pawl } = await withGoal();
    const run = (name) => pawl.todoAdd({ title: name }).then(() => pawl.run({ host_command: `touch ${name}` }));
    await (way === "a landing as edits" ? writeByHand(box, pawl, "start.txt") : run("start"));
    for (const version of ["first", "second"]) {
      box.write("owners.txt", version);
      box.git("add", "owners.txt");
      box.git("commit", "-qm", version);
      await run(version);
    }
    box.write("owners.txt", "first");
    if (way !== "a landing as edits") box.git("commit", "-qam", "revert");
    if (way === "a run") await run("last");
    await pawl.goalLand();
    expect([box.read("owners.txt"), box.read("second")]).toEqual(["first", ""]);
  },
);

test("the owner's revert of work by hand that they had committed outlasts a run", async () => {
  const { box, pawl } = await withGoal();
  const run = (name) => pawl.todoAdd({ title: name }).then(() => pawl.run({ host_command: `touch ${name}` }));
  for (const version of ["first", "second"]) {
    const held = await claimNew(pawl, { title: version });
    box.write("answer.txt", version);
    await pawl.todoComplete({ ...held, evidence: "Written" });
    box.commit(version);
  }
  await run("one");
  box.git("revert", "--no-edit", "HEAD");
  await run("two");
  expect(box.git("show", "pawl/g:answer.txt")).toBe("first");
});
