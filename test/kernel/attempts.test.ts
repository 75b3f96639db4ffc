import { expect, test } from "vitest";
import { HOUR, SECOND } from "../../src/kernel/duration.ts";
import { useHosts } from "../../src/kernel/transitions/hosts.ts";
import { benchWithTodo } from "./bench.ts";
import { CRASH, says } from "./facts.ts";

const fail = (bench) => bench.run(says("progress"), { tree: bench.goal.head.tree });

function parked() {
  const bench = benchWithTodo();
  for (let i = 0; i < 3; i++) fail(bench);
  return bench;
}

test("three failures in a row park the todo behind one gate, and other work goes on", () => {
  const bench = parked();
  expect([bench.todo("todo-1").status, bench.causes()]).toEqual(["blocked", ["stuck"]]);
  const other = bench.add("Other");
  expect(bench.mayRun().todo.id).toBe(other);
});

test.each([
  ["retry", "open", "eligible ready_for_host"],
  ["Try the other parser", "open", "eligible ready_for_host"],
  ["replan", "open", "eligible replan_required"],
  ["drop", "cancelled", "waiting wait"],
])("the answer %j leaves a parked todo %s", (answer, status, row) => {
  const bench = parked();
  bench.answer(answer);
  expect([bench.todo("todo-1").status, bench.row()]).toEqual([status, row]);
});

test("accepted progress ends a run of failures, and a wait does not", () => {
  const bench = benchWithTodo();
  fail(bench);
  bench.run(says("progress"));
  fail(bench);
  fail(bench);
  bench.run(says("wait"));
  expect(bench.todo("todo-1").status).toBe("open");
  bench.now += HOUR;
  fail(bench);
  expect(bench.todo("todo-1").status).toBe("blocked");
});

test("host failures back off from one second", () => {
  const bench = benchWithTodo();
  for (const rest of [SECOND, 2 * SECOND]) {
    bench.run(CRASH);
    expect(bench.mayRun().wakeAt).toBe(bench.now + rest);
    bench.now += rest;
  }
});

test.each(["progress", "wait"])("ten turns of %s on one todo call for a plan turn", (outcome) => {
  const bench = benchWithTodo();
  for (let i = 0; i < 10; i++) {
    expect(bench.run(says(outcome)).role).toBe("work");
    bench.now += HOUR;
  }
  expect(bench.mayRun()).toMatchObject({ role: "plan", todo: { id: "todo-1" } });
});

test("a permanent host failure asks once, and another host needs no answer", () => {
  const bench = benchWithTodo();
  bench.run({ ...CRASH, permanent: true });
  expect(bench.openGates()).toMatchObject([{ cause: "host", detail: expect.stringMatching(/It exited 1\.\nboom/) }]);
  bench.write((state) => useHosts(state, { name: "codex", command: null }, null));
  expect(bench.row()).toBe("eligible ready_for_host");
});

const STOPPED = { tree: "start", edited: false, denied: [{ what: "Bash(cargo add)", grant: "cargo add serde" }] };

test("a denial that stops a turn opens one gate, which shows all that it would grant", () => {
  const bench = benchWithTodo();
  bench.run(says("done"), STOPPED);
  expect(bench.openGates()).toMatchObject([{ cause: "permission", stakes: "high" }]);
  expect(bench.openGates()[0].detail).toContain("cargo add serde");
  bench.answer("approve");
  expect([bench.goal.contract.allow, bench.todo("todo-1").failures]).toEqual([["cargo add serde"], 0]);
});

test("once a permission is refused, being denied it again is a failed attempt", () => {
  const bench = benchWithTodo();
  bench.run(says("done"), STOPPED);
  bench.answer("reject");
  bench.run(says("done"), STOPPED);
  expect([bench.goal.contract.allow, bench.causes(), bench.todo("todo-1").failures]).toEqual([[], [], 1]);
});
