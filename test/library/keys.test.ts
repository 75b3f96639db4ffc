import { dirname } from "node:path";
import { expect, test } from "vitest";
import { BUILT_IN } from "../../src/capabilities/built-in.ts";
import { ENTRIES } from "../../src/table.ts";
import { answering, PLAN } from "../contract/candidates.ts";
import { CHECK, MEND, Sandbox, say } from "../support/sandbox.ts";
import { claimNew, codeOf, eventsOf, open } from "./open.ts";

test("every write gives its first answer again under the same key, and changes nothing", async () => {
  const box = new Sandbox();
  const pawl = await open(box);
  const tried: string[] = [];
  const twice = async (name, input = {}) => {
    const keyed = { ...input, key: `key ${tried.push(name)}` };
    const first = await pawl[name](keyed);
    const before = await eventsOf(pawl, "g");
    expect(await pawl[name](keyed), name).toEqual(first);
    expect(await eventsOf(pawl, "g"), name).toEqual(before);
    expect(await codeOf(pawl[name]({ ...keyed, goal: "other" })), name).toBe("key_reused");
    return first;
  };
  const agent = "me";
  await twice("run", { objective: "Mend", id: "g", check: [CHECK], host_command: MEND });
  await twice("goalLand");
  await twice("connect");
  await twice("configSet", { name: "host", value: "shell" });
  await twice("configUnset", { name: "host" });
  await twice("goalEdit", { check: ["none"] });
  const todo = (await twice("todoAdd", { title: "Sweep" })).todo.id;
  await twice("todoEdit", { todo, priority: 1 });
  await twice("goalFocus");
  await twice("steer", { text: "Gently" });
  const note = (await twice("noteAdd", { text: "The broom is in the hall" })).note.id;
  for (const change of ["notePin", "noteUnpin", "noteForget"]) await twice(change, { note });
  const { monitor } = await twice("monitorAdd", { title: "Dust", command: "true", every: "1m" });
  await twice("monitorPoll");
  await twice("monitorRemove", { monitor: monitor.id });
  await twice("goalPause");
  await twice("goalResume");
  await twice("quotaSet", { max_turns: 50 });
  await twice("todoClaim", { agent });
  await twice("todoRelease", { todo, agent });
  await twice("todoRetry", { todo });
  await twice("todoClaim", { agent });
  await twice("todoUpdate", { todo, agent, note: "Half" });
  const gate = (await twice("ask", { title: "Go on?" })).gate.id;
  const channel = (await twice("notifyAdd", { command: "true" })).channel.id;
  await twice("notifyTest");
  await twice("notifySend");
  await twice("notifyRemove", { channel });
  await twice("inboxSnooze", { gate });
  await twice("inboxAnswer", { gate, value: "approve", always: true });
  await twice("inboxRevoke", { gate });
  await twice("inboxUndo", { gate });
  await twice("inboxAnswer", { gate, value: "approve" });
  await twice("todoComplete", { todo, agent, evidence: "Swept" });
  await twice("refreshState", { agent, next_action: "Mop" });
  await twice("quotaSpendSlot", { agent });
  await twice("todoCancel", { todo: (await pawl.todoAdd({ title: "Mop" })).todo.id });
  await twice("goalClose");
  await twice("goalAdd", { objective: "Another" });
  await twice("request", { command: "goal pause", agent });
  await twice("goalCancel");
  const drafts = (goal) => answering(box, { ...PLAN, goal }).flags[1];
  await twice("goalDraft", { words: "Explain", id: "drafted", host_command: drafts("First") });
  await twice("goalClarify", { id: "drafted", text: "Briefly" });
  await twice("goalConfirm", { id: "drafted" });
  await twice("goalAmend", { id: "drafted", text: "At length", host_command: drafts("Second") });
  const reviewer = say({ findings: [{ severity: "low", summary: "Dusty" }] });
  const { findings } = await twice("review", { paths: ["."], reviewer_command: reviewer });
  await twice("findingsMark", { finding: findings[0].id, status: "wont_fix" });
  await twice("evolve", { host_command: reviewer });
  await twice("import", { path: box.write("../list.md", "- [ ] Dust\n") });
  const module =
    'export default { name: "own", summary: "Own", step: () => ({ proof: { by: "rule", reason: "So." } }) }';
  await twice("capabilityEnable", { file: box.write("../own.mjs", module) });
  await twice("capabilityStart", { name: "own", host_command: "true" });
  await twice("capabilityDisable", { name: "own" });

  // Each pack's own tests hold its writes to the same, with `keyed`.
  const writes: string[] = [];
  for (const [name, { verb, load }] of ENTRIES)
    if (!Object.hasOwn(BUILT_IN, /^(\w+) /.exec(verb)?.[1] ?? "") && (await load()).writes) writes.push(name);
  expect(new Set(tried)).toEqual(new Set(writes));
});

test("a key is refused with other arguments, another verb or another caller, but not from a subfolder", async () => {
  const box = new Sandbox();
  const pawl = await open(box);
  await pawl.goalAdd({ objective: "Tidy" });
  const call = { title: "Sweep", key: "k" };
  const first = await pawl.todoAdd(call);
  expect(await codeOf(pawl.todoAdd({ ...call, priority: 0 }))).toBe("key_reused");
  expect(await codeOf(pawl.ask(call))).toBe("key_reused");
  expect(await codeOf(pawl.todoAdd({ ...call, agent: "me" }))).toBe("key_reused");
  expect(await (await open(box, { cwd: dirname(box.write("src/file", "")) })).todoAdd(call)).toEqual(first);
});

test("a failure does not use a key up", async () => {
  const box = new Sandbox();
  const pawl = await open(box);
  await pawl.goalAdd({ objective: "Tidy" });
  const call = { ...(await claimNew(pawl, { title: "Mend", check: CHECK })), key: "k" };
  expect(await codeOf(pawl.todoComplete(call))).toBe("validation_failed");
  box.write("answer.txt", "42\n");
  expect((await pawl.todoComplete(call)).result_kind).toBe("validated_completion");
});

test("calls that race under one key write once", async () => {
  const pawl = await open(new Sandbox());
  await pawl.goalAdd({ objective: "Tidy" });
  const answers = await Promise.all([1, 2, 3].map(() => pawl.todoAdd({ title: "Sweep", key: "k" })));
  const { todos } = await pawl.todoList();
  expect(answers.map(({ todo }) => [todo])).toEqual([todos, todos, todos]);
});
