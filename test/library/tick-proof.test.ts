import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CHECK, MEND, Sandbox } from "../support/sandbox.ts";
import { linkedWorktree, withGoal, writeByHand } from "./by-hand.ts";
import { claimNew, open, refused } from "./open.ts";

test("a false done keeps the lease, and a true one finishes the goal without touching index, stash or HEAD", async () => {
  const { box, pawl } = await withGoal({ check: [CHECK] });
  box.write("answer.txt", "0\n");
  box.git("stash", "-q");
  box.write("staged.txt", "mine\n");
  box.git("add", "staged.txt");
  const owners = () => [box.git("ls-files", "-s"), box.git("stash", "list"), box.git("branch", "-v")];
  const before = owners();
  const held = await claimNew(pawl, { title: "Mend", check: CHECK });
  expect((await refused(pawl.todoComplete(held))).fields).toEqual({
    result_kind: "validation_failed",
    output: "the answer is 41\n",
  });
  box.write("answer.txt", "42\n");
  expect((await pawl.todoComplete(held)).todo.verified).toBe(true);
  expect((await pawl.goalShow()).goal).toMatchObject({
    status: "done",
    unlanded: false,
    criteria: [{ proof: "fresh" }],
  });
  expect(owners()).toEqual(before);
});

test("a file out of scope is refused, and neither committing it nor claiming again launders it", async () => {
  const { box, pawl } = await withGoal({ scope: ["src/**"] });
  const held = await claimNew(pawl, { title: "Write" });
  const complete = () => pawl.todoComplete({ ...held, evidence: "Written" });
  box.write("src/a.txt", "in\n");
  box.write("范围 外.txt", "out\n");
  expect((await refused(complete())).message).toContain("范围 外.txt");
  box.commit("hide it");
  await pawl.todoRelease(held);
  await pawl.todoClaim(held);
  expect((await refused(complete())).message).toContain("范围 外.txt");
  rmSync(join(box.project, "范围 外.txt"));
  expect((await complete()).result_kind).toBe("validated_completion");
});

test("a check does not see the checkout's ignored files", async () => {
  const { box, pawl } = await withGoal();
  const held = await claimNew(pawl, { title: "Build", check: "test -f built" });
  box.write(".gitignore", "built\n");
  box.write("built", "");
  expect((await refused(pawl.todoComplete(held))).code).toBe("validation_failed");
});

test("the ratchet holds by hand, also for a break made before the claim", async () => {
  const { box, pawl } = await withGoal({ check: [CHECK, "test -f later.txt"] });
  const first = await claimNew(pawl, { title: "Mend", check: CHECK });
  box.write("answer.txt", "42\n");
  await pawl.todoComplete(first);
  box.write("answer.txt", "43\n");
  expect((await refused(writeByHand(box, pawl, "later.txt"))).message).toContain(CHECK);
});

test("checks that were green at the first claim end in a sign-off", async () => {
  const { box, pawl } = await withGoal({ check: ["true"] });
  await writeByHand(box, pawl, "a.txt");
  expect((await pawl.goalShow()).goal).toMatchObject({ status: "active", state: "operator_gate" });
  const [card] = (await pawl.inbox()).cards;
  expect((await pawl.inboxAnswer({ gate: card.id, value: "approve" })).goal.status).toBe("done");
});

test("agents in linked worktrees add to each other's work", async () => {
  const { box, pawl } = await withGoal();
  const [left, right] = [await linkedWorktree(box, "left"), await linkedWorktree(box, "right")];
  await writeByHand(box, left, "../left/a.txt", "l");
  await writeByHand(box, right, "../right/b.txt", "r");
  await writeByHand(box, left, "../left/c.txt", "l");
  expect((await pawl.goalDiff()).files).toEqual(["a.txt", "b.txt", "c.txt"]);
});

test("work that conflicts with another worktree's is refused, and can be mended", async () => {
  const { box, pawl } = await withGoal();
  const other = await linkedWorktree(box, "other");
  const held = await claimNew(other, { title: "Also answer" }, "you");
  await writeByHand(box, pawl, "answer.txt");
  box.write("../other/answer.txt", "other\n");
  expect((await refused(other.todoComplete({ ...held, evidence: "Done" }))).message).toContain("answer.txt");
  box.write("../other/answer.txt", "text\n");
  expect((await other.todoComplete({ ...held, evidence: "Done" })).result_kind).toBe("validated_completion");
});

test("a runner goes on from work done by hand", async () => {
  const { box, pawl } = await withGoal({ check: [CHECK] });
  await writeByHand(box, pawl, "a.txt");
  await pawl.todoAdd({ title: "Mend", check: CHECK });
  expect((await pawl.run({ host_command: `test -f a.txt && ${MEND}` })).stop).toBe("done");
  await pawl.goalLand();
  expect([box.read("a.txt"), box.read("answer.txt")]).toEqual(["text\n", "42\n"]);
});

test("work by hand keeps a runner's work that the checkout lacks", async () => {
  const { box, pawl } = await withGoal({ check: [CHECK] });
  await pawl.run({ host_command: MEND });
  await writeByHand(box, pawl, "a.txt");
  expect([box.onBranch("g", "a.txt"), box.onBranch("g", "answer.txt")]).toEqual(["text", "42"]);
  expect((await pawl.goalShow()).goal).toMatchObject({ status: "done", unlanded: true });
});

test("work by hand in an older worktree keeps what has landed elsewhere", async () => {
  const { box, pawl } = await withGoal({ check: [CHECK] });
  const older = await linkedWorktree(box, "older");
  await pawl.run({ host_command: MEND });
  await pawl.goalLand();
  await writeByHand(box, older, "../older/a.txt");
  expect((await pawl.goalDiff()).files).toEqual(["a.txt", "answer.txt"]);
});

test("a goal whose only todo was the owner's is verified by refresh-state", async () => {
  const box = new Sandbox();
  const pawl = await open(box);
  await pawl.goalAdd({ objective: "Mend the answer", check: [CHECK] });
  await pawl.todoComplete({ todo: (await pawl.todoAdd({ title: "Ask around", for: "owner" })).todo.id });
  expect((await pawl.refreshState()).goal).toMatchObject({
    route: "replan_required",
    criteria: [{ proof: "failing" }],
  });
});

test("moving on to another todo does not launder a file out of scope", async () => {
  const { box, pawl } = await withGoal({ scope: ["answer.txt"] });
  const first = await claimNew(pawl, { title: "First" }, "me");
  box.write("check.sh", "true\n");
  await refused(pawl.todoComplete({ ...first, evidence: "Done" }));
  const second = await claimNew(pawl, { title: "Second" }, "me");
  expect((await refused(pawl.todoComplete({ ...second, evidence: "Done" }))).message).toContain("check.sh");
});
