import { dirname } from "node:path";
import { expect, test } from "vitest";
import { CHECK, Sandbox } from "../support/sandbox.ts";
import { claimNew, codeOf, open, refused } from "./open.ts";

async function withGoals(...ids) {
  const box = new Sandbox();
  const pawl = await open(box);
  for (const id of ids) await pawl.goalAdd({ objective: `Goal ${id}`, id, check: [CHECK] });
  return { box, pawl };
}

test("a goal may go unnamed only while it is the one unfinished goal", async () => {
  const { pawl } = await withGoals("a", "b");
  expect(await refused(pawl.todoList())).toMatchObject({
    code: "ambiguous_goal",
    exitCode: 2,
    message: expect.stringContaining("a, b"),
  });
  await pawl.goalCancel({ id: "a" });
  expect((await pawl.goalShow()).goal.id).toBe("b");
});

test("a subfolder finds the project's goal, and any other folder finds it by name", async () => {
  const { box } = await withGoals("a");
  const inside = await open(box, { cwd: dirname(box.write("src/deep/file", "")) });
  expect((await inside.goalShow()).goal.id).toBe("a");
  const outside = await open(box, { cwd: box.root });
  expect(await codeOf(outside.todoAdd({ title: "Sweep" }))).toBe("no_goal");
  await outside.todoAdd({ title: "Sweep", goal: "a" });
  expect(box.read(".pawl/goals/a/STATE.md")).toContain("Sweep");
});

test("a todo's id names its goal, and is refused under another goal", async () => {
  const { pawl } = await withGoals("a", "b");
  const { todo } = await pawl.todoAdd({ title: "Sweep", goal: "a" });
  expect((await pawl.todoShow({ todo: todo.id })).todo.goal).toBe("a");
  expect(await codeOf(pawl.todoCancel({ todo: todo.id, goal: "b" }))).toBe("unknown_todo");
  expect(await codeOf(pawl.todoAdd({ title: "Mop", goal: "b", after: [todo.id] }))).toBe("unknown_todo");
});

test("the tick stays with the agent's own goal, also once that is finished", async () => {
  const { box, pawl } = await withGoals("a", "b");
  const held = await claimNew(pawl, { title: "Mend", check: CHECK, goal: "a" });
  const agent = "me";
  expect((await pawl.ask({ title: "Tabs?", no_block: true, agent })).gate.goal).toBe("a");
  box.write("answer.txt", "42\n");
  await pawl.todoComplete(held);
  expect((await pawl.refreshState({ agent, next_action: "Rest" })).goal).toMatchObject({
    id: "a",
    status: "done",
    handoff: "Rest",
  });
  for (const _ of ["first", "again"]) {
    expect(await pawl.quotaSpendSlot({ agent })).toMatchObject({ turn: { goal: "a" }, quota: { spent_slots: 1 } });
  }
  expect((await pawl.refreshState({ agent })).goal).toMatchObject({ id: "b", handoff: null });
});

test("status puts the goals that need the owner first, and the inbox spans goals in batches", async () => {
  const { pawl } = await withGoals("a", "b");
  for (const title of "12345") await pawl.ask({ title, goal: "b" });
  expect((await pawl.status()).goals).toMatchObject([
    { id: "b", state: "operator_gate" },
    { id: "a", state: "eligible" },
  ]);
  expect(await pawl.inbox()).toMatchObject({ cards: { length: 4 }, overflow: 1 });
  expect(await pawl.inbox({ all: true })).toMatchObject({ cards: { length: 5 }, overflow: 0 });
  expect((await pawl.inbox({ goal: "a" })).cards).toEqual([]);
});
