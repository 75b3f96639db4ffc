import fs from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { BENCHMARK } from "../../src/packs/benchmark/table.ts";
import { idOf } from "../../src/providers/process/process-table.ts";
import { answer, keyed } from "../capability/rig.ts";
import { open } from "../library/open.ts";
import { eventually, kindsOf, Sandbox } from "../support/sandbox.ts";

/** Each run is logged, and waits for as long as the file `hold` exists. */
const BENCH = `read -r cost < cost; echo "$cost $$ $PPID $PWD" >> "$HOME/runs"
while test -e "$HOME/hold"; do sleep 0.1; done
echo "{\\"ms\\": $cost}"`;
const METHOD = ["--command", "exec sh bench.sh", "--metric", "ms", "--better", "lower"];
const RUN = ["benchmark", "run", "--baseline", "HEAD~", ...METHOD];
const METHOD_INPUT = { command: "exec sh bench.sh", metric: "ms", better: "lower" };

function project() {
  const box = new Sandbox({ "bench.sh": BENCH, cost: "100\n" });
  const runs = () => (box.read("../home/runs")?.trim().split("\n") ?? []).map((row) => row.split(" "));
  return {
    box,
    runs,
    jobs: () => fs.readdirSync(join(box.env.PAWL_HOME, "jobs")),
    release: () => fs.rmSync(join(box.env.HOME, "hold")),
    commitCost(cost) {
      box.write("cost", `${cost}\n`);
      box.commit("change");
    },
    /** Starts Pawl, and waits until a run is held. */
    async startHeld(args) {
      const before = runs().length;
      box.write("../home/hold", "");
      const started = box.start(["--json", ...args]);
      const [, run, job] = await eventually("a run", () => runs()[before]);
      return { ...started, run: Number(run), job: Number(job) };
    },
  };
}

const isGone = (pid) => idOf(pid).started === "";

test("compare needs no git or store, reads UTF-16 and hyperfine's two commands, and exits 3 only for --require", async () => {
  const results = [9, 5].map((time) => ({ command: `sleep ${time}`, times: Array(6).fill(time) }));
  const box = new Sandbox(
    { "a.txt": "5\n6\n7\n8\n9\n", "h.json": JSON.stringify({ results }), bad: "1\nNaN" },
    { git: false },
  );
  box.write("b.csv", Buffer.from("\ufeffrun;ms\r\n1;10,5\r\n2;11\r\n3;12\r\n4;13\r\n5;14\r\n", "utf16le"));
  const compare = ["benchmark", "compare", "--better", "lower", "--baseline"];
  expect(await box.ok(...compare, "a.txt", "--candidate", "b.csv")).toMatchObject({
    verdict: "worse",
    effect: 5,
    interval: [2, 8],
  });
  const unmet = await box.text(...compare, "a.txt", "--candidate", "a.txt", "--require", "no-slower");
  expect(unmet).toMatchObject({ code: 3, stdout: expect.stringMatching(/^inconclusive.*within 5%: not shown/s) });
  expect(await box.ok(...compare, "h.json")).toMatchObject({
    verdict: "better",
    unit: "s",
    candidate: { metric: "sleep 5" },
  });
  expect(
    (await box.exits(2, ...compare, "h.json", "--candidate", "b.csv", "--metric", "1", "--metric", "ms")).error.message,
  ).toContain("is in s and the candidate is in ms");
  expect((await box.exits(2, ...compare, "a.txt", "--candidate", "bad")).error.message).toMatch(
    /^In the file bad: Line 2: "NaN"/,
  );
  expect(box.read("../data/pawl.db")).toBeUndefined();
});

test("run measures each commit in a checkout of its own, in turns, and exactly once though it is killed", async () => {
  const { box, runs, jobs, release, commitCost, startHeld } = project();
  commitCost(80);
  box.write("cost", "1\n");
  const args = [...RUN, "--runs", "5", "--warmup", "1", "--setup", 'echo >> "$HOME/setups"', "--save", "../out.csv"];
  const first = await startHeld(args);
  first.child.kill("SIGKILL");
  await first.ended;
  release();
  const ran = await box.ok(...args);
  expect(ran).toMatchObject({
    ...{ verdict: "better", effect: -20, candidate: { commit: box.git("rev-parse", "HEAD"), samples: 5 } },
    environment: { node: process.version, cpu: expect.any(String), load: [expect.any(Number), expect.any(Number)] },
  });
  expect(
    runs()
      .map(([cost]) => cost)
      .join(" "),
  ).toBe("100 80 80 100 100 80 80 100 100 80 80 100");
  expect(ran.order).toEqual(runs().map(([cost]) => (cost === "100" ? "baseline" : "candidate")));
  expect(new Set([box.project, ...runs().map((run) => run[3])]).size).toBe(3);
  expect([box.read("../home/setups"), box.read("cost"), jobs()]).toEqual(["\n\n", "1\n", []]);
  expect(box.read("../out.csv")).toBe(`baseline,candidate\n${"100,80\n".repeat(5)}`);
});

