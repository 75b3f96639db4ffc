import { expect, test } from "vitest";
import { CHECK, kindsOf, MEND, Sandbox, say, WRONG_ANSWER } from "../support/sandbox.ts";
import { DONE, job } from "./rig.ts";

const FILES = { ...WRONG_ANSWER, "notes.txt": "old\n", "lint.txt": "clean\n" };

/** A goal with one accepted turn, which changed notes.txt, and then a commit of the owner's on main. */
async function afterOwnersCommit(files, ...flags) {
  const box = new Sandbox(FILES);
  await job(box, 3, `echo goal > notes.txt; ${say({ outcome: "progress" })}`, "--turns", "1", ...flags);
  for (const [path, content] of Object.entries(files)) box.write(path, content);
  box.commit("the owner's");
  return box;
}

test("new commits are merged in before the next turn, outside the scope too, and their tests are the approved ones", async () => {
  const box = await afterOwnersCommit({ "check.sh": "grep -qx 43 answer.txt\n" }, "--scope", "*.txt");
  expect(kindsOf(await box.ok("run", ...box.agent("grep -q 43 check.sh && echo 43 > answer.txt").flags))).toEqual([
    DONE,
  ]);
  expect((await box.ok("goal", "diff")).files).toEqual(["answer.txt", "notes.txt"]);
  await box.ok("goal", "land");
  expect(box.git("rev-parse", "main")).toBe(box.git("rev-parse", "pawl/g"));
});

test.each([
  ["resolves it", "echo both > notes.txt"],
  ["resets its worktree first", "git checkout -q HEAD -- .; git clean -qfd; echo both > notes.txt"],
])(
  "a conflict becomes the next todo, and the owner's other changes survive an agent that %s",
  async (_how, resolve) => {
    const theirs = { "notes.txt": "owner\n", "new.md": "theirs\n", "check.sh": "grep -qx 42 answer.txt\n" };
    const box = await afterOwnersCommit(theirs, "--scope", "answer.txt", "--scope", "notes.txt");
    const run = await box.ok(
      "run",
      ...box.agent(`if grep -q '^<<<<' notes.txt; then ${resolve}; else ${MEND}; fi`).flags,
    );
    expect([kindsOf(run), run.turns[0].title]).toEqual([[DONE, DONE], "Merge main: resolve the conflict in notes.txt"]);
    await box.ok("goal", "land");
    expect([box.read("notes.txt"), box.read("new.md"), box.read("check.sh")]).toEqual([
      "both\n",
      "theirs\n",
      theirs["check.sh"],
    ]);
  },
);

test("a conflict that is dropped is not raised again, and one that the owner resolves takes its todo away", async () => {
  const box = await afterOwnersCommit({ "notes.txt": "owner\n" });
  const agent = box.agent(say({ outcome: "wait" }));
  const merges = async () => (await box.ok("todo", "list")).todos.filter(({ title }) => title.startsWith("Merge"));
  await box.exits(3, "run", "--turns", "1", ...agent.flags);
  await box.ok("todo", "cancel", (await merges())[0].id);
  await box.exits(3, "run");
  expect(await merges()).toHaveLength(1);

  box.write("notes.txt", "owner again\n");
  box.commit("more");
  box.skipMinutes(16);
  await box.exits(3, "run", "--turns", "1");
  box.write("notes.txt", "goal\n");
  box.commit("as the goal has it");
  await box.ok("run", ...box.agent(MEND).flags);
  expect((await merges()).map(({ status }) => status)).toEqual(["cancelled", "cancelled"]);
});

test("a regression that the base brings is a todo, and neither a failed attempt nor a fault", async () => {
  const box = await afterOwnersCommit({ "lint.txt": "dirty\n" }, "--check", "grep -q clean lint.txt");
  const run = await box.ok("run", ...box.agent(`if [ $N = 1 ]; then echo clean > lint.txt; else ${MEND}; fi`).flags);
  expect([kindsOf(run), run.turns[0].title]).toEqual([
    [DONE, DONE],
    expect.stringContaining("after the merge of main"),
  ]);
});

test("a commit that the owner drops from the base leaves the goal too, and does not come back with the landing", async () => {
  const box = await afterOwnersCommit({ "oops.txt": "x\n" });
  await box.exits(3, "run", "--turns", "1", ...box.agent(`echo > more; ${say({ outcome: "progress" })}`).flags);
  const dropped = box.git("rev-parse", "main");
  box.git("reset", "-q", "--hard", "main~");
  await box.ok("run", ...box.agent(MEND).flags);
  expect(box.onBranch("g", "oops.txt")).toBe(undefined);
  await box.ok("goal", "land");
  expect([box.read("oops.txt"), box.read("notes.txt")]).toEqual([undefined, "goal\n"]);
  expect(box.git("rev-list", "main")).not.toContain(dropped);
});

test("a goal that began from uncommitted work follows the owner's later version of it", async () => {
  const box = new Sandbox(FILES);
  box.write("notes.txt", "draft\n");
  await job(box, 3, `echo > more; ${say({ outcome: "progress" })}`, "--turns", "1", "--with-uncommitted");
  box.write("notes.txt", "final\n");
  box.commit("finished");
  expect(kindsOf(await box.ok("run", ...box.agent(MEND).flags))).toEqual([DONE]);
  expect((await box.ok("goal", "diff")).files).toEqual(["answer.txt", "more"]);
  await box.ok("goal", "land");
  expect([box.read("notes.txt"), box.read("answer.txt")]).toEqual(["final\n", "42\n"]);
});

