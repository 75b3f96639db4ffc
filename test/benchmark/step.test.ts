import { expect, test } from "vitest";
import { benchmark } from "../../src/capabilities/benchmark/benchmark.ts";
import { startOf } from "../../src/capabilities/benchmark/state.ts";
import { resettled } from "../../src/capabilities/benchmark/step.ts";
import { ENGLISH } from "../../src/kernel/language.ts";
import { vetPanels, vetProposals } from "../../src/operations/capability/vet.ts";

const commit = (digit) => String(digit).repeat(40);
const METHOD = {
  command: "sh bench.sh",
  metric: null,
  decimal: null,
  better: "lower",
  runs: 10,
  warmup: 1,
  timeoutMs: 9,
};

/** A goal whose base is commit 0, stepped as the kernel would. */
function goalOf(kind, isObjectiveDue = false) {
  const settings = { requirement: { kind, tolerance: 5 }, method: METHOD, attempts: 1 };
  const goal = { id: "g", status: "active", objective: "Tidy", origin: commit(0), todosLeft: 0, head: null };
  const view = { goal, now: 0, data: startOf(settings, isObjectiveDue), entries: [], monitors: [] };
  const changes = { always: [], byCommand: [] };
  const files = {
    changed: async (from, to) => (from === to ? [] : ["code", ...changes.byCommand]),
    protectedChanges: async (_from, _to, commands) => [
      ...changes.always,
      ...(commands.length ? changes.byCommand : []),
    ],
  };
  let job = null;
  const take = (given) => {
    const next = vetProposals("benchmark", given);
    job = next.monitors?.[0] ?? job;
    view.monitors = [
      ...view.monitors.filter((live) => !next.withdrawn.includes(live)),
      ...(next.monitors ? [job.subject] : []),
    ];
    Object.assign(view, { data: next.data, entries: [...view.entries, ...(next.entries ?? [])] });
    vetPanels("benchmark", benchmark.show(view, ENGLISH));
    return next;
  };
  const step = async (news = {}) => {
    const shown = { ended: [], heard: [], readings: [], ...view, ...news };
    const next = await benchmark.step(shown, files);
    expect(await benchmark.step(shown, files)).toEqual(next);
    return take(next);
  };
  const end = (reading) => {
    view.monitors = [];
    return step({ readings: [{ subject: job.subject, output: "", ...reading }] });
  };
  return {
    ...{ view, changes, settings, step, end, take },
    at(digit) {
      goal.head = { commit: commit(digit), tree: `tree ${digit}` };
      return step();
    },
    /** The base takes about 100, and the candidate what `time` says. */
    measure(time) {
      const durations = job.call.runs.map((run, i) => (run.commit === goal.origin ? 100 + (i % 5) / 10 : time(i)));
      return end({ status: "ok", value: durations.map((durationMs) => ({ exitCode: 0, durationMs })) });
    },
    answer: (answer) => step({ heard: [{ answer }] }),
  };
}

const sidesOf = ({ monitors }) => monitors[0].call.runs.map((run) => run.commit[0]).join("");
const failed = (after) => ({
  ...{ status: "failed", output: "It exited 1.\n# boom" },
  value: [...Array(after).fill({ exitCode: 0 }), { exitCode: 1 }],
});

test("faster: the command is tried, a turn is spent, and a measured gain is proof, then and later", async () => {
  const goal = goalOf("faster");
  expect(sidesOf(await goal.at(0))).toBe("00");
  expect((await goal.measure(() => 100)).errands).toHaveLength(1);
  expect(sidesOf(await goal.at(1))).toBe("0110".repeat(6).slice(0, 22));
  const { proof, entries } = await goal.measure((i) => (i < 2 ? 999 : 50));
  expect(proof).toMatchObject({ by: "rule", reason: expect.stringContaining("99% interval") });
  expect(entries[0].samples.candidate).toEqual(Array(10).fill(50));
  expect(await goal.step()).toMatchObject({ proof, entries: [] });
});

