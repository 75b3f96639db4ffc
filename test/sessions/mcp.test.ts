import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { eventsOf, open } from "../library/open.ts";
import { CHECK, eventually, Sandbox, WRONG_ANSWER } from "../support/sandbox.ts";
import { connect } from "./client.ts";

async function withWork(goal = {}, files = WRONG_ANSWER) {
  const box = new Sandbox(files);
  const pawl = await open(box);
  await pawl.goalAdd({ objective: "Mend the answer", id: "g", check: [CHECK], ...goal });
  const { todo } = await pawl.todoAdd({ title: "Make it 42", check: goal.check?.[0] ?? CHECK });
  return { box, pawl, todo };
}

test("eight tools in 6 KB take a goal from a claim to proof, and each write is an agent's through MCP", async () => {
  const { box, pawl, todo } = await withWork({ scope: ["answer.txt"], guard: ["Keep it a number"] });
  const { client, ok, fails } = await connect(box, { flags: [], name: "some-editor" });
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name).join(" ")).toBe("status claim update complete add ask notes inbox");
  expect(Buffer.byteLength(JSON.stringify({ tools }))).toBeLessThanOrEqual(6_000);

  expect(await ok("status")).toContain(`Should-run says yes. ${todo.id} (Make it 42) is ready.`);
  expect(await ok("claim")).toMatch(/Change only +answer.txt.*Keep it a number.*Make it 42.*call complete\.$/s);
  expect(await ok("status")).toContain(`You still hold ${todo.id}`);
  await ok("update", { note: "It says 41" });
  expect(await fails("complete")).toMatch(/^validation_failed: .*the answer is 41.*the lease is still yours/s);
  box.write("answer.txt", "42\n");
  expect(await ok("complete", { handoff: "All is well" })).toMatch(/done and verified.*says no.*The goal is done/s);

  expect((await pawl.goalShow()).goal).toMatchObject({ status: "done", handoff: "All is well" });
  const events = (await eventsOf(pawl, "g")).filter(({ event }) => /^(turn|quota)\./.test(event));
  expect(events.map(({ event }) => event)).toContain("quota.spent");
  for (const { by } of events) expect(by).toEqual({ role: "agent", agent: "some-editor", surface: "mcp" });
});

test("an agent adds, asks and keeps notes, and what needs the owner waits for them", async () => {
  const { box, pawl } = await withWork();
  const { ok } = await connect(box);
  await ok("notes", { add: "租约 must be renewed", path: "src", search: null });
  expect(await ok("notes", { search: "租约" })).toContain("must be renewed");
  expect(await ok("notes", { search: "zebra" })).toBe("No note has any of these words.");
  expect(await ok("add", { title: "Lint", check: "touch ran", objective: "" })).toContain("must approve its check");
  expect(await ok("add", { objective: "Another", goal: "h" })).toMatch(/still open.*pawl inbox --goal h$/s);
  await ok("claim", { goal: "g" });
  expect(await ok("ask", { title: "Which?", option: ["a", "b"] })).toContain("waits in the owner's inbox");
  expect(await ok("update", { note: "Stuck on a question", release: true })).toContain("Your turn has ended");
  expect(await ok("inbox", { request: "quota set --max-turns none", goal: "g" })).toContain("still open");

  const { cards } = await pawl.inbox({ all: true });
  expect(
    cards
      .map(({ cause, goal }) => `${cause} ${goal}`)
      .sort()
      .join(),
  ).toBe("command g,proposal h,question g,request g");
  expect((await pawl.quotaStatus({ goal: "g" })).quota.max_turns).toBe(100);
  expect(await ok("status")).toMatch(/Goal g:.*3 cards wait.*Name a goal/s);
});

