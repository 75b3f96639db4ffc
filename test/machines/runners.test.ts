import { once } from "node:events";
import fs from "node:fs";
import { expect } from "vitest";
import { library, POSTGRES } from "../store/engines.ts";
import { CHECK, eventually, kindsOf, MEND, say } from "../support/sandbox.ts";
import { fleet, heldAgent, letAMinutePass } from "./fleet.ts";

const { test } = POSTGRES;

test("two machines work on one goal at once, and either can land all of it", async () => {
  const { a, b } = await fleet();
  const [onA, onB] = [await library(a), await library(b)];
  await onA.goalAdd({ objective: "Mend", id: "g", check: [CHECK] });
  await onA.todoAdd({ title: "First", path: ["first.txt"] });
  await onB.todoAdd({ title: "Second", path: ["answer.txt"] });
  const [first, second] = [heldAgent(a, "echo one > first.txt"), heldAgent(b, MEND)];
  const runA = a.start(["--json", "run", ...first.flags]);
  await first.began();
  const runB = b.start(["--json", "run", ...second.flags]);
  await second.began();

  const { workers } = await eventually("both rows", async () => {
    const seen = await onA.workers();
    return seen.workers.filter(({ state }) => state === "working").length === 2 && seen;
  });
  expect(workers.map(({ pid, here, goals, turns }) => [pid, here, goals, turns[0].title])).toEqual([
    [runA.child.pid, true, ["g"], "First"],
    [runB.child.pid, false, ["g"], "Second"],
  ]);
  expect((await b.text("workers")).stdout).toMatch(/\(here\): working.*serves g\n +g +turn_\w+ +shell .* Second/);

  first.go();
  expect(kindsOf(JSON.parse((await runA.ended).stdout))).toEqual(["validated_completion"]);
  second.go();
  expect(JSON.parse((await runB.ended).stdout).stop).toBe("done");
  expect((await onA.workers()).workers).toEqual([]);

  fs.rmSync(b.project, { recursive: true });
  expect(await onA.goalLand({})).toMatchObject({ landed: "commits", checks: 1 });
  expect([a.read("first.txt"), a.read("answer.txt")]).toEqual(["one\n", "42\n"]);
});

test("another machine goes on from the accepted work and kept edits of one that vanished, which is then fenced out", async () => {
  const { a, b } = await fleet();
  const early = a.agent(
    `test $N = 1 && { echo one > one.txt; ${say({ outcome: "progress" })}; } || echo two > two.txt`,
  );
  const run = await a.exits(3, "run", "Mend", "--id", "g", "--check", CHECK, "--turns", "2", ...early.flags);
  expect(kindsOf(run)).toEqual(["validated_progress", "validation_failed"]);

  const late = heldAgent(a, `${MEND}; echo late > late.txt`);
  const silent = a.start(["--json", "run", "--turns", "1", ...late.flags]);
  await late.began();
  const onB = await library(b);
  await eventually("its row", async () => (await onB.workers()).workers[0]?.turns.length);
  silent.child.kill("SIGSTOP");
  expect((await onB.quotaShouldRun({})).state).toBe("focus_wait");
  await letAMinutePass(a);
  expect((await onB.workers()).workers).toMatchObject([{ state: "gone", turns: [] }]);

  const heir = b.agent(`cat one.txt two.txt > "$ROOT/found"; ${MEND}`);
  expect((await b.ok("run", ...heir.flags)).stop).toBe("done");
  expect(b.read("../found")).toBe("one\ntwo\n");

  late.go();
  silent.child.kill("SIGCONT");
  expect(kindsOf(JSON.parse((await silent.ended).stdout))).toEqual(["host_failure"]);
  expect(kindsOf(await onB.history({})).slice(0, 2)).toEqual(["validated_completion", "host_failure"]);
  expect([a.onBranch("g", "answer.txt"), a.onBranch("g", "late.txt")]).toEqual(["42", undefined]);
  expect(await POSTGRES.sql(a, "select count(*)::int from charges")).toEqual([{ count: 4 }]);
});

test("work that cannot be pushed is not accepted, and is not paid for again", async () => {
  const { a, remote, onRemote } = await fleet();
  const agent = a.agent(`${MEND}; mv '${remote}' '${remote}.away'`);
  const { error } = await a.exits(1, "run", "Mend", "--id", "g", "--check", CHECK, ...agent.flags);
  expect(error.code).toBe("remote_failed");
  expect(kindsOf(await a.ok("history"))).toEqual([null]);

  fs.renameSync(`${remote}.away`, remote);
  const { turns } = await a.ok("run", ...agent.flags);
  expect([kindsOf({ turns }), agent.calls().length]).toEqual([["validated_completion"], 1]);
  expect(onRemote("show", `${turns[0].commit}:answer.txt`)).toBe("42");
  expect(
    onRemote("for-each-ref", "--format=%(refname)")
      .replace(/^refs\/pawl\/.*\n?/gm, "")
      .trim(),
  ).toBe("refs/heads/main");
});

