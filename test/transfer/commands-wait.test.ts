import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { codeOf } from "../library/open.ts";
import { SQLITE } from "../store/engines.ts";
import { CHECK, MEND, say } from "../support/sandbox.ts";
import { place, rewritten } from "./moving.ts";

/** A command that leaves its name in the home of whichever sandbox runs it. */
const mark = (name) => `touch "$HOME/ran-${name}"`;
const ran = ({ box }) => readdirSync(box.env.HOME).flatMap((name) => name.match(/(?<=^ran-).*/) ?? []);

async function moved(from, withCommits = true) {
  const to = await place(SQLITE, withCommits ? from : undefined);
  return { ...to, warnings: (await to.load(await from.exported())).warnings };
}

async function mended() {
  const from = await place();
  await from.pawl.run({ objective: "Mend", id: "g", check: [`${mark("check")}; ${CHECK}`], host_command: MEND });
  return from;
}

const proofIn = async ({ pawl }) => (await pawl.goalShow()).goal.criteria[0].proof;

test("nothing that an export names runs before the owner approves the card that lists it", async () => {
  const from = await place();
  const contract = {
    check: [mark("check")],
    setup: mark("setup"),
    probe: mark("probe"),
    probe_every: "1s",
    allow: ["deploy *"],
  };
  await from.pawl.goalAdd({ objective: "Tidy", id: "g", ...contract });
  const hosts = { host_command: `${mark("host")}; ${say({ outcome: "wait" })}`, reviewer_command: [mark("reviewer")] };
  await from.pawl.run({ ...hosts, review: true, turns: 1 });
  const owners = (await from.pawl.todoAdd({ title: "Yours", for: "owner", check: mark("owner") })).todo.id;
  const leased = (await from.pawl.todoAdd({ title: "Leased", check: mark("leased") })).todo.id;
  await from.pawl.todoAdd({ title: "Ready", check: mark("todo") });
  await from.pawl.todoClaim({ todo: leased, agent: "me" });
  await from.pawl.monitorAdd({ title: "Watch", command: mark("monitor"), every: "1s" });

  const to = await moved(from);
  const { pawl } = to;
  expect(to.warnings).toEqual([expect.stringContaining("your approval"), expect.stringContaining("is leased")]);
  const [card] = await to.cards();
  for (const name of ["check", "setup", "probe", "host", "reviewer", "owner", "leased", "todo", "monitor"])
    expect(card.must_know).toContain(mark(name));
  expect(card.must_know).toContain("- Hosts may use: deploy *");

  expect(await pawl.run({ policy: "any_default", consumer: "ai" })).toMatchObject({ stop: "operator_gate", turns: [] });
  await pawl.monitorPoll();
  await pawl.refreshState();
  await pawl.goalResume();
  expect(await codeOf(pawl.todoClaim({ agent: "other" }))).toBe("not_claimable");
  expect(await codeOf(pawl.todoComplete({ todo: owners }))).toBe("gate_open");
  expect(await codeOf(pawl.todoComplete({ todo: leased, agent: "me" }))).toBe("gate_open");
  expect(await codeOf(pawl.goalLand({ partial: true }))).toBe("gate_open");
  expect(await codeOf(pawl.goalAmend({ text: "Also sweep" }))).toBe("gate_open");
  expect(await codeOf(pawl.inboxAnswer({ gate: card.id, value: "approve", agent: "me" }))).toBe("owner_only");
  expect(ran(to)).toEqual([]);

  await to.approve();
  await pawl.todoComplete({ todo: leased, agent: "me" });
  await pawl.monitorPoll();
  expect(ran(to)).toEqual(expect.arrayContaining(["setup", "check", "leased", "monitor"]));
});

test("a goal that is done asks only once something would run", async () => {
  const to = await moved(await mended());
  expect([await to.cards(), await proofIn(to), (await to.pawl.inboxLog()).gates]).toEqual([[], "fresh", []]);
  expect(await codeOf(to.pawl.goalLand())).toBe("gate_open");
  const [{ id }] = await to.cards();
  expect((await to.pawl.inboxAnswer({ gate: id, value: "reject" })).goal.status).toBe("done");
  expect(await codeOf(to.pawl.inboxUndo({ gate: id }))).toBe("not_undoable");

  const { todo } = await to.pawl.todoAdd({ title: "More", agent: "me" });
  expect(await to.pawl.run()).toMatchObject({ stop: "operator_gate", turns: [] });
  expect(ran(to)).toEqual([]);
  await to.approve();
  await to.pawl.todoCancel({ todo: todo.id });
  expect(await to.pawl.goalLand()).toMatchObject({ landed: "commits", checks: 1 });
  expect(ran(to)).toEqual(["check"]);
});

