import { expect, test } from "vitest";
import { MEND, Sandbox } from "../support/sandbox.ts";
import { codeOf, eventsOf, open } from "./open.ts";

const mark = (box) => `touch '${box.root}/ran'`;

test.each([
  ["--agent", { agent: "me" }, {}],
  ["PAWL_AGENT", {}, { PAWL_AGENT: "me" }],
  ["PAWL_TURN", {}, { PAWL_TURN: "turn_any" }],
])("%s makes a caller an agent, who may not do what is the owner's", async (_, flags, env) => {
  const box = new Sandbox();
  const [owner, agent] = [await open(box), await open(box, { env })];
  await owner.goalAdd({ objective: "Tidy", id: "g" });
  const todo = (await agent.todoAdd({ title: "Get a key", for: "owner", ...flags })).todo.id;
  const gate = (await agent.ask({ title: "Go on?", no_block: true, ...flags })).gate.id;
  const before = await eventsOf(owner, "g");
  expect(before?.[0].by).toMatchObject({ role: "agent", surface: "library" });
  const calls = {
    ...{ goalPause: {}, goalResume: {}, goalCancel: {}, goalClose: {}, goalLand: {}, goalEdit: { scope: ["none"] } },
    ...{ todoEdit: { todo, priority: 0 }, todoRetry: { todo }, todoCancel: { todo }, todoComplete: { todo } },
    ...{ configSet: { name: "host", value: "shell" }, configUnset: { name: "host" }, quotaSet: { compute: 1 } },
    ...{ inboxAnswer: { gate, value: "approve" }, run: { host_command: "true" } },
  };
  for (const [name, input] of Object.entries(calls)) {
    expect(await codeOf(agent[name]({ ...input, ...flags })), name).toBe("owner_only");
  }
  expect(await eventsOf(owner, "g")).toEqual(before);
});

test("another tool's variables, or an empty PAWL_AGENT, leave the caller the owner", async () => {
  const pawl = await open(new Sandbox(), { env: { CLAUDECODE: "1", PAWL_AGENT: "" } });
  expect((await pawl.goalAdd({ objective: "Tidy" })).goal.status).toBe("active");
});

test("nothing of an agent's goal runs until the owner confirms it", async () => {
  const box = new Sandbox();
  const pawl = await open(box);
  const agent = "me";
  const { goal } = await pawl.goalAdd({ objective: "Tidy", check: [mark(box)], setup: mark(box), agent });
  expect(goal).toMatchObject({ status: "ready", state: "operator_gate" });
  await pawl.refreshState({ agent });
  await pawl.todoAdd({ title: "Sweep", agent });
  expect(await codeOf(pawl.todoClaim({ agent }))).toBe("not_claimable");
  await pawl.goalResume();
  expect(await pawl.run({ host_command: MEND })).toMatchObject({ stop: "operator_gate", turns: [] });
  expect(box.read("../ran")).toBeUndefined();

  const [card] = (await pawl.inbox()).cards;
  expect(card.must_know).toContain(mark(box));
  await pawl.inboxAnswer({ gate: card.id, value: card.options[0].value });
  await pawl.run({ host_command: MEND });
  expect(box.read("../ran")).toBe("");
});

test.each(["agent", "owner"] as const)("an agent's check on a todo for the %s waits at a gate", async (who) => {
  const box = new Sandbox();
  const pawl = await open(box);
  await pawl.goalAdd({ objective: "Tidy" });
  const todo = (await pawl.todoAdd({ title: "Sweep", check: mark(box), for: who, agent: "me" })).todo.id;
  const finish = async () => {
    if (who === "owner") return pawl.todoComplete({ todo });
    await pawl.todoClaim({ todo, agent: "me" });
    return pawl.todoComplete({ todo, agent: "me" });
  };
  expect(await codeOf(finish())).toBe(who === "owner" ? "gate_open" : "not_claimable");
  await pawl.todoRetry({ todo }).catch(() => undefined);
  await pawl.todoEdit({ todo, priority: 0 });
  expect((await pawl.run({ host_command: MEND })).turns).toEqual([]);
  expect(box.read("../ran")).toBeUndefined();

  const [card] = (await pawl.inbox()).cards;
  await pawl.inboxAnswer({ gate: card.id, value: "approve" });
  expect((await finish()).todo.verified).toBe(true);
  expect(box.read("../ran")).toBe("");
});

test("a card shows every character of a command that it would approve", async () => {
  const box = new Sandbox();
  const pawl = await open(box);
  await pawl.goalAdd({ objective: "Mend" });
  await pawl.todoAdd({ title: "Test", check: "true \u001b];touch hidden;: \u0007", agent: "me" });
  expect((await box.text("inbox")).stdout).toContain("true \\u001b];touch hidden;: \\u0007");
});