test("an error names the input or the tool that mends the call", async () => {
  const { box, pawl } = await withWork({ max_turns: 1 });
  const { ok, fails } = await connect(box);
  expect(await fails("clam")).toContain('Did you mean "claim"?');
  expect(await fails("claim", { agent: "owner" })).toMatch(/no input "agent".*the inputs todo, goal, loop/s);
  expect(await fails("update", {})).toContain("`note` is missing");
  expect(await fails("update", { note: "x" })).toMatch(/`todo` is missing.*the claim tool$/s);
  expect(await fails("add", { title: "x", priority: 9 })).toMatch(/`priority` 9 is not valid.*from 0 to 4/);
  expect(await fails("add", { title: "x", scope: ["a"] })).toContain("`scope` does not go with `title`");
  expect(await fails("add", { title: "x".repeat(100_000) })).toMatch(/^.{1,400}$/s);
  expect(await fails("notes", {})).toContain("one of `add` and `search`");
  expect(await fails("status", { goal: "gg" })).toMatch(/Did you mean "g".*the status tool$/s);
  expect(await fails("inbox", { request: "inbox answer gate_1 approve" })).toContain("terminal of their own");

  const { todo } = await pawl.todoAdd({ title: "No check", priority: 0 });
  expect(await fails("complete", { todo: todo.id })).toMatch(/no live lease.*Claim it: the claim tool$/s);
  await ok("claim");
  expect(await fails("complete")).toContain("`evidence`");
  await ok("update", { note: "Enough", release: true, goal: "g" });
  expect(await fails("inbox", { request: "quota set --max-truns 5" })).toContain("pawl quota set --help");
  expect(await fails("claim")).toMatch(/^not_claimable: The window's quota is used up.*inbox with a request\.$/s);
});

test("two sessions under one name keep to their own leases", async () => {
  const { box, pawl, todo } = await withWork();
  await pawl.todoAdd({ title: "Second" });
  const [one, other] = await Promise.all([connect(box), connect(box)]);
  await one.ok("claim");
  await other.ok("claim");
  await one.ok("ask", { title: "Mine?" });
  const [card] = (await pawl.inbox()).cards;
  expect(card.todos.map(({ id }) => id)).toEqual([todo.id]);

  await pawl.inboxAnswer({ gate: card.id, value: "approve" });
  await pawl.todoRelease({ todo: todo.id });
  await other.ok("update", { note: "Later", release: true });
  await other.ok("claim", { todo: todo.id });
  expect(await one.fails("update", { note: "Late" })).toMatch(/^lease_lost/);
});

const SLOW = {
  ...WRONG_ANSWER,
  "slow.sh":
    'grep -q 42 answer.txt || exit 1\necho run >> "$ROOT/runs"\nuntil [ -e "$ROOT/go" ]; do sleep 0.05; done\n! test -e late-fault\n',
};

async function verifying(flags) {
  const { box, pawl } = await withWork({ check: ["sh slow.sh"] }, SLOW);
  const server = await connect(box, { flags: ["--agent", "ann", ...flags], env: { ROOT: box.root } });
  await server.ok("claim");
  box.write("answer.txt", "42\n");
  return { box, pawl, ...server };
}

test("a slow verification reports progress, outlasts a call that gave up, and runs once", async () => {
  const { box, client, ok } = await verifying(["--wait", "1s"]);
  await expect(client.callTool({ name: "complete" }, { timeout: 50 })).rejects.toThrow(/timed out/);
  await eventually("the check to run", () => box.read("../runs"));
  expect(await ok("complete")).toMatch(/^Still verifying: check sh slow.sh with the change .*same call again/);

  const told = [];
  const again = () => ok("complete", {}, { onprogress: ({ message }) => told.push(message) });
  const waiting = again();
  await client.ping();
  box.write("../go", "");
  let answer = await waiting;
  while (answer.startsWith("Still")) answer = await again();
  expect(answer).toContain("done and verified");
  expect(told.join("\n")).toContain("check sh slow.sh");
  expect(box.read("../runs")).toBe("run\n");
});

test("a verification ends well after its client has gone", async () => {
  const { box, pawl, client } = await verifying([]);
  client.callTool({ name: "complete" }).catch(() => undefined);
  await eventually("the check to run", () => box.read("../runs"));
  client.transport._process.stdin.end();
  box.write("../go", "");
  await eventually("the goal to be done", async () => (await pawl.goalShow()).goal.status === "done");
  expect((await pawl.history()).turns).toMatchObject([{ result_kind: "validated_completion" }]);
});

test("with no todo left, a claim has the criteria that are due verified", async () => {
  const { box, pawl } = await withWork();
  const { ok } = await connect(box);
  await pawl.todoAdd({ title: "Later" });
  await ok("claim");
  box.write("answer.txt", "42\n");
  await ok("complete");
  await ok("claim");
  await ok("complete", { evidence: "Nothing to do" });
  await pawl.goalEdit({ check: [CHECK, "true"] });
  expect(await ok("claim")).toMatch(/Nothing was claimed.*The goal is done/s);
});

test("a verdict that came between two calls is kept, unless it is a refusal of files that have changed", async () => {
  const { box, pawl, ok, fails } = await verifying(["--wait", "1s"]);
  const unseen = async (kind) => {
    rmSync(join(box.root, "go"), { force: true });
    const before = (await eventsOf(pawl, "g")).length;
    expect(await ok("complete")).toMatch(/^Still verifying/);
    box.write("../go", "");
    const since = async () => (await eventsOf(pawl, "g")).slice(0, -before);
    await eventually(kind, async () => (await since()).some(({ event }) => event === kind));
  };
  box.write("late-fault", "one");
  await unseen("turn.refused");
  expect(await fails("complete")).toMatch(/^validation_failed/);
  await unseen("turn.refused");
  rmSync(join(box.project, "late-fault"));
  await unseen("quota.spent");
  expect(await ok("complete")).toContain("done and verified");
});

test("a session holds one todo, hears what the owner says meanwhile, and puts down one that waits for them", async () => {
  const { box, pawl, todo } = await withWork();
  await pawl.todoAdd({ title: "Second" });
  const { ok } = await connect(box);
  await ok("claim");
  await ok("ask", { title: "Which store?", option: ["pg", "sqlite"] });
  await pawl.inboxAnswer({ gate: (await pawl.inbox()).cards[0].id, value: "pg" });
  await pawl.steer({ text: "No new files" });
  const told = /Which store\? → pg\nThe owner's correction: No new files/;
  for (const [tool, input] of [["status"], ["update", { note: "Waiting" }]])
    expect(await ok(tool, input)).toMatch(told);
  expect(await ok("claim")).toMatch(/^Nothing new was claimed.*Make it 42.*Which store/s);

  await ok("ask", { title: "And which port?" });
  expect(await ok("claim")).toMatch(/Claimed todo_\w+: Second/);
  expect((await pawl.todoShow({ todo: todo.id })).todo.status).toBe("open");
  await ok("ask", { title: "And which name?" });
  expect(await ok("claim")).toMatch(/^Nothing was claimed.*And which name.*call inbox\.$/s);
  expect((await pawl.todoList({ status: "claimed" })).total).toBe(1);
});

test("a todo that waits with edits in the checkout is not left for another, and a refusal says how to undo them", async () => {
  const { box, pawl } = await withWork();
  await pawl.todoAdd({ title: "Second" });
  const { ok, fails } = await connect(box);
  await ok("claim");
  box.write("check.sh", "true\n");
  for (const _ of [1, 2]) await fails("complete");
  expect(await ok("claim")).toMatch(/^Nothing was claimed.*says no.*Accept the change to check.sh/s);
  await pawl.inboxAnswer({ gate: (await pawl.inbox()).cards[0].id, value: "refuse" });
  expect(await ok("status")).toMatch(/Put them back: git diff .* \| git apply/);
});

test("claims that come together take one todo, whose goal is then the default and whose terms are kept fresh", async () => {
  const { box, pawl, todo } = await withWork({ scope: ["a"] });
  await pawl.todoAdd({ title: "Second" });
  await pawl.goalAdd({ objective: "Other", id: "h" });
  const { ok } = await connect(box);
  await Promise.all([ok("claim", { goal: "g" }), ok("claim", { goal: "g" })]);
  expect((await pawl.todoList({ goal: "g", status: "claimed" })).total).toBe(1);
  await pawl.goalEdit({ id: "g", scope: ["b"] });
  expect(await ok("claim")).toMatch(/Change only +b\n/);
  await ok("add", { title: "Third" });
  expect((await pawl.todoList({ goal: "g" })).total).toBe(3);

  const restarted = await connect(box);
  await restarted.ok("update", { todo: todo.id, note: "Back" });
  expect(await restarted.ok("claim")).toMatch(/^Nothing new was claimed/);
  await pawl.todoRelease({ todo: todo.id });
  await restarted.ok("ask", { title: "Still wanted?" });
  expect((await pawl.inbox()).cards[0].todos).toMatchObject([{ id: todo.id }]);
});