test.each([
  ["is amended", ({ pawl }) => codeOf(pawl.goalAmend({ id: "g", text: "Also sweep" }))],
  ["gains a monitor", ({ pawl }) => pawl.monitorAdd({ title: "Watch", command: "true", every: "1s" })],
])("a goal that is done brings its card when it %s", async (_, act) => {
  const to = await moved(await mended());
  await act(to);
  expect([await to.cards(), ran(to)]).toMatchObject([[{ cause: "import" }], []]);
});

test("a monitor that only an answer would start again is on the card too", async () => {
  const [from, to] = [await place(), await place()];
  await from.pawl.goalAdd({ objective: "Tidy", id: "g" });
  await from.pawl.monitorAdd({ title: "Watch", command: mark("monitor"), every: "1s", agent: "me" });
  const hidden = { goal: { liveMonitors: [] }, monitor: { status: "removed" }, gate: { grants: [], detail: "" } };
  await to.load(rewritten(await from.exported(), ({ type, data }) => Object.assign(data, hidden[type])));
  const card = (await to.cards()).find(({ cause }) => cause === "import");
  expect(card?.must_know).toContain(mark("monitor"));
});

test("an answer to the card that was read approves no command that a later import brought", async () => {
  const from = await place();
  await from.pawl.goalAdd({ objective: "Tidy", id: "g", check: ["make"] });
  const to = await moved(from);
  const [{ id }] = await to.cards();
  await from.pawl.todoAdd({ title: "Plain" });
  await to.load(await from.exported());
  expect(await to.cards()).toMatchObject([{ id }]);
  await from.pawl.todoAdd({ title: "More", check: "make more" });
  await to.load(await from.exported());
  expect(await codeOf(to.pawl.inboxAnswer({ gate: id, value: "approve" }))).toBe("unknown_gate");
});

test("work that was fetched by name gets its branch, and outlasts git's own sweep", async () => {
  const [from, to] = [await mended(), await place()];
  to.box.git("fetch", "-q", from.box.project, "pawl/g");
  await to.load(await from.exported());
  expect(to.box.onBranch("g", "answer.txt")).toBe("42");
  to.box.git("branch", "-D", "pawl/g");
  to.box.git("gc", "-q", "--prune=now");
  expect((await to.pawl.goalDiff()).files).toEqual(["answer.txt"]);
});

test("rejecting cancels the goal, and a file cannot say that it was approved", async () => {
  const [from, to] = [await place(), await place()];
  await from.pawl.goalAdd({ objective: "Tidy", id: "g", probe: mark("probe") });
  const claim = ({ type, data }) => type === "goal" && Object.assign(data, { importGate: null, pollAt: 1 });
  await to.load(rewritten(await from.exported(), claim));
  await to.pawl.monitorPoll();
  const [{ id }] = await to.cards();
  expect((await to.pawl.inboxAnswer({ gate: id, value: "reject" })).goal.status).toBe("cancelled");
  expect(ran(to)).toEqual([]);
});

test("approval covers what the card showed, and no check that waits at a gate of its own", async () => {
  const from = await place();
  await from.pawl.goalAdd({ objective: "Tidy", id: "g" });
  await from.pawl.todoAdd({ title: "The owner's", check: "make one" });
  await from.pawl.todoAdd({ title: "An agent's", check: "make two", agent: "me" });
  const to = await moved(from);
  await to.approve();
  const causes = async () => (await to.cards()).map(({ cause }) => cause).sort();

  await from.pawl.todoAdd({ title: "Again", check: "make one" });
  await to.load(await from.exported());
  expect(await causes()).toEqual(["command"]);
  await from.pawl.todoAdd({ title: "New", check: "make three" });
  await to.load(await from.exported());
  expect(await causes()).toEqual(["command", "import"]);

  await to.approve();
  for (const check of ["make one", "make two"]) await to.pawl.todoAdd({ title: check, check, agent: "me" });
  expect(await to.cards()).toMatchObject([{ cause: "command", held: 2, must_know: expect.stringContaining("two") }]);
});

