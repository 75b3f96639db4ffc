import fc from "fast-check";
import { expect, test } from "vitest";
import { amountOf } from "../../src/capabilities/connector/money.ts";
import { show } from "../../src/capabilities/connector/show.ts";
import { DAY, HOUR, MINUTE, SECOND } from "../../src/kernel/duration.ts";
import { ENGLISH } from "../../src/kernel/language.ts";
import { SIZE } from "../../src/kernel/limits.ts";
import { cancelGoal } from "../../src/kernel/transitions/goals.ts";
import { removeMonitor } from "../../src/kernel/transitions/monitors.ts";
import { TrialBench } from "./bench.ts";

const spentBy = (bench) => amountOf(bench.standing.trial.spent);
const waitOf = (bench) => bench.goal.pollAt - bench.now;
const refused = (code) => expect.objectContaining({ code });

test("reaching the target is proof, withdraws what is unsent, and is given again after the end", () => {
  const bench = new TrialBench({ write: "post" }).reads(10);
  bench.offer("Hello");
  bench.reads(100);
  expect([bench.goal.status, bench.causes(), bench.column("outcome")]).toEqual([
    "done",
    [],
    ["measured", "measured", "void"],
  ]);
  bench.propose({ proof: false }, false);
  expect(bench.goal.status).toBe("active");
  bench.steps();
  expect([bench.goal.status, bench.goal.liveMonitors, spentBy(bench)]).toEqual(["done", [], 2]);
});

test.each([
  [{ kill: ["below 5"] }, [5, 4]],
  [{ kill: ["Below 5  after 3 reads"] }, [1, "NaN", 1, 1]],
  [{ kill: ["below 5 after 2h"] }, [1, 1, 1]],
  [{ kill: ["flat for 2 reads"] }, [1, 1, 2, 1, 2]],
  [{ kill: ["flat for 90m"], minimize: true, target: 0 }, [3, 2, 4, 2]],
  [{ kill: ["below 0", "above .5"], minimize: true, target: 0.1 }, [0.5, 0.6]],
])("%j kills at the last of %j, and that is no success", (flags, values) => {
  const bench = new TrialBench(flags).reads(...values.slice(0, -1));
  expect(bench.standing.stop).toBeNull();
  bench.reads(values.at(-1));
  expect(bench.standing.stop.by).toBe("kill");
  expect(bench.goal).toMatchObject({ status: "active", liveMonitors: [], standings: {} });
  expect(bench.openGates()).toMatchObject([{ detail: expect.stringContaining("meets the kill condition") }]);
  bench.decide("close");
  expect(bench.goal).toMatchObject({ status: "cancelled", standings: {} });
});

test.each([
  [{ cap: 0.3, price: 0.1 }, "cap", 3, 0.3],
  [{ cap: 0.35, price: 0.1 }, "cap", 3, 0.3],
  [{ cap: 0, price: 0, max_calls: 4 }, "calls", 4, 0],
  [{ expires: 90 * MINUTE }, "life", 3, 3],
])("%j stops by its %s after %i calls", (flags, by, calls, spent) => {
  const bench = new TrialBench(flags).reads(1, 2, 3, 4, 5);
  expect([bench.standing.stop.by, bench.standing.trial.calls, spentBy(bench)]).toEqual([by, calls, spent]);
});

test.each([
  ["42\n", {}, 42],
  ['{"data":{"signups":7,"other":1}}', {}, 7],
  ["\ufeffReport\n\nday;signups\n1;1,5\n2;2,5\n", { combine: "last" }, 2.5],
  ['{"signups":0.1}\n{"signups":0.2}', { combine: "sum" }, 0.3],
  ["1\n2\n", { combine: "mean" }, 1.5],
  ["1,234", { decimal: "comma" }, 1.234],
  ...["", "NaN", "[]", '{"signups":null}', "<html>Down</html>", "1,234", "1\n2\n"].map((reply) => [reply, {}, null]),
])("the reply %j with %j measures %s", (reply, flags, value) => {
  const { ledger, trial } = new TrialBench({ ...flags, kill: ["below 0.1"] }).reads(reply).standing;
  expect([ledger[0].value, trial.value, trial.stop, ledger[0].note !== ""]).toEqual([
    value,
    value,
    null,
    value === null,
  ]);
});

test.each([{ combine: "last" }, { measure: "wc -l" }])(
  "with %j, a reply that was cut short is not measured",
  (flags) => {
    const bench = new TrialBench(flags).reads(`${"1\n".repeat(SIZE.replyBytes / 2 - 2)}…`);
    expect(bench.column("note")).toEqual([expect.stringContaining("256 KB")]);
  },
);

