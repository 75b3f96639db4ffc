import { expect, test } from "vitest";
import { parseParams } from "../../src/capabilities/experiment/change.ts";
import { withHypothesis } from "../../src/capabilities/experiment/decisions.ts";
import { jobRunOf, runOf } from "../../src/capabilities/experiment/evaluation.ts";
import { show } from "../../src/capabilities/experiment/panels.ts";
import { ENGLISH } from "../../src/kernel/language.ts";
import { Lab, TERMS } from "./bench.ts";

test("the search builds on a gain that awaits promotion, and one answer promotes the whole line", async () => {
  const lab = await new Lab({ maxTrials: 3 }).tries({ gain: "2" }, { more: "-1" }, { more: "1" });
  expect(lab.statuses()).toEqual(["baseline", "replicated", "no_gain", "replicated"]);
  expect(lab.asked()).toEqual(["promote", "budget"]);
  expect(lab.files().gain).toBeUndefined();
  lab.answer("budget", "stop");
  expect((await lab.settle()).proof).toBe(false);
  lab.answer("promote", "promote");
  await lab.settle();
  expect(lab.files()).toMatchObject({ gain: "2", more: "1" });
  expect(lab.statuses()).toEqual(["baseline", "promoted", "no_gain", "promoted"]);
  expect(lab.proof.by).toBe("owner");
  expect(lab.answer("promote", null).news).toEqual([expect.stringContaining("stays there")]);
  expect(lab.asked()).toEqual([]);
});

test("a gain on the first seed alone does not count, and no replication uses a seed twice", async () => {
  const lab = new Lab();
  lab.score = (files, env) => ({ output: files.luck && env.PAWL_SEED === "1" ? "9" : "1" });
  await lab.tries({ luck: "a" }, { luck: "b" });
  expect(lab.statuses()).toEqual(["baseline", "not_replicated", "not_replicated"]);
  expect(lab.entries.slice(1).map(({ gain }) => gain.seeds)).toEqual([
    [2, 3, 4, 5, 6],
    [7, 8, 9, 10, 11],
  ]);
  expect(lab.asked()).toEqual([]);
});

test.each([
  ["prints NaN", { output: "NaN\n" }],
  ["prints nothing", { output: "" }],
  ["gives null", { output: '{"loss": null}' }],
  ["prints too much", { output: null }],
  ["fails after printing a score", { exitCode: 1, output: "1" }],
  ["times out", { exitCode: null, timedOut: true, output: "1" }],
])("a run that %s has failed, and is not a perfect loss of 0", async (_what, result) => {
  const lab = new Lab({ better: "lower" });
  lab.score = (files) => (files.bad ? result : { output: "5" });
  await lab.tries({ bad: "yes" });
  expect(lab.entries[1]).toMatchObject({ status: "failed", runs: [{ value: null }], gain: null });
});

test("the last value of a series counts, and the other metrics are kept", () => {
  const output = "\ufeffepoch;loss;top\n1;0,9;3\n\n2;0,5;4\n";
  const run = runOf({ ...TERMS, metric: "loss" }, 1, { exitCode: 0, timedOut: false, durationMs: 1, output });
  expect(run).toMatchObject({ value: 0.5, metrics: { loss: 0.5, top: 4 } });
});

test.each([
  ["hyperfine's times", '{"results": [{"command": "x", "times": [1, 2, 9]}]}', {}, 2],
  ["a comma that --decimal explains", "0,125\n", { decimal: "comma" }, 0.125],
])("%s give their score", (_what, output, terms, value) => {
  expect(runOf({ ...TERMS, ...terms }, 1, { exitCode: 0, timedOut: false, durationMs: 1, output }).value).toBe(value);
});

test("--decimal holds for the metrics that are only recorded, and a BOM does not spoil the parameters", () => {
  const result = { exitCode: 0, timedOut: false, durationMs: 1, output: "loss;rows\n0,125;1.500\n" };
  expect(runOf({ ...TERMS, metric: "loss", decimal: "comma" }, 1, result).metrics).toEqual({ loss: 0.125, rows: 1500 });
  expect(parseParams('\ufeff{"rate": 5}')).toEqual({ rate: 5 });
});