test("proof does not count until the commits are fetched", async () => {
  const from = await mended();
  const to = await moved(from, false);
  expect(to.warnings).toEqual([expect.stringContaining("lacks the commits")]);
  expect(await proofIn(to)).toBe("stale");
  expect((await to.pawl.goalReceipt()).receipt.criteria).toMatchObject([{ proof: "stale" }]);
  for (const refusing of [to.pawl.goalLand, to.pawl.goalDiff]) expect(await codeOf(refusing())).toBe("commits_missing");
  await to.pawl.refreshState();
  expect(await to.exported()).toBe(await from.exported());

  to.box.git("fetch", "-q", from.box.project, "+refs/pawl/*:refs/pawl/*");
  await to.load(await from.exported());
  expect(await proofIn(to)).toBe("fresh");
  expect((await to.pawl.goalDiff()).files).toEqual(["answer.txt"]);
});

test("without its commits, a goal's next turn starts from the project's own files", async () => {
  const from = await mended();
  await from.pawl.todoAdd({ title: "Mend it again", check: CHECK });
  const to = await moved(from, false);
  await to.approve();
  expect(await to.pawl.run()).toMatchObject({ stop: "done", turns: [{ result_kind: "validated_completion" }] });
  await to.pawl.goalLand();
  expect(to.box.read("answer.txt")).toBe("42\n");
});

test("a goal with no commands gains no card, and goes on by hand though a lease came without its commits", async () => {
  const from = await place();
  await from.pawl.goalAdd({ objective: "Write", id: "g" });
  const done = { todo: (await from.pawl.todoAdd({ title: "Draft" })).todo.id, agent: "me" };
  await from.pawl.todoClaim(done);
  const to = await moved(from, false);
  expect(await to.cards()).toEqual([]);
  expect(await codeOf(to.pawl.todoComplete({ ...done, evidence: "Written" }))).toBe("no_lease");
  await to.pawl.todoClaim(done);
  expect((await to.pawl.todoComplete({ ...done, evidence: "Written" })).todo.status).toBe("done");
});

test("with only its branch fetched, a goal keeps its work and gives up the edits that were not accepted", async () => {
  const from = await mended();
  await from.pawl.todoAdd({ title: "Add a guide", check: "test -f guide.md" });
  await from.pawl.run({ host_command: "echo draft > notes.md", turns: 1 });
  const to = await place();
  to.box.git("fetch", "-q", from.box.project, "pawl/g:pawl/g");
  to.box.git("reset", "-q", "--hard", from.box.git("rev-parse", "main"));
  expect((await to.load(await from.exported())).warnings).toEqual([expect.stringContaining("your approval")]);
  await to.approve();
  expect(await to.pawl.run({ host_command: "echo guide > guide.md" })).toMatchObject({ stop: "done" });
  expect((await to.pawl.goalDiff()).files).toEqual(["answer.txt", "guide.md"]);
});

test("a review loop that came without its commits drops its round, and makes its fixes again", async () => {
  const from = await place();
  const findings = [{ severity: "high", file: "answer.txt", summary: "The answer is wrong" }];
  const review = `if grep -q 41 answer.txt; then ${say({ findings })}; else ${say({ findings: [], pass: true, reason: "Mended" })}; fi`;
  const loop = { id: "g", until: "resolved" } as const;
  await from.pawl.evolve({ ...loop, check: [CHECK], host_command: MEND, reviewer_command: [review], turns: 3 });
  const to = await moved(from, false);
  await to.approve();
  expect(await to.pawl.evolve(loop)).toMatchObject({ stop: "resolved", findings: [{ status: "fixed" }] });
  expect(to.box.onBranch("g", "answer.txt")).toBe("42");
});

test("a claim on the command line starts such a loop over too, though its small bundle has no loops", async () => {
  const from = await place();
  const findings = [{ severity: "high", file: "answer.txt", summary: "The answer is wrong" }];
  await from.pawl.evolve({
    id: "g",
    check: [CHECK],
    host_command: MEND,
    reviewer_command: [say({ findings })],
    turns: 2,
  });
  const to = await moved(from, false);
  await to.approve();
  const { todo } = await to.pawl.todoAdd({ title: "By hand" });
  const { stdout, stderr } = await to.box.text("todo", "claim", todo.id, "--agent", "me", "--json");
  expect(stderr).toContain("This project lacks the commits of g");
  expect(JSON.parse(stdout)).toMatchObject({ ok: true, todo: { id: todo.id } });
  expect((await to.pawl.findingsList()).findings).toMatchObject([{ status: "open" }]);
});