test("values that add up do not drift, and five answers with none ask the owner", () => {
  const bench = new TrialBench({ add_up: true, target: 0.8 }).reads(0.1, "", "", "", "", "", 9);
  expect([bench.standing.trial.calls, bench.openGates()[0].detail]).toEqual([
    6,
    expect.stringContaining("held no value"),
  ]);
  bench.decide("retry");
  expect(bench.reads(0.7).goal.status).toBe("done");
});

test("the measuring command is given the reply for free, and the last read may still prove the target", () => {
  const bench = new TrialBench({ measure: "wc -l", cap: 1 }).reads("a\nb\n");
  expect(bench.monitor("monitor-2").watch.call).toEqual({ via: "command", command: "wc -l", input: "a\nb\n" });
  expect(bench.reads(100).standing).toMatchObject({ ledger: [{ value: 100, calls: 1 }], stop: { by: "target" } });
});

test("a reported cost takes the price's place, and one that cannot be read is never 0", () => {
  const costs = ["0.25", "0", "null", '"NaN"', '""', "-1"].map((cost) => `{"signups":1,"cost":${cost}}`);
  const bench = new TrialBench({ cost_metric: "cost" }).reads(...costs, "7", '{"value":7}');
  expect(bench.column("cost").map(amountOf)).toEqual([0.25, 0, 1, 1, 1, 1, 1, 1]);
});

test("room is kept for the dearest call so far, and a target past the cap is not reached", () => {
  const reply = (signups, cost) => JSON.stringify({ signups, cost });
  const wary = new TrialBench({ cost_metric: "cost", cap: 10 }).reads(reply(1, 4), reply(2, 4), reply(3, 4));
  const dear = new TrialBench({ cost_metric: "cost", cap: 10 }).reads(reply(100, 11));
  expect([wary, dear].map((bench) => [bench.standing.stop.by, spentBy(bench)])).toEqual([
    ["cap", 8],
    ["cap", 11],
  ]);
});

test("an outage is a wait that doubles and honours Retry-After, and only calls that reached the service cost", () => {
  const bench = new TrialBench({ kill: ["flat for 1 read"] }).reads(5);
  const waits = ["away", "unknown", "away"].map((status) => {
    bench.gets(status, "", { value: { isReached: status !== "away" } });
    return waitOf(bench) / SECOND;
  });
  bench.gets("away", "HTTP 429", { retryAt: bench.goal.pollAt + DAY });
  expect([...waits, waitOf(bench)]).toEqual([1, 2, 4, DAY]);
  expect([waitOf(bench.reads(6)), spentBy(bench), bench.standing.trial.calls]).toEqual([HOUR, 4, 6]);
});

test.each([
  ["a refused read", (bench) => bench.gets("failed", "HTTP 401"), "HTTP 401"],
  ["a read that never worked", (bench) => [1, 2, 3].map(() => bench.gets("unknown", "no such file")), "no such file"],
  [
    "a removed monitor",
    (bench) => bench.write((state) => removeMonitor(state, state.rows("monitor", ["monitor-1"])[0])),
    "removed",
  ],
])("%s asks whether to go on", (_, happen, words) => {
  const bench = new TrialBench();
  happen(bench);
  bench.steps();
  expect([bench.goal.liveMonitors, bench.openGates()[0].detail]).toEqual([[], expect.stringContaining(words)]);
  bench.decide("stop");
  expect([bench.standing.stop.by, bench.causes()]).toEqual(["owner", []]);
});

test("two writes of one text are two approvals, and only the approved one is paid for", () => {
  const bench = new TrialBench({ write: "post", write_price: 5 });
  const gates = [bench.offer("Hello"), bench.offer("Hello")];
  bench.send(gates[0]);
  expect(bench.openGates().map(({ id }) => id)).toEqual([gates[1]]);
  bench.decide("Not twice, please");
  expect(bench.standing.ledger).toMatchObject([
    { outcome: "done", calls: 3, cost: 8e9, gate: gates[0] },
    { outcome: "rejected", calls: 0, cost: 0, note: "Hello → Not twice, please" },
  ]);
});

test("a write is refused unless all of it fits, and reads wait for the room that it holds", () => {
  const bench = new TrialBench({ write: "post", cap: 5 });
  bench.offer("One");
  expect(() => bench.offer("Two")).toThrow(refused("over_cap"));
  bench.reads(1, 2, 3);
  expect([bench.standing.trial.calls, bench.row()]).toEqual([2, "operator_gate user_action_required"]);
  bench.decide("reject");
  bench.reads(3, 4, 5);
  expect(() => bench.offer("Three")).toThrow(refused("connector_stopped"));
  expect(() => new TrialBench().offer("Four")).toThrow(refused("read_only"));
});

