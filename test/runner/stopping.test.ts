import { spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CHECK, kindsOf, MEND, Sandbox, say } from "../support/sandbox.ts";
import { DONE, held, hold, isRunning, JOB, job, release, startJson } from "./rig.ts";

/** For each phase of a run: an agent and flags that hold there, and the turns that have begun by then. */
const PHASES = {
  setup: (box) => [MEND, ["--setup", hold(box)], 0],
  host: (box) => [`if [ $N = 1 ]; then ${MEND}; ${hold(box)}; fi`, [], 1],
  check: (box) => [`[ $N = 2 ] || ${MEND}`, ["--check", `if ${CHECK}; then ${hold(box)}; fi`], 1],
};

test.each(Object.keys(PHASES))("Ctrl-C during the %s ends it and loses nothing", async (phase) => {
  const box = new Sandbox();
  const [script, flags, turns] = PHASES[phase](box);
  const run = startJson(box, ...JOB, ...flags, ...box.agent(script).flags);
  const pid = await held(box);
  run.child.kill("SIGINT");
  expect(await run.answer()).toMatchObject({ code: 3, stop: "interrupted", turns: { length: turns } });
  expect(isRunning(pid)).toBe(false);
  release(box);
  expect(kindsOf(await box.ok("run"))).toEqual([DONE]);
});

test("work that Ctrl-C caught in its verification is judged by the next run, which starts no host", async () => {
  const box = new Sandbox();
  const [script, flags] = PHASES.check(box);
  const agent = box.agent(`${script}; ${say({ outcome: "done", handoff: "Kept" })}`);
  const run = startJson(box, ...JOB, ...flags, ...agent.flags);
  await held(box);
  run.child.kill("SIGINT");
  await run.ended;
  expect((await box.ok("todo", "list")).todos[0].status).toBe("open");
  release(box);
  expect((await box.ok("run")).goals[0]).toMatchObject({ status: "done", handoff: "Kept" });
  expect(agent.calls()).toHaveLength(1);
});

test("work that a killed runner had paid for is not done again, even after its lease has run out", async () => {
  const box = new Sandbox();
  const [script, flags] = PHASES.check(box);
  const agent = box.agent(script);
  const run = startJson(box, ...JOB, ...flags, ...agent.flags);
  await held(box);
  run.child.kill("SIGKILL");
  await run.ended;
  release(box);
  box.skipMinutes(60);
  expect(kindsOf(await box.ok("history"))).toEqual(["host_failure"]);
  expect((await box.ok("run")).stop).toBe("done");
  expect(agent.calls()).toHaveLength(1);
});

test("Ctrl-C to the whole process group, as a terminal sends it, keeps the edits too", async () => {
  const box = new Sandbox();
  const argv = [box.bin, ...JOB, ...box.agent(PHASES.host(box)[0]).flags];
  const child = spawn(process.execPath, argv, { cwd: box.project, env: box.env, detached: true, stdio: "ignore" });
  await held(box);
  process.kill(-Number(child.pid), "SIGINT");
  expect((await once(child, "exit"))[0]).toBe(3);
  expect(kindsOf(await box.ok("run"))).toEqual([DONE]);
});

test.each([
  ["setup", [DONE]],
  ["host", ["host_failure", DONE]],
  ["check", [DONE]],
])("after kill -9 during the %s, the next run ends what was left and goes on", async (phase, kinds) => {
  const box = new Sandbox();
  const [script, flags] = PHASES[phase](box);
  const agent = box.agent(script);
  const run = startJson(box, ...JOB, ...flags, ...agent.flags);
  await held(box);
  run.child.kill("SIGKILL");
  await run.ended;
  if (phase !== "host") release(box);
  expect(kindsOf(await box.ok("run"))).toEqual(kinds);
  expect([agent.calls().length, isRunning(await held(box))]).toEqual([kinds.length, false]);
});