test("running a done goal that can no longer land has the conflict resolved", async () => {
  const box = new Sandbox(FILES);
  await box.ok("run", "Mend", "--id", "g", "--check", CHECK, ...box.agent(MEND).flags);
  box.write("answer.txt", "40\n");
  box.commit("the owner's");
  expect((await box.exits(1, "goal", "land")).error.hint).toContain("pawl run --goal g");
  expect(kindsOf(await box.ok("run", "--goal", "g"))).toEqual([DONE]);
  await box.ok("goal", "land");
});

const LONG = (first, last) => `${first}\n1\n2\n3\n4\n5\n${last}\n`;

test("an agent that resets the merge loses none of the owner's other lines, and brings back no deleted file", async () => {
  const box = new Sandbox({ ...FILES, "notes.txt": LONG("old", "bug"), "gone.txt": "old\n" });
  const edit = `sed -i.bak s/old/goal/ notes.txt gone.txt; rm *.bak; ${say({ outcome: "progress" })}`;
  await job(box, 3, edit, "--turns", "1");
  box.write("notes.txt", LONG("owner", "fixed"));
  box.git("rm", "-q", "gone.txt");
  box.commit("the owner's");
  await box.ok("run", ...box.agent(`if [ $N = 1 ]; then git reset -q --hard; else ${MEND}; fi`).flags);
  await box.ok("goal", "land");
  expect([box.read("notes.txt"), box.read("gone.txt")]).toEqual([LONG("goal", "fixed"), undefined]);
});

test("a merge turn answers for what it breaks beyond the conflict", async () => {
  const box = await afterOwnersCommit({ "notes.txt": "owner\n" }, "--check", "grep -q clean lint.txt");
  const run = await box.exits(
    3,
    "run",
    "--turns",
    "1",
    ...box.agent("echo both > notes.txt; echo dirty > lint.txt").flags,
  );
  expect(run.turns[0].reason).toContain("It breaks C2");
});

test("a conflict whose commit leaves the base takes its todo along", async () => {
  const box = await afterOwnersCommit({ "notes.txt": "owner\n" });
  await box.exits(3, "run", "--turns", "1", ...box.agent(say({ outcome: "wait" })).flags);
  box.git("reset", "-q", "--hard", "main~");
  expect(kindsOf(await box.ok("run", ...box.agent(MEND).flags))).toEqual([DONE]);
});

test("a commit that breaks setup gets a turn to mend it", async () => {
  const box = await afterOwnersCommit({ "lint.txt": "dirty\n" }, "--setup", "grep -q clean lint.txt");
  const { turns } = await box.ok(
    "run",
    ...box.agent(`if [ $N = 1 ]; then echo clean > lint.txt; else ${MEND}; fi`).flags,
  );
  expect(turns.map(({ role }) => role)).toEqual(["repair", "work"]);
});

test("mending the base's regression does not spare a goal its sign-off", async () => {
  const box = new Sandbox(FILES);
  const agent = box.agent(`echo clean > lint.txt; echo > $N; [ $N -gt 1 ] || ${say({ outcome: "progress" })}`);
  await box.exits(3, "run", "Tidy", "--check", "grep -q clean lint.txt", "--turns", "1", ...agent.flags);
  box.write("lint.txt", "dirty\n");
  box.commit("the owner's");
  expect((await box.exits(3, "run")).cards).toMatchObject([{ cause: "sign_off" }]);
});

test("a done goal that the owner merged with git is left alone, whatever comes after", async () => {
  const box = new Sandbox(FILES);
  await job(box, 0, MEND);
  box.git("merge", "-q", "pawl/g");
  box.write("answer.txt", "40\n");
  box.commit("the owner's");
  expect((await box.ok("run", "--goal", "g")).turns).toEqual([]);
});

test("a resolution that breaks what the goal had proven is refused, and a revert of one file is the agent's own", async () => {
  const box = await afterOwnersCommit(
    { "notes.txt": "owner\n", "lint.txt": "new\n", "new.md": "x\n" },
    "--check",
    "grep -q o notes.txt",
  );
  const agent = box.agent(
    `case $N in 1) echo junk > notes.txt;; 2) echo both > notes.txt; rm new.md;; *) ${MEND};; esac`,
  );
  expect(kindsOf(await box.ok("run", ...agent.flags))).toEqual(["validation_failed", DONE, DONE]);
  expect([box.onBranch("g", "new.md"), box.onBranch("g", "lint.txt")]).toEqual([undefined, "new"]);
});

test.each([
  ["that the owner deleted", "goal\n", (box) => box.git("rm", "-q", "notes.txt")],
  ["with a line like a marker", "Install\n=======\nmore\n", (box) => box.write("notes.txt", "owner\n")],
])("an agent may keep the goal's version of a file %s", async (_what, text, change) => {
  const box = new Sandbox(FILES);
  const write = `printf '${text}' > notes.txt`;
  await job(box, 3, `${write}; ${say({ outcome: "progress" })}`, "--turns", "1");
  change(box);
  box.commit("the owner's");
  await box.ok("run", ...box.agent(`if [ $N = 1 ]; then ${write}; else ${MEND}; fi`).flags);
  expect(box.git("show", "pawl/g~:notes.txt")).toBe(text.trimEnd());
});
