import fs from "node:fs";
import { join } from "node:path";
import { expect, test as unitTest } from "vitest";
import { placeOfRemote, withoutCredentials } from "../../src/providers/git/remote.ts";
import { library, POSTGRES } from "../store/engines.ts";
import { CHECK, MEND, Sandbox, say } from "../support/sandbox.ts";
import { addOrigin, cloneOn, fleet } from "./fleet.ts";

const { test } = POSTGRES;
const idsOn = async (box) => (await box.ok("goal", "list")).goals.map(({ id }) => id).sort();

test("what a project had before it was shared is the same project's in another folder", async () => {
  const a = await POSTGRES.sandbox();
  const remote = addOrigin(a);
  const onA = await library(a);
  await onA.run({ objective: "Mend", id: "g", check: [CHECK], host_command: MEND });
  await onA.noteAdd({ text: "Keep lines short" });
  const asking = { title: "Tabs or spaces?", option: ["tabs", "spaces"], no_block: true };
  await onA.goalAdd({ objective: "Keep going", id: "open" });
  await onA.inboxAnswer({ gate: (await onA.ask(asking)).gate.id, value: "tabs", always: true });
  expect((await onA.connect({ remote: "origin" })).project).toEqual({ root: a.project, git: true, remote });

  const b = cloneOn(a, remote);
  const onB = await library(b);
  expect((await onB.goalShow({ id: "g" })).goal.project).toBe(b.project);
  await onB.goalAdd({ objective: "From elsewhere", id: "later" });
  expect((await onB.ask({ ...asking, goal: "later" })).gate.answer).toBe("tabs");
  await onB.noteAdd({ text: "Keep lines short" });
  await onB.noteAdd({ text: "Prefer plain words" });
  expect((await onA.noteList()).total).toBe(2);
  expect(await idsOn(a)).toEqual(["g", "later", "open"]);
  expect((await onB.export()).text).toBe((await onA.export()).text);
  expect(
    await POSTGRES.sql(a, "select distinct data::json->>'project' as name, data::json->>'shared' as shared from goals"),
  ).toEqual([{ name: a.project, shared: null }]);
  await onB.goalLand({ id: "g" });
  expect([b.read("answer.txt"), a.read("answer.txt")]).toEqual(["42\n", "41\n"]);
  expect([(await onA.goalLand({ id: "g" })).landed, a.read("answer.txt")]).toEqual(["commits", "42\n"]);
  expect((await onB.goalLand({ id: "g" })).landed).toBe("already");

  fs.renameSync(b.project, `${b.project}-moved`);
  b.project += "-moved";
  expect(await idsOn(b)).toEqual(["g", "later", "open"]);
});

test("a machine that meets a project nobody has shared says so, harms nothing, and may connect first", async () => {
  const a = await POSTGRES.sandbox();
  const remote = addOrigin(a);
  const [onA, b] = [await library(a), cloneOn(a, remote)];
  await onA.goalAdd({ objective: "Keep going", id: "g" });
  await onA.todoAdd({ title: "One" });
  await onA.run({ host_command: "touch one.txt" });
  await onA.monitorAdd({ title: "Mine", command: "true", every: "1h" });
  fs.renameSync(a.project, `${a.project}-away`);
  const onB = await library(b);
  expect((await b.text("--json", "run")).stderr).toContain(`g in ${a.project}, which is not on this machine`);
  expect((await onB.monitorPoll({ all_projects: true })).monitors).toEqual([]);

  b.git("clone", "-q", "--no-local", remote, a.project);
  await expect(onB.run({ goal: "g" })).rejects.toMatchObject({ code: "missing_commits" });
  fs.rmSync(a.project, { recursive: true });
  fs.renameSync(`${a.project}-away`, a.project);

  // A session that has only just looked at the store must still see the other's connection.
  const onlyJust = await library(a);
  await onlyJust.status();
  await onB.connect({ remote: "origin" });
  await onlyJust.connect({ remote: "origin" });
  await onA.connect({ remote: "origin" });
  expect((await onA.monitorPoll({})).monitors).toHaveLength(1);
  expect((await b.ok("goal", "diff")).files).toEqual(["one.txt"]);
});

test("work by hand in the same folder of another machine undoes nothing", async () => {
  const { a, b, remote } = await fleet();
  await (await library(a)).goalAdd({ objective: "Keep going", id: "g" });
  for (const [name, { env }] of Object.entries({ a, b })) {
    fs.rmSync(a.project, { recursive: true });
    b.git("clone", "-q", remote, a.project);
    const pawl = await library({ project: a.project, env });
    const { todo } = await pawl.todoAdd({ title: name });
    await pawl.todoClaim({ agent: name });
    a.write(`${name}.txt`, "typed\n");
    await pawl.todoComplete({ todo: todo.id, agent: name, evidence: "Typed" });
  }
  expect((await a.ok("goal", "diff")).files).toEqual(["a.txt", "b.txt"]);
});

