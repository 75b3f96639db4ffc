import { expect, test } from "vitest";
import { setQuota } from "../../src/kernel/transitions/goals.ts";
import { benchWithTodo } from "./bench.ts";
import { CRASH, evidence, says } from "./facts.ts";

const BROKEN_SETUP = { failedSetup: evidence("make deps", "start", 1) };

function broken() {
  const bench = benchWithTodo({ checks: ["lint"], selfRepair: true });
  bench.survey(null, BROKEN_SETUP);
  return bench;
}

test("a health fault earns a repair turn, after which the work goes on", () => {
  const bench = broken();
  expect(bench.run(says("done")).role).toBe("repair");
  bench.survey();
  expect(bench.row()).toBe("eligible ready_for_host");
});

test("a fault that outlives its repair goes to the owner, who may grant another", () => {
  const bench = broken();
  bench.run(says("done"));
  bench.survey(null, BROKEN_SETUP);
  expect([bench.row(), bench.causes()]).toEqual(["blocked_health blocked", ["stalled"]]);
  bench.answer("retry");
  expect(bench.row()).toBe("blocked_health repair_required");
});

test("a repair needs quota", () => {
  const bench = broken();
  bench.write((state) => setQuota(state, { compute: 0.0001 }));
  expect(bench.row()).toBe("blocked_health blocked");
});

test("a host that could not run has not used up the repair", () => {
  const bench = broken();
  bench.run({ ...CRASH, permanent: true });
  bench.answer("retry");
  expect(bench.row()).toBe("blocked_health repair_required");
});

test("a fault that an agent reports earns one repair, and reporting it again parks the todo", () => {
  const bench = benchWithTodo({ selfRepair: true });
  bench.run(says("repair"));
  bench.survey();
  expect(bench.run(says("done")).role).toBe("repair");
  bench.survey();
  bench.run(says("repair"));
  expect(bench.causes()).toEqual(["stuck"]);
});

test("the gate after a failed repair of a reported fault stays until the owner answers", () => {
  const bench = benchWithTodo({ selfRepair: true });
  bench.run(says("repair"));
  bench.run(CRASH);
  bench.survey();
  expect(bench.causes()).toEqual(["stalled"]);
});