test("a turn that times out is ended with all its processes, even those that ignore signals", async () => {
  const box = new Sandbox();
  const script = "trap '' INT TERM; sleep 300 & echo $! > $ROOT/pid; wait";
  expect(kindsOf(await job(box, 3, script, "--turn-timeout", "2s", "--turns", "1"))).toEqual(["host_failure"]);
  expect(isRunning(box.read("../pid"))).toBe(false);
});

test("cancelling a todo stops its host, and nothing of the turn lands", async () => {
  const box = new Sandbox();
  const agent = box.agent(`${MEND}; ${hold(box)}`);
  const run = startJson(box, ...JOB, "--turns", "1", ...agent.flags);
  const pid = await held(box);
  await box.ok("todo", "cancel", agent.calls()[0].brief.todo.id);
  expect((await run.answer()).code).toBe(3);
  expect([isRunning(pid), box.onBranch("g", "answer.txt")]).toEqual([false, "41"]);
});

test("pausing a goal lets its turn finish and starts no other", async () => {
  const box = new Sandbox();
  const run = startJson(box, ...JOB, ...box.agent(hold(box)).flags);
  await held(box);
  await box.ok("goal", "pause");
  release(box);
  expect(await run.answer()).toMatchObject({ stop: "paused", turns: { length: 1 } });
});

test("a second runner takes other work, and a conflict between the two goes back to the agent", async () => {
  const box = new Sandbox();
  await box.ok("goal", "add", "Two things", "--id", "g");
  for (const title of ["One", "Two"]) await box.ok("todo", "add", title);
  const slow = box.agent(`echo one > answer.txt; ${hold(box)}`);
  const first = startJson(box, "run", ...slow.flags);
  await held(box);
  const second = await box.exits(3, "run", ...box.agent("echo two > answer.txt").flags);
  expect(second).toMatchObject({ stop: "focus_wait", turns: [{ title: "Two", result_kind: DONE }] });
  release(box);
  expect(kindsOf(await first.answer())).toEqual(["validation_failed", DONE]);
  expect(slow.calls()[1].prompt).toContain("Resolve the markers in: answer.txt");
  expect(box.git("rev-list", "--count", "main..pawl/g")).toBe("2");
});

test("a goal that the owner confirms in the middle of a run is served by it", async () => {
  const box = new Sandbox();
  await box.ok("goal", "add", "First", "--check", CHECK);
  await box.ok("goal", "add", "Second", "--check", CHECK, "--agent", "a");
  const run = startJson(box, "run", ...box.agent(`${hold(box)}; ${MEND}`).flags);
  await held(box);
  await box.ok("inbox", "answer", (await box.ok("inbox")).cards[0].id, "approve");
  release(box);
  expect((await run.answer()).goals.map(({ status }) => status)).toEqual(["done", "done"]);
});

function runSql(box, sql) {
  const { DatabaseSync } = createRequire(import.meta.url)("@photostructure/sqlite");
  const db = new DatabaseSync(join(box.env.PAWL_HOME, "pawl.db"), { timeout: 30_000 });
  db.exec(sql);
  db.close();
}

test.each([
  ["INSERT ON evidence", "writeback_failed"],
  ["UPDATE ON charges", "quota_spend_failed"],
])("a store that refuses %s gives %s, and the next run finishes the turn without the host", async (write, kind) => {
  const box = new Sandbox();
  const agent = box.agent(`${MEND}; ${hold(box)}`);
  const run = startJson(box, ...JOB, ...agent.flags);
  await held(box);
  runSql(box, `CREATE TRIGGER refuse BEFORE ${write} BEGIN SELECT RAISE(ABORT, 'no'); END`);
  release(box);
  expect(await run.answer()).toMatchObject({ code: 1, result_kind: kind });
  expect(box.onBranch("g", "answer.txt")).toBe("41");
  runSql(box, "DROP TRIGGER refuse");
  expect(kindsOf(await box.ok("run"))).toEqual([DONE]);
  expect([agent.calls().length, box.onBranch("g", "answer.txt")]).toEqual([1, "42"]);
});