test("the best is drawn in steps, and parameters read the same in every panel", async () => {
  const lab = await new Lab().tries({ gain: "-1" }, { gain: "2", "params.json": '{"rate":5}' }, { more: "-1" });
  const [{ facts }, { series }, , { rows }] = show(lab.view(), ENGLISH);
  expect(series[1].points.map(({ x, y }) => `${x},${y}`)).toEqual(["0,0", "2,0", "2,2", "3,2"]);
  expect([Object.fromEntries(facts).Parameters, rows[2].at(-1)]).toEqual(["rate=5", "rate=5"]);
});

test("the owner's hypothesis outlasts one failed turn, and goes when its answer is undone", async () => {
  const lab = await new Lab({ maxTrials: 2 }).settle();
  const crash = () => lab.finishErrand({}, { accepted: false, reason: "The host exited 1." });
  lab.take(withHypothesis(lab.view(), "Wider"));
  await lab.finishErrand({ gain: "-1" });
  await lab.settle();
  await crash();
  expect([lab.lab.queue, [...lab.gates.values()][0].detail]).toEqual([["Wider"], expect.stringContaining("exited 1")]);
  lab.answer("budget", "Go deeper");
  lab.answer("budget", null);
  lab.answer("budget", "continue");
  await lab.settle();
  await crash();
  expect([lab.lab.queue, lab.errand.data.hypothesis]).toEqual([[], null]);
});

test("parameters set no variable but Pawl's own", () => {
  const params = { PATH: "/x", "a=b": 1, seed: 7, words: "1 --data other", layers: [4, 2] };
  expect(jobRunOf(TERMS, { params }, 3).env).toEqual({
    ...{ PAWL_PARAM_PATH: "/x", PAWL_PARAM_SEED: "7", PAWL_SEED: "3" },
    PAWL_PARAMS: JSON.stringify(params),
  });
});

test("a failed idea reaches later briefs and goals, and its repeat is not evaluated until the data moves", async () => {
  const idea = { gain: "-1", "params.json": '{"a":1,"b":2}' };
  const first = await new Lab().tries(
    idea,
    { ...idea, "params.json": '{ "b": 2, "a": 1.0 }' },
    { "params.json": "{ }" },
  );
  expect(first.statuses()).toEqual(["baseline", "no_gain", "repeat", "refused"]);
  expect(first.runs).toHaveLength(2);
  expect(first.notes).toEqual([{ text: expect.stringContaining("[a=1 b=2]") }]);

  const later = await new Lab({}, { id: "later", others: first.entries }).tries(idea);
  expect(later.brief()).toContain('> lab T1: Try {"gain":"-1"');
  expect(later.statuses()).toEqual(["baseline", "repeat"]);
  later.data = "data-2";
  expect((await later.tries(idea)).statuses().at(-1)).toBe("no_gain");
});

test("when the base moves, an approved gain is measured against the new base before it lands", async () => {
  const lab = await new Lab({ maxTrials: 1 }).tries({ gain: "1" });
  lab.answer("promote", "promote");
  lab.moveBase({ base: "10" });
  await lab.settle();
  expect(lab.statuses()).toEqual(["baseline", "outdated", "outdated", "baseline", "promoted"]);
  expect(lab.entries[4]).toMatchObject({ parent: lab.entries[3].id, gain: { amount: 1 } });
  expect(lab.files()).toMatchObject({ gain: "1", base: "10" });
});

test("a trial is not credited with what the base gained during its turn", async () => {
  const lab = await new Lab().tries({ gain: "1" });
  lab.moveBase({ base: "10" });
  await lab.finishErrand({ idle: "yes" });
  await lab.settle();
  const [gain, idle] = ["replicated", "no_gain"].map((wanted) => lab.entries.filter(({ status }) => status === wanted));
  expect([gain.length, idle.length]).toEqual([1, 1]);
  expect(idle[0]).toMatchObject({ parent: gain[0].id, runs: [{ value: 11 }] });
});