test("a fork, or another project on the same remote, is not taken for it", async () => {
  const { a, b, remote } = await fleet();
  await a.ok("goal", "add", "Mend", "--id", "g", "--check", CHECK);
  b.git("remote", "remove", "origin");
  expect(await idsOn(b)).toEqual([]);

  const other = new Sandbox({ "other.txt": "" }, { env: { PAWL_DATABASE_URL: a.env.PAWL_DATABASE_URL } });
  other.git("remote", "add", "refs", remote);
  await other.ok("connect", "--remote", "refs");
  expect(await idsOn(other)).toEqual([]);

  const { goals } = await other.ok("status", "--goal", "g");
  expect(goals).toMatchObject([{ state: "blocked_health", reason: expect.stringContaining("no clone") }]);
  expect((await other.ok("run", "--all-projects", "--host-command", MEND)).turns).toEqual([]);
  expect((await other.ok("doctor")).checks.filter(({ name }) => name === "remote")).toMatchObject([{ status: "ok" }]);

  await b.ok("connect", "--remote", `file://${remote}`);
  expect(await idsOn(b)).toEqual(["g"]);

  fs.rmSync(a.project, { recursive: true });
  fs.cpSync(other.project, a.project, { recursive: true });
  expect((await other.exits(1, "status", "-C", a.project)).error.code).toBe("other_project");
});

test("a remote that will not do is refused, and nothing is shared", async () => {
  const box = await POSTGRES.sandbox();
  const remote = addOrigin(box);
  const pawl = await library(box);
  const codeOf = (input) => pawl.connect(input).catch(({ code }) => code);
  expect(await codeOf({ remote: "orign" })).toBe("bad_value");
  expect(await codeOf({ remote: "--upload-pack=touch:x" })).toBe("bad_value");
  expect(await codeOf({ remote: "ext::sh" })).toBe("bad_value");
  expect(await codeOf({ remote: "origin", agent: "eager" })).toBe("owner_only");
  fs.writeFileSync(join(remote, "hooks/pre-receive"), "#!/bin/sh\nexit 1\n", { mode: 0o755 });
  expect(await codeOf({ remote: "origin" })).toBe("remote_failed");
  expect((await pawl.connect()).project.remote).toBeNull();
});

test("work by hand in one clone is the next turn's start in another, and gc clears the remote too", async () => {
  const { a, b, onRemote } = await fleet();
  const [onA, onB] = [await library(a), await library(b)];
  await onA.goalAdd({ objective: "Keep going", id: "g" });
  const { todo } = await onA.todoAdd({ title: "By hand" });
  await onB.todoClaim({ agent: "me" });
  expect((await onA.workers()).other_turns).toMatchObject([{ agent: "me", host: null }]);
  b.write("hand.txt", "typed\n");
  await onB.todoComplete({ todo: todo.id, agent: "me", evidence: "Typed" });
  await onA.todoAdd({ title: "By a runner", check: "test -f right.txt" });
  await onA.run({ host_command: "test -f wrong.txt && mv wrong.txt right.txt || touch wrong.txt" });
  expect(a.onBranch("g", "hand.txt")).toBe("typed");

  const refs = () => onRemote("for-each-ref", "--format=%(refname)", "refs/pawl/g/").split("\n");
  const before = refs();
  a.skipMinutes(8 * 24 * 60);
  const removed = (await a.ok("gc")).removed.filter(({ kind }) => kind === "ref").map(({ name }) => name);
  expect(removed).not.toEqual([]);
  expect(refs()).toEqual(before.filter((ref) => !removed.includes(ref)));
  expect((await onB.goalDiff({})).files).toEqual(["hand.txt", "right.txt"]);
});

unitTest.for([
  ["https://me:hunter@host/a.git", "https://host/a.git"],
  ["https://hunter@host/a.git", "https://host/a.git"],
  ["ssh://git:hunter@host/a.git", "ssh://git@host/a.git"],
  ["git@host:a.git", "git@host:a.git"],
])("the store is told %s as %s", ([url, shown]) => {
  expect(withoutCredentials(url)).toBe(shown);
});

unitTest("the spellings of one remote are one place, and another owner's is not", () => {
  const urls = [
    "https://me:hunter@host/o/r.git/",
    "git@host:o/r.git",
    "ssh://git@host:2222/o/r",
    "git@host:fork/r.git",
  ];
  expect(urls.map(placeOfRemote)).toEqual(["host/o/r", "host/o/r", "host/o/r", "host/fork/r"]);
});

test("a review loop that another clone has landed is not paid for again in one that has not pulled", async () => {
  const { a, b } = await fleet();
  const [onA, onB] = [await library(a), await library(b)];
  const findings = [{ severity: "high", file: "answer.txt", summary: "The answer is wrong" }];
  const review = `if grep -q 41 answer.txt; then ${say({ findings })}; else ${say({ findings: [], pass: true, reason: "Mended" })}; fi`;
  const loop = { until: "resolved", check: [CHECK], host_command: MEND, reviewer_command: [review] } as const;
  await onA.evolve(loop);
  await onB.goalLand();
  expect((await onA.evolve(loop)).stop).toBe("resolved");
  expect(await idsOn(a)).toEqual(["evolve"]);
});
