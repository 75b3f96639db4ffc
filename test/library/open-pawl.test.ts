import { expect, expectTypeOf, test } from "vitest";
import type { Pawl } from "../../src/index.ts";
import { CHECK, MEND, Sandbox } from "../support/sandbox.ts";
import { codeOf, open, refused } from "./open.ts";

function keysOf(value) {
  if (typeof value !== "object" || value === null) return [];
  return [...(Array.isArray(value) ? [] : Object.keys(value)), ...Object.values(value).flatMap(keysOf)];
}

test("a method's input and answer are typed from its operation", () => {
  expectTypeOf<Parameters<Pawl["todoAdd"]>[0]["title"]>().toEqualTypeOf<string>();
  expectTypeOf<Parameters<Pawl["todoAdd"]>[0]["for"]>().toEqualTypeOf<"agent" | "owner" | undefined>();
  expectTypeOf<Awaited<ReturnType<Pawl["quotaShouldRun"]>>["should_run"]>().toEqualTypeOf<boolean>();
});

test("answers have the promised fields, in snake case, and are what --json prints", async () => {
  const box = new Sandbox();
  const pawl = await open(box);
  const run = await pawl.run({ objective: "Mend", id: "g", check: [CHECK], host_command: MEND });
  const [{ id, todo }] = run.turns;
  const asked = await pawl.ask({
    title: "Which?",
    option: ["a", "b"],
    default: "a",
    stakes: "HIGH" as "high",
    no_block: true,
  });
  const [inbox, history, shown] = [await pawl.inbox(), await pawl.history(), await pawl.goalShow()];
  expect(history).toMatchObject({ ok: true, total: 1, turns: [{ id, todo, result_kind: "validated_completion" }] });
  expect(shown.goal).toMatchObject({
    id: "g",
    status: "done",
    branch: "pawl/g",
    criteria: [{ id: "C1", proof: "fresh" }],
  });
  expect(asked.gate).toMatchObject({ status: "open", answer: null });
  expect(inbox).toMatchObject({
    overflow: 0,
    cards: [
      {
        headline: "Which?",
        options: [{ value: "a", label: "a" }, { value: "b" }],
        default_if_ignored: "a",
        stakes: "high",
      },
    ],
  });
  expect(await box.ok("goal", "show")).toEqual(shown);
  const others = await Promise.all([
    pawl.status(),
    pawl.todoShow({ todo: todo ?? "" }),
    pawl.turnShow({ turn: id }),
    pawl.history({ events: true }),
    pawl.quotaShouldRun(),
    pawl.goalDiff(),
    pawl.doctor(),
  ]);
  expect(keysOf([run, asked, inbox, shown, others]).filter((key) => !/^[a-z][a-z_]*$/.test(key))).toEqual([]);
});

test.each([
  [{ titel: "x" }, "unknown_flag"],
  [{ title: 7 }, "bad_value"],
  [{ title: "x", path: "src" }, "bad_value"],
  [{ title: "a\0b" }, "bad_value"],
  [{}, "missing_value"],
  ["x", "bad_usage"],
  [null, "bad_usage"],
])("the input %j is refused as %s", async (input, code) => {
  const pawl = await open(new Sandbox({}, { git: false }));
  expect(await refused(pawl.todoAdd(input as never))).toMatchObject({ code, exitCode: 2 });
});

test("input is only read", async () => {
  const pawl = await open(new Sandbox());
  const scope = Object.freeze(["b", "a", "b"]) as string[];
  expect((await pawl.goalAdd(Object.freeze({ objective: "Tidy", scope }))).goal.scope).toEqual(["b", "a"]);
});

test("two instances share a store, and only one of them gets a todo", async () => {
  const box = new Sandbox();
  const both = [await open(box), await open(box)];
  await both[0].goalAdd({ objective: "Tidy" });
  const added = await Promise.all([0, 1, 0, 1, 0, 1].map((i) => both[i].todoAdd({ title: "Sweep" })));
  expect((await both[1].todoList()).total).toBe(6);
  const claims = await Promise.allSettled(
    both.map((pawl, i) => pawl.todoClaim({ todo: added[0].todo.id, agent: `a${i}` })),
  );
  expect(claims.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
});

test("instances with their own data folders share nothing", async () => {
  const [one, other] = [await open(new Sandbox()), await open(new Sandbox())];
  await one.goalAdd({ objective: "Tidy", id: "g" });
  expect(await codeOf(other.goalShow({ id: "g" }))).toBe("unknown_goal");
});

test("a signal stops a run and frees its todo", async () => {
  const pawl = await open(new Sandbox());
  const stop = new AbortController();
  const run = await pawl.run(
    { objective: "Mend", check: [CHECK], host_command: "echo busy; sleep 600" },
    { signal: stop.signal, onProgress: ({ type }) => type === "activity" && stop.abort() },
  );
  expect(run).toMatchObject({ stop: "interrupted", todos: [{ status: "open" }] });
});

test("a signal that has already fired lets nothing change", async () => {
  const pawl = await open(new Sandbox());
  expect(await codeOf(pawl.goalAdd({ objective: "Tidy" }, { signal: AbortSignal.abort() }))).toBe("interrupted");
  expect((await pawl.status()).total).toBe(0);
});
