import { describe, expect } from "vitest";
import { CHECK, kindsOf, MEND, say } from "../support/sandbox.ts";
import { dump, ENGINES, library, withGoal } from "./engines.ts";

const ODD_TEXTS = [
  "租约到期后，重新领取",
  "'); drop table todos; --",
  '$1 ? %_ \\u0000 \\ "quoted" $(date) `id`',
  "👩‍👩‍👧 e\u0301 עברית",
  "007",
];

describe.each(ENGINES)("on $name", (engine) => {
  const { test } = engine;

  test("the main job catches a false done, keeps the real fix with its evidence, and lands it", async () => {
    const box = await engine.sandbox();
    const agent = box.agent(`[ $N = 1 ] || ${MEND}\n${say({ outcome: "done", summary: "修好了" })}`);
    const run = await box.ok("run", "Mend the answer", "--id", "g", "--check", CHECK, ...agent.flags);
    expect(kindsOf(run)).toEqual(["validation_failed", "validated_completion"]);
    const pawl = await library(box);
    expect(kindsOf(await pawl.history())).toEqual(["validated_completion", "validation_failed"]);
    expect(JSON.stringify(await pawl.turnShow({ turn: run.turns[1].id }))).toContain("the answer is 42");
    expect((await pawl.quotaStatus()).quota).toMatchObject({ spent_slots: 2, wasted_slots: 1 });
    expect((await pawl.doctor()).checks[0].detail).toMatch(new RegExp(`^${engine.name} at `));
    await box.ok("goal", "land");
    expect(box.read("answer.txt")).toBe("42\n");
  });

  test("a turn that breaks what is proven is refused, and one that bends the check waits at a gate", async () => {
    const box = await engine.sandbox();
    const pawl = await library(box);
    const agent = box.agent(`case $N in 1) rm answer.txt;; *) echo 41 > answer.txt; echo true > check.sh;; esac`);
    const check = [CHECK, "test -f answer.txt"];
    const run = await pawl.run({ objective: "Mend", check, host_command: agent.flags[1] });
    expect(run.turns[0].reason).toContain("test -f answer.txt");
    expect([run.stop, ...new Set(kindsOf(run))]).toEqual(["operator_gate", "validation_failed"]);
    await pawl.inboxAnswer({ gate: run.cards[0].id, value: "accept" });
    expect([(await pawl.run({})).stop, agent.calls().length]).toEqual(["done", run.turns.length]);
  });

  test("todos are handed out by priority and age, each after those that it waits on", async () => {
    const { pawl } = await withGoal(engine);
    const add = async (title, more = {}) => (await pawl.todoAdd({ title, ...more })).todo.id;
    const old = await add("old");
    await add("young");
    await add("waits", { priority: 0, after: [old] });
    await add("urgent", { priority: 1 });
    const order = [];
    while ((await pawl.quotaShouldRun()).should_run) {
      const { todo } = await pawl.todoClaim({ agent: "a" });
      await pawl.todoComplete({ todo: todo.id, agent: "a", evidence: "did it" });
      await pawl.quotaSpendSlot({ agent: "a" });
      order.push(todo.title);
    }
    expect(order).toEqual(["urgent", "old", "waits", "young"]);
    expect((await pawl.todoList({ all: true, status: "done" })).todos).toHaveLength(4);
    expect((await pawl.history({ all: true })).turns).toHaveLength(4);
  });

  test("a gate waits in the inbox, is not asked twice, and moves to the log when answered", async () => {
    const { pawl } = await withGoal(engine);
    const question = { title: "用哪个？", option: ["甲", "乙"], agent: "a" };
    const { gate } = await pawl.ask(question);
    expect((await pawl.ask(question)).gate.id).toBe(gate.id);
    expect((await pawl.inbox()).cards).toMatchObject([{ id: gate.id }]);
    await pawl.inboxAnswer({ gate: gate.id, value: "乙" });
    expect((await pawl.inbox()).cards).toEqual([]);
    expect((await pawl.inboxLog()).gates).toMatchObject([{ id: gate.id, answer: "乙" }]);
  });

  test("any text comes back as it was given, as a title, a key or an agent's name", async () => {
    const { box, pawl } = await withGoal(engine);
    for (const text of ODD_TEXTS) {
      const first = await pawl.todoAdd({ title: text, key: text });
      expect(await pawl.todoAdd({ title: text, key: text })).toEqual(first);
      await pawl.todoClaim({ todo: first.todo.id, agent: text });
      await pawl.todoComplete({ todo: first.todo.id, agent: text, evidence: text });
      expect((await pawl.quotaSpendSlot({ agent: text })).turn.agent).toBe(text);
    }
    expect((await box.ok("todo", "list")).todos.map(({ title }) => title)).toEqual(ODD_TEXTS);
  });

  test("a check that prints NUL and broken UTF-8, and a large usage, are stored", async () => {
    const box = await engine.sandbox();
    const usage = { input_tokens: 9e9, output_tokens: 9e9, cost_usd: 0.25 };
    const agent = box.agent(`[ $N = 1 ] || ${MEND}\n${say({ outcome: "done", usage })}`);
    await box.ok("run", "Mend", "--check", `printf 'a\\0b\\377'; ${CHECK}`, ...agent.flags);
    expect((await box.ok("quota", "status")).quota).toMatchObject({ turns: 2, cost_usd: 0.5 });
  });

  test("a key gives its first answer and changes nothing, and is refused with other arguments", async () => {
    const { box, pawl } = await withGoal(engine);
    const first = await pawl.todoAdd({ title: "once", key: "k" });
    await pawl.todoCancel({ todo: first.todo.id });
    const before = await dump(engine, box);
    expect(await box.ok("todo", "add", "once", "--key", "k")).toEqual(first);
    await expect(pawl.todoAdd({ title: "twice", key: "k" })).rejects.toMatchObject({ code: "key_reused" });
    expect(await dump(engine, box)).toEqual(before);
  });

  test("a refusal does not use up its key", async () => {
    const { pawl } = await withGoal(engine);
    await expect(pawl.todoClaim({ agent: "a", key: "k" })).rejects.toMatchObject({ exitCode: 1 });
    const { todo } = await pawl.todoAdd({ title: "now there is work" });
    expect((await pawl.todoClaim({ agent: "a", key: "k" })).todo.id).toBe(todo.id);
  });

  test("each change is logged with who made it, in a sequence without gaps", async () => {
    const { box, pawl } = await withGoal(engine);
    const { todo } = await pawl.todoAdd({ title: "logged" });
    const { turn } = await box.ok("todo", "claim", "--agent", "a");
    const { events } = await pawl.history({ events: true });
    expect(events.map(({ seq }) => seq)).toEqual(events.map((_, i) => events.length - i));
    expect(events.filter(({ subject }) => subject === turn.id || subject === todo.id)).toMatchObject([
      { event: "turn.started", subject: turn.id, by: { role: "agent", agent: "a", surface: "cli" } },
      { event: "todo.added", subject: todo.id, by: { role: "owner", surface: "library" } },
    ]);
  });

  test.for([
    ["turns", "store_failed"],
    ["charges", "quota_spend_failed"],
    ["events", "store_failed"],
    ["keyed_answers", "store_failed"],
  ])("a write that fails at %s leaves no row, event or key, and can be made again", async ([table, code]) => {
    const { box, pawl } = await withGoal(engine);
    await pawl.todoAdd({ title: "claim me" });
    await engine.sql(box, engine.refuseInserts(table));
    const before = await dump(engine, box);
    await expect(pawl.todoClaim({ agent: "a", key: "k" })).rejects.toMatchObject({ code });
    expect(await dump(engine, box)).toEqual(before);

    await engine.sql(box, engine.allowInserts(table));
    expect((await pawl.todoClaim({ agent: "a", key: "k" })).todo.status).toBe("claimed");
  });

  test("many calls at once in one process all get through", async () => {
    const { box, pawl } = await withGoal(engine);
    const clients = [pawl, await library(box)];
    await Promise.all(Array.from({ length: 30 }, (_, i) => clients[i % 2].todoAdd({ title: `todo ${i}` })));
    expect((await pawl.todoList()).todos).toHaveLength(30);
  });
});
