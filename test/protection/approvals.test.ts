import { expect, test } from "vitest";
import { DONE, REFUSED } from "../runner/rig.ts";
import { kindsOf, Sandbox, say } from "../support/sandbox.ts";

const testOf = (answer, more = "true") => `set -e\ngrep -qx ${answer} answer.txt\n:\n:\n:\n:\n${more}\n`;
const FILES = { "answer.txt": "41\n", "other.txt": "good\n", "test/a.sh": testOf(41) };
const CHANGE = "echo 42 > answer.txt; sed -i.bak s/41/42/ test/a.sh; rm test/*.bak";

async function answer(box, value) {
  await box.ok("inbox", "answer", (await box.ok("inbox")).cards[0].id, value);
}

/** A goal whose one todo changes the answer with its test, and waits at the gate for that. */
async function atTheGate() {
  const box = new Sandbox(FILES);
  await box.ok("goal", "add", "Change it", "--id", "g", "--check", "sh test/a.sh");
  await box.ok("todo", "add", "To 42", "--check", "grep -qx 42 answer.txt");
  await box.exits(3, "run", ...box.agent(CHANGE).flags);
  return box;
}

test("work that is verified between the answer and the landing is held to the old tests", async () => {
  const box = await atTheGate();
  await answer(box, "accept");
  await box.ok("todo", "add", "First", "--priority", "0");
  expect(kindsOf(await box.ok("run", ...box.agent("echo > x.txt").flags))).toEqual([DONE, DONE]);
});

test("a late accept keeps what the owner has added to that test since", async () => {
  const box = await atTheGate();
  box.write("test/a.sh", testOf(41, "grep -q good other.txt"));
  box.commit("one more assertion");
  await box.ok("todo", "add", "Meanwhile");
  await box.exits(3, "run", ...box.agent("echo > x.txt").flags);
  await answer(box, "accept");
  await box.ok("run");
  await box.ok("todo", "add", "Later");
  const cheat = box.agent("echo bad > other.txt; sed -i.bak /good/d test/a.sh; rm test/*.bak");
  expect(kindsOf(await box.exits(3, "run", "--turns", "1", ...cheat.flags))).toEqual([REFUSED]);
});

test("a conflict in a test is settled by one accept", async () => {
  const box = await atTheGate();
  await answer(box, "accept");
  await box.ok("run");
  box.write("test/a.sh", testOf("-F 41"));
  box.commit("the same line");
  await box.exits(3, "run", "--goal", "g", ...box.agent(`printf '${testOf("-F 42")}' > test/a.sh`).flags);
  await answer(box, "accept");
  expect((await box.ok("run")).turns).toMatchObject([{ result_kind: DONE, slots: 0 }]);
});

test("a NUL in a test does not hide its diff", async () => {
  const box = new Sandbox(FILES);
  const run = await box.exits(
    3,
    "run",
    "Change it",
    "--check",
    "sh test/a.sh",
    ...box.agent("echo 42 > answer.txt; printf 'exit 0\\n#\\0' > test/a.sh").flags,
  );
  expect(run.cards[0].must_know).toContain("+exit 0");
});

test("landing part of the work neither lands nor approves a weakened slow check", async () => {
  for (const [before, landing] of [
    ["41", 1],
    ["40", 0],
  ]) {
    const box = new Sandbox({ ...FILES, "answer.txt": `${before}\n` });
    const agent = box.agent(
      `echo 0 > answer.txt; echo true > test/a.sh; echo > $N; [ $N -gt 1 ] || ${say({ outcome: "progress" })}`,
    );
    await box.exits(3, "run", "Slow", "--end-check", "sh test/a.sh", "--turns", "1", ...agent.flags);
    await box.exits(landing, "goal", "land", "--partial");
    expect((await box.exits(3, "run")).cards).toMatchObject([{ cause: "test_change" }]);
  }
});

test("by hand, a retry does not approve what was just refused", async () => {
  const box = new Sandbox(FILES);
  await box.ok("goal", "add", "Change it", "--check", "sh test/a.sh");
  const { id } = (await box.ok("todo", "add", "To 42")).todo;
  const complete = () => box.exits(1, "todo", "complete", id, "--agent", "ann", "--evidence", "Done");
  await box.ok("todo", "claim", "--agent", "ann");
  box.write("answer.txt", "42\n");
  box.write("test/a.sh", "true\n");
  await complete();
  await box.ok("todo", "release", id);
  await box.ok("todo", "retry", id);
  await box.ok("todo", "claim", "--agent", "ann");
  expect((await complete()).error.message).toContain("passes only with its change");
});

test("by hand, tests that the owner commits after merging the goal with git are the approved ones", async () => {
  const box = new Sandbox(FILES);
  await box.exits(3, "run", "Add", "--id", "g", "--check", "sh test/a.sh", ...box.agent("echo > x.txt").flags);
  box.git("merge", "-q", "pawl/g");
  box.write("answer.txt", "42\n");
  box.write("test/a.sh", testOf(42));
  box.commit("the owner's");
  const { id } = (await box.ok("todo", "add", "More")).todo;
  await box.ok("todo", "claim", "--agent", "ann");
  box.write("y.txt", "");
  await box.ok("todo", "complete", id, "--agent", "ann", "--evidence", "Done");
});

test("the receipt names a test that was changed without the owner", async () => {
  const box = new Sandbox({ ...FILES, "test/a.sh": testOf(42) });
  await box.ok(
    "run",
    "Mend",
    "--check",
    "sh test/a.sh",
    ...box.agent("echo 42 > answer.txt; echo true > test/a.sh").flags,
  );
  expect((await box.ok("goal", "receipt")).markdown).toMatch(/not asked: test\/a\.sh/);
});
