import { expect, test } from "vitest";
import { DAY, HOUR, MINUTE, SECOND } from "../../src/kernel/duration.ts";
import { pause } from "../../src/kernel/transitions/goals.ts";
import { jobsLeftElsewhere, takeDuePolls } from "../../src/kernel/transitions/polls.ts";
import { uncalled } from "../../src/kernel/transitions/watches.ts";
import { agent } from "../kernel/facts.ts";
import { OutsideBench } from "./outside-bench.ts";

function watching(more = {}) {
  const bench = new OutsideBench();
  const monitor = { subject: "ci", title: "CI", call: { via: "command", command: "ci", input: "long" }, ...more };
  bench.propose({ monitors: [monitor, monitor] });
  return bench;
}

const waitOf = (bench) => bench.monitor().nextAt - bench.now;

test("a monitor polls until it answers, tells its capability once, and keeps no input", () => {
  const bench = watching({ afterMs: HOUR });
  expect(bench.mayRun()).toMatchObject({ state: "waiting", wakeAt: bench.now + HOUR });
  bench.reply("pending", "etag");
  expect([waitOf(bench), bench.monitor().watch.last.output]).toEqual([MINUTE, "etag"]);
  bench.reply("ok", "green", { value: 1 });
  expect(bench.outside).toMatchObject({
    monitors: [],
    readings: [{ subject: "ci", status: "ok", output: "green", value: 1, calls: 2, at: bench.now }],
  });
  expect(bench.monitor().watch).toMatchObject({ call: expect.not.objectContaining({ input: "long" }), last: null });
  expect(bench.row()).toBe("eligible ready_for_host");
});

test("an outage doubles the wait up to an hour, asks nothing, and gives way to a later Retry-After", () => {
  const bench = watching();
  const waits = Array.from({ length: 14 }, () => {
    bench.reply("away");
    return waitOf(bench) / SECOND;
  });
  expect(waits).toEqual([1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 3600, 3600]);
  bench.reply("away", "", { retryAt: bench.goal.pollAt + DAY });
  expect([waitOf(bench), bench.causes()]).toEqual([DAY, []]);
});

test("its last poll is made as it expires, unless the service has named a later time", () => {
  const [idle, limited] = [watching({ expiresMs: 30 * SECOND }), watching({ expiresMs: 30 * SECOND })];
  idle.reply("pending");
  limited.reply("away", "", { retryAt: limited.now + HOUR });
  expect([waitOf(idle), waitOf(limited)]).toEqual([30 * SECOND, HOUR]);
  idle.reply("pending");
  expect([idle.causes(), idle.row()]).toEqual([["expiry"], "operator_gate user_action_required"]);
  idle.answer("proceed");
  expect(idle.outside.readings).toMatchObject([{ status: "stopped", calls: 2 }]);
});

test("five failures in a row ask the owner, and a refusal ends it at once", () => {
  const bench = watching();
  for (let i = 0; i < 5; i++) bench.reply("unknown");
  expect(bench.causes()).toEqual(["expiry"]);
  bench.answer("extend");
  bench.reply("failed", "HTTP 404");
  expect(bench.outside.readings).toMatchObject([{ status: "failed", calls: 6 }]);
});

test("one that runs out of calls passes on when the service may be called again", () => {
  const bench = watching({ mostCalls: 2 });
  const retryAt = bench.now + HOUR;
  bench.reply("away");
  bench.reply("away", "HTTP 429", { retryAt });
  expect(bench.outside.readings).toMatchObject([{ status: "away", calls: 2, retryAt }]);
});

test("a call whose reply was lost is counted and not made again, and a late reply changes nothing", () => {
  const bench = watching({ mostCalls: 1 });
  const [taken] = bench.take();
  expect(bench.take()).toEqual([]);
  bench.record(taken, { status: "ok", output: "late" });
  expect(bench.outside.readings).toMatchObject([{ status: "unknown", calls: 1 }]);
});

test("a credential that is not set costs no call, blocks the goal with its name, and leaves the monitor due", () => {
  const bench = watching({ mostCalls: 1 });
  for (let i = 0; i < 10; i++) bench.record(bench.take()[0], uncalled(["CI_TOKEN"]));
  const reason = expect.stringContaining("CI_TOKEN is not set");
  expect(bench.mayRun()).toMatchObject({ state: "blocked_health", reason, wakeAt: null });
  expect(waitOf(bench)).toBe(2 * SECOND);
  bench.reply("ok");
  expect(bench.outside.readings).toMatchObject([{ status: "ok", calls: 1 }]);
});

test("neither an agent's poll nor a paused goal makes a capability's call", () => {
  const bench = watching();
  expect(bench.take(agent())).toEqual([]);
  bench.write(pause);
  expect(bench.take()).toEqual([]);
  expect(bench.monitor().watch.calls).toBe(0);
});

test("a capability that waits for a command does not send the owner to an empty inbox", () => {
  const bench = new OutsideBench();
  bench.propose({ waits: "Edit it." });
  expect(bench.mayRun()).toMatchObject({ reason: "Edit it.", next: "pawl capability show --goal ship" });
});

test("one that is withdrawn says so with the calls that it made, and a late reply changes nothing", () => {
  const bench = watching();
  const [taken] = bench.take();
  bench.propose({ withdrawn: ["ci"] });
  bench.record(taken, { status: "ok", output: "late" });
  expect(bench.outside).toMatchObject({ monitors: [], readings: [{ status: "withdrawn", output: "", calls: 1 }] });
});

test.each([
  [{}, MINUTE],
  [{ everyMs: HOUR }, HOUR],
  [{ afterMs: 0 }, 0],
  [{ call: { via: "own" } }, MINUTE],
])("a monitor that has just answered, proposed again with %j, waits %d ms", (more, wait) => {
  const bench = watching();
  bench.reply("ok", "not yet");
  bench.propose({ monitors: [{ subject: "ci", title: "CI", call: { via: "command", command: "ci" }, ...more }] });
  expect(bench.goal.pollAt - bench.now).toBe(wait);
});

test("in a shared project a job is its machine's, until that has stopped looking for ten minutes", () => {
  const bench = watching({ call: { via: "job", runs: [] } });
  const takenOn = (machine, remote = "origin") =>
    bench.write((state) => {
      state.goal.shared = { name: "/project", url: "url", remote };
      return takeDuePolls(state, machine).length;
    });
  expect([takenOn("no clone", null), takenOn("a")]).toEqual([0, 1]);
  bench.now = bench.goal.pollAt + 9 * MINUTE;
  const leftFor = (machine) => bench.write((state) => jobsLeftElsewhere(state, machine));
  expect([leftFor("a"), leftFor("b")]).toEqual([[], [{ title: "CI", until: bench.now + MINUTE }]]);
  expect([takenOn("b"), takenOn("a")]).toEqual([0, 1]);
  bench.now = bench.goal.pollAt + 10 * MINUTE;
  expect([takenOn("b"), bench.monitor().machine]).toEqual([1, "b"]);
});
