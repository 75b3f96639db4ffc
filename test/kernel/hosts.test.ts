import { expect, test } from "vitest";
import { HOUR, MINUTE, SECOND } from "../../src/kernel/duration.ts";
import { cancelGoal, resume } from "../../src/kernel/transitions/goals.ts";
import { benchWithTodo } from "./bench.ts";
import { CRASH, says } from "./facts.ts";

const LIMITED = { kind: "rate_limited", retryAt: null };
const BAD_KEY = { ...CRASH, permanent: true };
const OUTAGE = { ...CRASH, outage: true };

function twoGoals(...hosts) {
  const shared = {};
  return ["a", "b"].map((id) => benchWithTodo({ id, shared }).use(...hosts));
}

test("a rate limit rests the host for every goal, by default for 15 minutes, and no agent that works by hand", () => {
  const [a, b] = twoGoals("claude");
  a.add("Other");
  a.run(LIMITED);
  for (const bench of [a, b]) expect(bench.mayRun()).toMatchObject({ state: "waiting", wakeAt: a.now + 15 * MINUTE });
  expect([b.row({ agent: "ann" }), b.row({ hosts: ["codex"] })]).toEqual(Array(2).fill("eligible ready_for_host"));
  b.write(resume);
  expect(a.row()).toBe("eligible ready_for_host");
});

test("a shorter rest does not cut a longer one", () => {
  const [a, b] = twoGoals("claude");
  const turn = b.begin();
  a.run({ ...LIMITED, retryAt: a.now + HOUR });
  b.end(turn, LIMITED);
  expect(b.mayRun().wakeAt).toBe(a.now + HOUR);
});

test("the fallback takes the turns until the first host is back, and with both at rest the earlier end counts", () => {
  const [a] = twoGoals("claude", "codex");
  const hosts = [a.run({ ...LIMITED, retryAt: a.now + HOUR }), a.run(LIMITED)].map(({ host }) => host);
  expect([hosts, a.mayRun().wakeAt]).toEqual([["claude", "codex"], a.now + 15 * MINUTE]);
  a.now += HOUR;
  expect(a.begin().host).toBe("claude");
});

test("a fallback that the contract does not name takes no turn", () => {
  const bench = benchWithTodo({ agents: ["claude"] }).use("claude", "codex");
  bench.run(LIMITED);
  expect(bench.row()).toBe("waiting wait");
});

test.each([
  ["answering it", (bench) => bench.answer("retry")],
  ["cancelling its goal", (bench) => bench.write(cancelGoal)],
])("a bad key is one gate for all goals, and %s frees them", (_how, free) => {
  const [a, b] = twoGoals("claude");
  const turn = b.begin();
  a.run(BAD_KEY);
  b.end(turn, BAD_KEY);
  expect([a.causes(), b.causes(), b.row()]).toEqual([["host"], [], "operator_gate user_action_required"]);
  free(a);
  expect(b.row()).toBe("eligible ready_for_host");
});

test("a host that cannot run asks once while its fallback goes on", () => {
  const [a] = twoGoals("claude", "codex");
  a.run(BAD_KEY);
  expect([a.causes(), a.begin().host]).toEqual([["host"], "codex"]);
});

test("a script that cannot start is its own goal's trouble", () => {
  const [a, b] = twoGoals("shell");
  a.run(BAD_KEY);
  expect([a.causes(), b.row()]).toEqual([["host"], "eligible ready_for_host"]);
});

test("an outage backs off to an hour, parks no todo, and asks only after about a day", () => {
  const [a] = twoGoals("claude");
  const waits = [];
  while (a.causes().length === 0) {
    expect(a.run(OUTAGE).resultKind).toBe("host_failure");
    waits.push((a.mayRun().wakeAt ?? a.now) - a.now);
    a.now += waits.at(-1);
  }
  expect(waits.slice(0, 6)).toEqual([SECOND, 10 * SECOND, 100 * SECOND, 1000 * SECOND, HOUR, HOUR]);
  expect([waits.length, a.causes(), a.todo("todo-1").failures]).toEqual([24, ["host"], 0]);
});

test("a turn that gets through ends the back-off", () => {
  const [a] = twoGoals("claude");
  for (const end of [OUTAGE, OUTAGE, says("progress")]) {
    a.run(end);
    a.now += MINUTE;
  }
  a.run(OUTAGE);
  expect(a.mayRun().wakeAt).toBe(a.now + SECOND);
});