test("a miss is bounded work with its figures, then a gate, and no tree is measured again unasked", async () => {
  const goal = goalOf("no-slower");
  await goal.at(1);
  const { errands } = await goal.measure(() => 150);
  expect(JSON.stringify(benchmark.brief(errands[0].data, goal.view))).toMatch(/Verdict: worse.*\+49\.\d+ ms/);
  expect((await goal.step({ ended: [{ outcome: null }] })).gates[0].subject).toBe("missed");
  expect((await goal.answer("retry")).errands).toHaveLength(1);
  await goal.at(2);
  await goal.measure(() => 140);
  expect((await goal.at(1)).gates[0].subject).toBe("missed");
  expect(sidesOf(await goal.answer("measure"))).toHaveLength(42);
  await goal.measure(() => 150);
  expect(goal.view.entries.map(({ comparison }) => comparison.confidence.toFixed(4))).toEqual([
    "0.9900",
    "0.9967",
    "0.9983",
  ]);
  expect((await goal.answer("accept")).proof.by).toBe("owner");
  expect((await goal.at(3)).proof).toBeUndefined();
});

test("noise is no proof: it is measured once more with twice the runs, and then is a miss", async () => {
  const goal = goalOf("no-slower");
  const noisy = (i) => (i % 4 === 1 ? 60 : 140);
  await goal.at(1);
  expect(sidesOf(await goal.measure(noisy))).toHaveLength(42);
  expect(await goal.measure(noisy)).toMatchObject({ errands: [{ role: "work" }] });
});

test("a new no-slower goal first does its objective, and unchanged files need no measuring", async () => {
  const goal = goalOf("no-slower", true);
  expect((await goal.at(0)).todos).toMatchObject([{ title: "Tidy" }]);
  expect((await goal.step()).proof.by).toBe("rule");
});

test("a run that fails on the work is a turn's to mend, and any other failure is the owner's", async () => {
  const goal = goalOf("no-slower");
  await goal.at(1);
  for (const reading of [
    failed(0),
    { status: "stopped" },
    { status: "failed", output: "Setup exited 1.", value: [] },
  ]) {
    expect((await goal.end(reading)).gates[0].subject).toBe("failed");
    expect(sidesOf(await goal.answer("measure"))).toHaveLength(22);
  }
  const { errands } = await goal.end(failed(1));
  expect(JSON.stringify(benchmark.brief(errands[0].data, goal.view))).toContain("> # boom");
  expect(goal.view.entries.filter((entry) => "samples" in entry)).toEqual([]);
});

test("when the base moves the job is withdrawn, and its end counts for nothing", async () => {
  const goal = goalOf("no-slower");
  await goal.at(1);
  expect((await goal.step()).monitors).toBeUndefined();
  goal.view.goal.origin = commit(5);
  const moved = await goal.at(2);
  expect([moved.withdrawn, sidesOf(moved).slice(0, 4)]).toEqual([["m0001"], "5225"]);
  expect(await goal.step({ readings: [{ subject: "m0001", status: "stopped" }] })).toMatchObject({ entries: [] });
  expect((await goal.measure(() => 100)).proof.by).toBe("rule");
});

test("work that changed the benchmark is not measured until it is put back or allowed", async () => {
  const goal = goalOf("faster");
  Object.assign(goal.changes, { always: ["a.test.js", "package.json"], byCommand: ["bench.sh"] });
  expect((await goal.at(1)).gates[0].detail).toMatch(/files: package.json, bench.sh$/);
  expect((await goal.answer("restore")).errands[0].data.files).toEqual(["package.json", "bench.sh"]);
  expect((await goal.step()).gates[0].subject).toBe("changed");
  expect((await goal.answer("allow")).monitors).toHaveLength(1);
  expect((await goal.at(2)).gates[0].detail).toMatch(/files: bench.sh$/);
});

test("new settings void the proof, and the earlier comparisons still count against the next", async () => {
  const goal = goalOf("faster");
  await goal.at(1);
  await goal.measure(() => 50);
  expect(resettled(goal.view.data, goal.settings)).toBeUndefined();
  expect(goal.take(resettled(goal.view.data, { ...goal.settings, method: { ...METHOD, runs: 12 } })).proof).toBe(false);
  expect(sidesOf(await goal.step())).toHaveLength(26);
  expect((await goal.measure(() => 50)).proof.reason).toContain("99.6667%");
});
