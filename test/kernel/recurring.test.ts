import { expect, test } from "vitest";
import { DAY, iso } from "../../src/kernel/duration.ts";
import { firstOccurrence } from "../../src/kernel/recurrence.ts";
import { cancelTodos } from "../../src/kernel/transitions/todos.ts";
import { benchWithTodo } from "./bench.ts";
import { refusalOf, says } from "./facts.ts";

const DAILY = { recurs: { cron: "0 9 * * *", timeZone: "Asia/Shanghai" } };

test("a recurring todo waits for its time in its zone, and ten missed days give one run", () => {
  const bench = benchWithTodo({}, DAILY);
  expect(iso(bench.mayRun().wakeAt)).toBe("2030-01-01T01:00:00.000Z");
  bench.now += 10.5 * DAY;
  expect(bench.run(says("done"), { tree: "start" }).resultKind).toBe("validated_completion");
  expect([bench.row(), iso(bench.mayRun().wakeAt)]).toEqual(["waiting wait", "2030-01-12T01:00:00.000Z"]);
  expect(bench.store.all("todo").map(({ status }) => status)).toEqual(["done", "open"]);
});

test("the next one needs no new approval of its check, and cancelling it ends the series", () => {
  const bench = benchWithTodo({}, { ...DAILY, check: "sh audit.sh" });
  bench.now += DAY;
  bench.run(says("done"));
  expect([bench.causes(), bench.todo("todo-2").check]).toEqual([[], "sh audit.sh"]);
  bench.write((state) => cancelTodos(state, [state.todo("todo-2")]));
  expect(bench.mayRun().wakeAt).toBe(null);
});

test.each([
  ["2030-03-10T05:00:00Z", "30 2 * * *", "2030-03-10T07:00:00.000Z"],
  ["2030-11-03T05:31:00Z", "30 1 * * *", "2030-11-04T06:30:00.000Z"],
  ["2030-11-03T06:10:00Z", "30 1 * * *", "2030-11-04T06:30:00.000Z"],
])("when clocks change, after %s the schedule %s is neither skipped nor run twice", (now, cron, next) => {
  expect(iso(firstOccurrence({ cron, timeZone: "America/New_York" }, Date.parse(now)))).toBe(next);
});

test.each([
  ["every day", "UTC"],
  ["61 * * * *", "UTC"],
  ["* * * * * *", "UTC"],
  ["0 0 30 2 *", "UTC"],
  ["2031-01-01T00:00:00", "UTC"],
  ["@daily", "Mars/Olympus"],
])("the schedule %s in %s is refused", (cron, timeZone) => {
  expect(refusalOf(() => firstOccurrence({ cron, timeZone }, 0))).toBe("bad_value");
});