test("a watch keeps the lease of its finished turn while the remote is away", async () => {
  const { a, remote } = await fleet();
  const agent = a.agent(`${MEND}; mv '${remote}' '${remote}.away'`);
  const warnings = [];
  const onProgress = ({ type, text }) => {
    if (type === "warning" && warnings.push(text) === 1) fs.renameSync(`${remote}.away`, remote);
  };
  const input = { objective: "Mend", check: [CHECK], watch: true, host_command: agent.flags[1] };
  expect((await (await library(a)).run(input, { onProgress })).stop).toBe("done");
  expect(warnings).toEqual([expect.stringMatching(/^Trying again. The remote origin failed/)]);
});

test("a watch that starts while the server is down waits for it", async () => {
  const box = await POSTGRES.sandbox();
  await (await library(box)).goalAdd({ objective: "Mend", id: "g", check: [CHECK] });
  let run: ReturnType<typeof box.start>;
  await POSTGRES.crash(async () => {
    run = box.start(["--json", "run", "--watch", "--goal", "g", "--host-command", MEND]);
    await once(run.child.stderr, "data");
  });
  expect(await run.ended).toMatchObject({ code: 0, stderr: expect.stringContaining("Trying again") });
});

test("the same objective, given on two machines at once, is one goal and one turn", async () => {
  const { a, b } = await fleet();
  const pawls = [await library(a), await library(b)];
  await Promise.all(pawls.map((pawl) => pawl.run({ objective: "Mend", check: [CHECK], host_command: MEND })));
  expect(await POSTGRES.sql(a, "select count(*)::int from charges")).toEqual([{ count: 1 }]);
});

test("a secret never reaches the remote, from a turn or from uncommitted files", async () => {
  const { a, b, onRemote } = await fleet();
  const onA = await library(a);
  await onA.configSet({ name: "leaks.patterns", value: "hush-[0-9]+" });
  a.write("notes.txt", "hush-1\n");
  await onA.goalAdd({ objective: "Mend", id: "g", check: [CHECK] });
  await expect(onA.run({ with_uncommitted: true, host_command: "true" })).rejects.toMatchObject({
    code: "private_files",
  });
  fs.rmSync(`${a.project}/notes.txt`);

  const leaky = a.agent(`${MEND}; echo hush-2 > key.txt; test $N = 1 || ${say({ outcome: "replan" })}`);
  const run = await onA.run({ turns: 2, host_command: leaky.flags[1] });
  expect(kindsOf(run)).toEqual(["validation_failed", "replan_required"]);
  expect(onRemote("cat-file", "--batch-all-objects", "--batch")).not.toContain("hush");
  expect((await b.ok("goal", "diff")).files).toEqual([]);
});

test("a clone that is behind undoes nothing, and one that is ahead brings its commits in", async () => {
  const { a, b } = await fleet();
  const [onA, onB] = [await library(a), await library(b)];
  a.write("newer.txt", "only on a\n");
  a.commit("newer");
  await onA.goalAdd({ objective: "Keep going", id: "g" });
  await onA.run({ host_command: "true", turns: 1 });
  await onB.todoAdd({ title: "One" });
  await onB.run({ host_command: "date +%N >> one.txt" });
  expect(b.onBranch("g", "newer.txt")).toBe("only on a");

  a.git("push", "-q", "origin", "main");
  b.git("pull", "-q", "--ff-only");
  b.write("newest.txt", "only on b\n");
  b.commit("newest");
  for (const pawl of [onB, onA]) {
    await pawl.todoAdd({ title: "More" });
    await pawl.run({ host_command: "date +%N >> one.txt" });
  }
  expect(a.onBranch("g", "newest.txt")).toBe("only on b");

  b.git("reset", "-q", "--hard", "HEAD~");
  await onB.todoAdd({ title: "Last" });
  await onB.run({ host_command: "date +%N >> one.txt" });
  expect([b.onBranch("g", "newer.txt"), b.onBranch("g", "newest.txt")]).toEqual(["only on a", undefined]);
});

test("a machine whose clock is hours off is leased and charged by the server's", async () => {
  const { a, b } = await fleet();
  await a.ok("goal", "add", "Mend", "--check", CHECK);
  b.skipMinutes(-300);
  const [{ id, slots, started_at, ended_at }] = (await b.ok("run", ...b.agent(MEND).flags)).turns;
  const { evidence } = await a.ok("turn", "show", id);
  expect([slots, ended_at > started_at, evidence.at(-1).at >= started_at]).toEqual([1, true, true]);
});

test("a crash of the server in the middle of a turn loses and repeats nothing", async () => {
  const { a, b } = await fleet();
  await a.ok("goal", "add", "Mend", "--check", CHECK);
  const agent = heldAgent(b, `${MEND}; touch "$ROOT/ended"`);
  const run = b.start(["--json", "run", ...agent.flags]);
  await agent.began();
  await POSTGRES.crash(async () => {
    agent.go();
    await eventually("the agent to end", () => b.read("../ended") !== undefined);
  });
  const ran = JSON.parse((await run.ended).stdout);
  expect([ran.stop, kindsOf(ran), agent.calls().length]).toEqual(["done", ["validated_completion"], 1]);
  expect((await a.ok("quota", "status")).quota.spent_slots).toBe(1);
});