test("a write that is approved after the connector's life is not sent", () => {
  const bench = new TrialBench({ write: "post", expires: HOUR });
  bench.offer("Late");
  bench.now += DAY;
  bench.decide("approve");
  expect([bench.standing.stop.by, bench.column("outcome"), bench.column("calls")]).toEqual(["life", ["void"], [0]]);
});

test("a write whose calls an outage used up is put to the owner again", () => {
  const bench = new TrialBench({ write: "post" });
  bench.decide("approve", bench.offer("Hello"));
  for (let i = 0; i < 16; i++) bench.call(() => ({ status: "away", output: "" }));
  expect([bench.column("outcome"), bench.causes()]).toEqual([["failed"], ["effect"]]);
  expect(bench.outside.effects[0].call.input).toBe("Hello\n");
});

test("a write that has gone is read back before the connector ends", () => {
  const bench = new TrialBench({ write: "post" });
  bench.decide("approve", bench.offer("Hello"));
  for (let i = 0; i < 2; i++) bench.call(() => ({ status: "ok", output: "" }));
  expect(bench.reads(100).goal.status).toBe("active");
  bench.call(() => ({ status: "ok", output: "Hello" }));
  expect([bench.goal.status, bench.standing.trial.calls]).toEqual(["done", 4]);
});

test("a cancelled goal's ledger has the call that was under way, and its panels are bounded", () => {
  const bench = new TrialBench({ cap: 1000 }).reads(1, 2);
  const [first] = bench.standing.ledger;
  for (let i = 3; i <= 1000; i++) bench.entries.set(`old-${i}`, { ...first, id: `old-${i}` });
  bench.take();
  bench.write(cancelGoal);
  const [facts, value, cost, latest, ledger] = show(bench.view, ENGLISH);
  expect(Object.fromEntries(facts.facts)).toMatchObject({ State: expect.stringContaining("short"), Cost: "3 / 1000" });
  expect([value.series[0].points.length, cost.series[0].points.at(-1), latest.text, ledger.rows.length]).toEqual([
    200,
    { x: 1001, y: 1001 },
    "2",
    10,
  ]);
  const bounds = [value, cost].map(({ series: [, { name, points }] }) => [name, ...points.map(({ y }) => y)]);
  expect([...bounds, ledger.rows[0][5]]).toEqual([["Target", 100, 100], ["Cost cap", 1000, 1000], 1]);
});

test("whatever happens, every call is in the ledger and neither the cap nor the calls are passed", () => {
  const status = fc.constantFrom("ok", "ok", "ok", "away", "unknown", "failed", "crash");
  const moves = fc.array(fc.tuple(fc.constantFrom("read", "offer", "answer", "call", "call", "call"), status), {
    minLength: 50,
    maxLength: 60,
  });
  const terms = fc.record({ cap: fc.integer({ min: 1, max: 4 }), max_calls: fc.integer({ min: 4, max: 30 }) });
  const property = fc.property(terms, moves, (flags, played) => {
    const bench = new TrialBench({ ...flags, price: 0.1, write: "post", write_price: 0.3, expires: 365 * DAY });
    const made = { calls: 0, sent: new Set() };
    for (const [move, status] of played) {
      const reply = (effect?) => {
        made.calls += 1;
        if (effect?.stage === "sending" && status !== "away" && status !== "failed") made.sent.add(effect.gate);
        return status === "crash" ? null : { status, output: made.sent.has(effect?.gate) ? "Hello" : "1" };
      };
      const [gate] = bench.openGates();
      if (move === "call") bench.call(reply);
      else if (move === "answer" && gate) bench.decide(gate.options[0].value);
      else if (move === "offer")
        expect([undefined, "over_cap", "connector_stopped"]).toContain(codeOf(() => bench.offer("Hello")));
      else for (const monitor of bench.take()) if (reply()) bench.record(monitor, { status, output: "1" });
      bench.steps();
    }
    bench.write(cancelGoal);
    const { calls, spent } = bench.standing.trial;
    expect([calls, spent]).toEqual([made.calls, (made.calls + 3 * made.sent.size) * 1e8]);
    expect(spent).toBeLessThanOrEqual(flags.cap * 1e9);
    expect(calls).toBeLessThanOrEqual(flags.max_calls);
  });
  fc.assert(property, { seed: 6, numRuns: 25 });
});

function codeOf(act) {
  try {
    act();
  } catch (error) {
    return error.code ?? error;
  }
}
