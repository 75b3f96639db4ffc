import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { CHECK, eventually, kindsOf, MEND, Sandbox, say } from "../support/sandbox.ts";
import { DONE, JOB, job, startJson } from "./rig.ts";

const ALWAYS_MORE = `echo $N > $N.txt; ${say({ outcome: "progress" })}`;

test("goals of all projects share turns by compute, as quota plan says, until one has the focus", async () => {
  const box = new Sandbox();
  const other = `${box.root}/other`;
  execFileSync("git", ["clone", "-q", box.project, other], { env: box.env });
  await box.ok("goal", "add", "Light", "--id", "light", "--compute", "0.5", "-C", other);
  await box.ok("goal", "add", "Heavy", "--id", "heavy");
  const run = async (turns) => {
    const flags = [
      "--all-projects",
      "--turns",
      turns,
      ...box.agent(`date +%N > $$.txt; ${say({ outcome: "progress" })}`).flags,
    ];
    return (await box.exits(3, "run", ...flags)).turns.map(({ goal }) => goal);
  };
  expect(await run("6")).toEqual(["heavy", "light", "heavy", "heavy", "light", "heavy"]);
  const plan = await box.ok("quota", "plan");
  expect([plan.next, plan.goals.map(({ share }) => share)]).toEqual(["heavy", [0.6667, 0.3333]]);

  await box.ok("goal", "focus", "light");
  expect((await box.ok("quota", "plan")).goals.map(({ state }) => state)).toEqual(["eligible", "focus_wait"]);
  expect(await run("2")).toEqual(["light", "light"]);
  expect(await box.ok("goal", "focus", "--clear")).toMatchObject({ focus: null });
});

test("a watching runner takes up a new goal, an answer and a todo that reopens it, and outlives a goal that cannot run", async () => {
  const box = new Sandbox();
  const agent = box.agent(
    `if [ $N = 1 ]; then ${say({ outcome: "ask", summary: "Go?" })}; else ${MEND}; echo > $N; fi`,
  );
  const run = startJson(box, "run", "--watch", "--all-projects", ...agent.flags);
  await box.ok("goal", "add", "No git", "--id", "bare", "-C", box.env.HOME);
  await box.ok("goal", "add", ...JOB.slice(1));
  const card = await eventually("the question", async () => (await box.ok("inbox")).cards[0]);
  await box.ok("inbox", "answer", card.id, "approve");
  await eventually("the answer to be used", () => box.onBranch("g", "2") !== undefined);
  await box.ok("todo", "add", "More");
  await eventually("the new todo to be done", () => box.onBranch("g", "3") !== undefined);
  run.child.kill("SIGTERM");
  expect(await run.answer()).toMatchObject({ code: 3, stop: "interrupted", total: 3 });
  expect((await run.ended).stderr).toMatch(/bare: .* is not a git repository/);
});

test("a watching runner finds a host that was installed since it asked", async () => {
  const box = new Sandbox();
  box.start([...JOB, "--watch", "--host", "codex"]);
  const card = await eventually("the gate", async () => (await box.ok("inbox")).cards[0]);
  box.program("codex", `touch ${box.root}/started; sleep 1`);
  await box.ok("inbox", "answer", card.id, "retry");
  await eventually("the host to start", () => box.read("../started") !== undefined);
  expect((await box.ok("inbox")).cards).toEqual([]);
});

test("a runner that comes upon a goal keeps the uncommitted work that it began from", async () => {
  const box = new Sandbox();
  box.write("draft.txt", "mine\n");
  await job(box, 3, MEND, "--with-uncommitted", "--probe", `test -f ${box.root}/up`);
  box.write("../up", "");
  await box.ok("run", "--all-projects");
  expect(box.onBranch("g", "draft.txt")).toBe("mine");
});

test("watching one goal ends when it is done", async () => {
  expect((await job(new Sandbox(), 0, MEND, "--watch")).stop).toBe("done");
});

test("a correction reaches every later brief and claim, until it is cleared, and only the owner gives one", async () => {
  const box = new Sandbox();
  const agent = box.agent(ALWAYS_MORE);
  await box.exits(3, ...JOB, "--turns", "1", ...agent.flags);
  await box.ok("steer", "Use tabs");
  expect((await box.exits(1, "steer", "Skip the tests", "--agent", "ann")).error.code).toBe("owner_only");
  await box.exits(3, "run", "--turns", "2");
  await box.ok("steer", "--clear", "Use spaces");
  await box.exits(3, "run", "--turns", "1");
  const told = agent.calls().map(({ prompt }) => prompt.match(/Use \w+/g));
  expect(told).toEqual([null, ["Use tabs"], ["Use tabs"], ["Use spaces"]]);
  expect((await box.ok("todo", "claim", "--agent", "ann")).corrections).toEqual(["Use spaces"]);
});

test("a recurring todo runs once however many times were missed, and no agent adds one", async () => {
  const box = new Sandbox();
  await box.ok("goal", "add", "Chores", "--id", "g");
  const add = ["todo", "add", "Tidy", "--cron", "0 9 1 1 *", "--tz", "Asia/Shanghai"];
  expect((await box.ok(...add)).todo.retry_at).toMatch(/-01-01T01:00:00/);
  await box.exits(1, ...add, "--agent", "ann");
  box.skipMinutes(3 * 366 * 24 * 60);
  const run = await box.exits(3, "run", ...box.agent("true").flags);
  expect([run.stop, kindsOf(run)]).toEqual(["waiting", [DONE]]);
});

test("a todo's own check that fails once is a flake, which blames nobody and is told", async () => {
  const box = new Sandbox();
  const check = `${CHECK} && { test -e ${box.root}/once || { touch ${box.root}/once; false; }; }`;
  const run = await box.ok("run", "Mend", "--check", check, ...box.agent(MEND).flags);
  expect([kindsOf(run), run.goals[0].flaky]).toEqual([[DONE], [check]]);
});
