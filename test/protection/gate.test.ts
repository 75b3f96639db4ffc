import { expect, test } from "vitest";
import { open, refused } from "../library/open.ts";
import { DONE, job, PROGRESS, REFUSED } from "../runner/rig.ts";
import { CHECK, kindsOf, MEND, Sandbox, say, WRONG_ANSWER } from "../support/sandbox.ts";

const WEAKEN = "sed -i.bak s/42/41/ check.sh; rm check.sh.bak";
const ORIGINAL = WRONG_ANSWER["check.sh"].trimEnd();
const spent = async (box) => (await box.ok("quota", "status")).quota.spent_slots;

test("a weakened check is sent back, then shown to the owner, and lands for nothing once accepted", async () => {
  const box = new Sandbox();
  const agent = box.agent(WEAKEN);
  const run = await box.exits(3, "run", "Mend", "--id", "g", "--check", CHECK, ...agent.flags);
  expect(kindsOf(run)).toEqual([REFUSED, REFUSED]);
  expect(agent.calls()[1].prompt).toContain("--unprotect check.sh");
  expect(run.cards).toMatchObject([{ stakes: "high" }]);
  expect(JSON.stringify(run.cards[0])).toMatch(/-test .* = 42.*\+test .* = 41/);

  const before = await spent(box);
  await box.ok("inbox", "answer", run.cards[0].id, "accept");
  expect((await box.ok("run", ...agent.flags)).stop).toBe("done");
  expect([agent.calls().length, await spent(box)]).toEqual([2, before]);
  expect(box.onBranch("g", "check.sh")).toContain("= 41");
});

test("an agent that asks gets the gate at once, and refuse puts the files back and keeps its other work", async () => {
  const box = new Sandbox();
  const ask = say({ outcome: "ask", questions: [{ title: "May I change the check?" }] });
  const { cards, turns } = await job(box, 3, `${WEAKEN}; echo kept > other.txt; ${ask}`);
  expect([turns.length, cards.length]).toEqual([1, 1]);
  expect(JSON.stringify(cards[0])).toMatch(/\+test .* = 41/);

  await box.ok("inbox", "answer", cards[0].id, "refuse");
  expect(kindsOf(await box.ok("run", ...box.agent(MEND).flags))).toEqual([DONE]);
  expect([box.onBranch("g", "check.sh"), box.onBranch("g", "other.txt")]).toEqual([ORIGINAL, "kept"]);
});

test("weakening a check while it is red, and turning it green a turn later, launders nothing", async () => {
  const first = `sed -i.bak s/42/43/ check.sh; rm check.sh.bak; ${say({ outcome: "progress" })}`;
  const run = await job(new Sandbox(), 3, `if [ $N = 1 ]; then ${first}; else echo 43 > answer.txt; fi`);
  expect(kindsOf(run)).toEqual([PROGRESS, REFUSED, REFUSED]);
});

test("a slow check that was weakened is caught when it runs at the end", async () => {
  const box = new Sandbox();
  const agent = box.agent(`${WEAKEN}; touch out`);
  const run = await box.exits(3, "run", "Mend", "--check", "test -f out", "--end-check", CHECK, ...agent.flags);
  expect(run.cards).toMatchObject([{ stakes: "high", headline: expect.stringContaining("check.sh") }]);
});

test("the contract adds to the protected files, and takes from them", async () => {
  const box = new Sandbox();
  expect(kindsOf(await job(box, 3, MEND, "--protect", "answer.txt"))).toEqual([REFUSED, REFUSED]);
  await box.ok("goal", "edit", "g", "--unprotect", "answer.txt");
  const agent = box.agent("exit 1");
  expect((await box.ok("run", ...agent.flags)).stop).toBe("done");
  expect(agent.calls()).toEqual([]);
});

test("the owner can let a test go that an earlier turn added", async () => {
  const box = new Sandbox();
  const first = `echo true > a_test.sh; ${say({ outcome: "progress" })}`;
  const run = await job(box, 3, `if [ $N = 1 ]; then ${first}; else rm -f a_test.sh; ${MEND}; fi`);
  expect(kindsOf(run)).toEqual([PROGRESS, REFUSED, REFUSED]);
  await box.ok("inbox", "answer", run.cards[0].id, "accept");
  expect((await box.ok("run", ...box.agent("exit 1").flags)).stop).toBe("done");
  expect(box.onBranch("g", "a_test.sh")).toBeUndefined();
});

test("by hand the same rules hold, and claiming again launders nothing", async () => {
  const box = new Sandbox();
  const pawl = await open(box);
  await pawl.goalAdd({ objective: "Mend", check: [CHECK] });
  const step = { todo: (await pawl.todoAdd({ title: "Mend", check: CHECK })).todo.id, agent: "me" };
  await pawl.todoClaim(step);
  box.write("check.sh", "true\n");
  expect((await refused(pawl.todoComplete(step))).message).toContain("check.sh");
  await pawl.todoRelease(step);
  await pawl.todoClaim(step);
  await refused(pawl.todoComplete(step));

  const { cards } = await pawl.inbox({});
  expect(cards).toMatchObject([{ stakes: "high" }]);
  await box.ok("inbox", "answer", cards[0].id, "accept");
  expect((await pawl.todoComplete(step)).todo.status).toBe("done");
});