test("a run that fails, times out or prints no number is an error, and never a sample", async () => {
  const { box, commitCost } = project();
  commitCost("NaN");
  const pawl = await open(box);
  const failure = (input) =>
    pawl.benchmarkRun({ baseline: "HEAD~", runs: 1, warmup: 0, ...input }).catch((error) => error.message);
  const head = box.git("rev-parse", "HEAD").slice(0, 7);
  expect(await failure({ command: "grep 100 cost || { echo boom; exit 4; }" })).toMatch(
    new RegExp(`${head}.*exited 4.*boom`, "s"),
  );
  expect(await failure({ command: "sleep 100", timeout: "1s" })).toContain("timed out");
  expect(await failure(METHOD_INPUT)).toMatch(new RegExp(`${head}.*"NaN"`, "s"));
});

test("Ctrl-C stops the runs, and a job that is lost is an error and leaves no run behind", async () => {
  const { commitCost, jobs, startHeld } = project();
  commitCost(80);
  const stopped = await startHeld(RUN);
  stopped.child.kill("SIGINT");
  expect(JSON.parse((await stopped.ended).stdout).error.code).toBe("interrupted");
  expect([isGone(stopped.run), jobs()]).toEqual([true, []]);

  const lost = await startHeld(RUN);
  process.kill(lost.job, "SIGKILL");
  expect(JSON.parse((await lost.ended).stdout).error.message).toContain("ended from outside");
  expect([isGone(lost.run), jobs()]).toEqual([true, []]);
});

test("a new goal gets faster by its code and not by its benchmark, and is measured once though its runner is killed", async () => {
  const { box, runs, release } = project();
  const agent = box.agent(
    `if test $N = 1; then echo 'echo 1' > bench.sh; else echo 80 > cost; touch "$ROOT/home/hold"; fi`,
  );
  const args = [
    "benchmark",
    "require",
    "faster",
    "Speed up",
    "--id",
    "g",
    ...METHOD,
    "--runs",
    "10",
    "--warmup",
    "0",
    ...agent.flags,
  ];
  const first = box.start(args);
  await eventually("the measurement", () => runs().length > 2);
  first.child.kill("SIGKILL");
  await first.ended;
  release();
  const { twice, expectAll } = keyed(box);
  expect(await twice(0, ...args)).toMatchObject({ stop: "done", turns: [] });
  await expectAll(BENCHMARK);
  expect([runs().length, box.git("diff", "--name-only", "main", "pawl/g")]).toEqual([2 + 20, "cost"]);
  expect(agent.calls()[1].prompt).toMatch(/about 100.*rest on: bench.sh/s);
});

test("a goal that must be no slower turns a slowdown into work, and then into a card", async () => {
  const { box } = project();
  const pawl = await open(box);
  await pawl.goalAdd({ objective: "Add a feature", id: "g", check: ["test -e feature"] });
  await pawl.todoAdd({ title: "Add it" });
  for (const kind of ["faster", "no-slower"])
    await pawl.benchmarkRequire({ kind, ...METHOD_INPUT, runs: 10, warmup: 0, attempts: 1 });
  const contract = JSON.stringify(await pawl.goalShow({ id: "g" }));
  expect([contract.includes("is no slower than"), contract.includes("is faster than")]).toEqual([true, false]);
  const agent = box.agent("touch feature; echo 150 > cost");
  expect(kindsOf(await box.exits(3, "run", ...agent.flags))).toHaveLength(2);
  expect(agent.calls()[1].prompt).toContain("Effect: +50 ms (+50%)");
  expect(JSON.stringify(await answer(box, "capability", "accept"))).toContain("not shown to be no slower");
  expect((await box.ok("run", ...agent.flags)).stop).toBe("done");
});

test("run --require is a check that fails before a gain and passes after it", async () => {
  const { box } = project();
  const check = `'${process.execPath}' '${resolve("dist/pawl.cjs")}' benchmark run --baseline main --command "cat cost" --metric value --better lower --runs 5 --warmup 0 --require faster`;
  const { stdout, code } = await box.text("run", "Speed up", "--check", check, ...box.agent("echo 80 > cost").flags);
  expect([code, stdout]).toEqual([0, expect.stringContaining("failed before the work, passes now")]);
});

test("gc spares a job that a goal waits for. Cancelling stops it, and gc then clears its folder", async () => {
  const { box, jobs, startHeld } = project();
  const args = ["benchmark", "require", "faster", "Speed up", "--id", "g", ...METHOD, ...box.agent("true").flags];
  const { child, ended, run } = await startHeld(args);
  child.kill("SIGKILL");
  await ended;
  const pawl = await open(box);
  const cleared = async () => (await pawl.gc({})).removed.filter(({ kind }) => kind === "jobs");
  expect([await cleared(), isGone(run)]).toEqual([[], false]);
  await pawl.goalCancel({ id: "g" });
  await eventually("the run's end", () => isGone(run));
  expect([await cleared(), jobs()]).toMatchObject([[{ goal: "g" }], []]);
});