test("runs whose data changed under them are thrown away, and data that never rests is asked about", async () => {
  const lab = await new Lab().settle();
  await lab.finishErrand({ idle: "yes" });
  lab.data = "data-2";
  lab.score = () => ({ output: "7" });
  await lab.settle();
  expect(lab.entries[1]).toMatchObject({ status: "outdated", runs: [] });
  expect(lab.entries.at(-1)).toMatchObject({ status: "no_gain", dataVersion: "data-2" });

  lab.score = () => {
    lab.data = `d${lab.runs.length}`;
    return { output: "7" };
  };
  await lab.tries({ other: "yes" });
  expect(lab.gates.values().next().value.detail).toContain("keeps changing");
});

test("declining a gain drops the trial that builds on it, stops its job, and tells later turns why", async () => {
  const lab = await new Lab().tries({ gain: "1" });
  await lab.finishErrand({ more: "1" });
  lab.answer("promote", "It is too slow to ship");
  await lab.step();
  expect([lab.job, lab.errand.from]).toEqual([null, undefined]);
  expect(lab.statuses()).toEqual(["baseline", "declined", "dropped"]);
  expect(lab.brief()).toContain("The owner said: It is too slow to ship");
});

test("an answer that is undone counts for nothing", async () => {
  const lab = await new Lab({ maxTrials: 1 }).tries({ gain: "1" });
  lab.answer("promote", "promote");
  expect(lab.answer("promote", null).dropped).toEqual([lab.entries[1].id]);
  expect((await lab.settle()).statuses()).toEqual(["baseline", "replicated"]);
  lab.answer("promote", "decline");
  lab.answer("budget", "stop");
  expect((await lab.settle()).proof).toBeTruthy();
  lab.answer("budget", null);
  expect([(await lab.settle()).proof, lab.asked()]).toEqual([false, ["budget"]]);
});

test("a promotion that cannot land goes back to the owner", async () => {
  const lab = await new Lab({ maxTrials: 1 }).tries({ gain: "1" });
  lab.answer("promote", "promote");
  await lab.step();
  await lab.finishErrand({}, { accepted: false, reason: "A check fails." });
  expect([lab.errand, lab.asked().sort()]).toEqual([null, ["budget", "promote"]]);
});

test("refused and cancelled turns lead to a plateau, where the owner's words are tried first", async () => {
  const lab = await new Lab({ plateau: 2 }).settle();
  await lab.finishErrand({}, null);
  await lab.finishErrand({}, { accepted: false, reason: "A check fails." });
  expect(lab.asked()).toEqual(["plateau"]);
  lab.answer("plateau", "Try a wider layer");
  await lab.tries({ gain: "-1" }, { gain: "-2" });
  expect(lab.entries[3]).toMatchObject({ hypothesis: "Try a wider layer", by: "owner" });
  lab.answer("plateau", "stop");
  await lab.settle();
  lab.take(withHypothesis(lab.view(), "One more"));
  expect([(await lab.settle()).proof, lab.errand.data.hypothesis]).toEqual([false, "One more"]);
});

test("a baseline that cannot be scored costs no turn, and a stopped job is the owner's to retry or skip", async () => {
  const lab = new Lab();
  lab.score = (files) => (files.mended ? { output: "1" } : { exitCode: 2, log: "no such file" });
  await lab.settle();
  expect([lab.errand, lab.gates.values().next().value.detail]).toEqual([null, expect.stringContaining("no such file")]);
  lab.moveBase({ mended: "yes" });
  lab.answer("trouble", "I have mended it");
  expect((await lab.settle()).errand.data.hypothesis).toBeNull();
  await lab.finishErrand({ gain: "1" });
  const { subject } = lab.job;
  lab.job = null;
  await lab.step({ readings: [{ subject, status: "stopped", output: "" }] });
  lab.answer("trouble", "skip");
  expect((await lab.settle()).statuses()).toEqual(["baseline", "baseline", "dropped"]);
});
