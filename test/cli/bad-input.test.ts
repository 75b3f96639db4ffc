import { expect, test } from "vitest";
import { SIZE } from "../../src/kernel/limits.ts";
import { eventsOf, open, refused } from "../library/open.ts";
import { Sandbox } from "../support/sandbox.ts";

async function withTodo() {
  const box = new Sandbox();
  const pawl = await open(box);
  await pawl.goalAdd({ objective: "Tidy up", id: "parser" });
  return { box, pawl, todo: (await pawl.todoAdd({ title: "Sweep" })).todo };
}

test.each([
  ["stauts", "unknown_command", "stauts", '"status"'],
  ["todo lsit", "unknown_command", "lsit", '"todo list"'],
  ["list", "unknown_command", "list", '"goal list" or "todo list"'],
  ["inbox list", "unknown_command", "list", '"inbox"?'],
  ["version", "unknown_command", "version", "--version"],
  ["goal", "bad_usage", "add, draft", "pawl goal --help"],
  ["--limit 3 todo list", "unknown_flag", "--limit", "go after it"],
  ["--gaol parser status", "unknown_flag", "--gaol", "--goal"],
  ["todo add x --chek y", "unknown_flag", "--chek", "--check?"],
  ["todo add x -priority 1", "unknown_flag", "-priority", "--priority?"],
  ["todo add x --check", "missing_value", "--check", "--help"],
  ["goal add x --check --json", "missing_value", "--check", "--check=--json"],
  ["todo list --all=yes", "bad_usage", "--all=yes", "--help"],
  ["todo add two words", "bad_usage", "words", "quotes"],
  ["todo add", "missing_value", "TITLE", "--help"],
  ["todo add x --priority 1 --priority 2", "bad_usage", "1 and 2", "once"],
  ["todo add x --priority 9", "bad_value", "9", "mean 4?"],
  ["todo add x --priority -1", "bad_value", "-1", "mean 0?"],
  ["todo add x --for onwer", "bad_value", "onwer", "mean owner?"],
  ["todo add x --path ../up", "bad_value", "../up", "--help"],
  ["quota set --compute 50%", "bad_value", "50%", "mean 0.5?"],
  ["quota set --max-turns non", "bad_value", "non", "mean none?"],
  ["quota set", "missing_value", "No change", "--help"],
  ["todo claim --agent me --lease 5min", "bad_value", "5min", "mean 5m?"],
  ["todo claim", "missing_value", "--agent", "PAWL_AGENT"],
  ["run x --check true --turn-timeout 30", "bad_value", "30", "mean 30m?"],
  ["run x --check true --host cluade", "bad_value", "cluade", "mean claude?"],
  ["run --parallel 0", "bad_value", "0", "mean 1?"],
  ["run x --all-projects", "bad_usage", "--all-projects", "objective"],
  ["run --host codex --fallback-host codex", "bad_usage", "own fallback", "another host"],
  ["todo add x --cron @daily --tz Asia/Shangai", "bad_value", "Shangai", '"Asia/Shanghai"'],
  ["monitor add x --command true", "missing_value", "--every", "--help"],
  ["todo add x --goal praser", "unknown_goal", "praser", '"parser"'],
  ["goal add x --id My/Goal", "bad_value", "My/Goal", '"my-goal"'],
  ["goal add x --id parser", "duplicate_id", "parser", "--id parser-2"],
  ["config set hosts.claude.modle x", "unknown_setting", "modle", '"hosts.claude.model"'],
  ["status --format jsno", "bad_value", "jsno", '"json"'],
  ["status -C nowhere", "bad_value", "nowhere", "folder"],
])("pawl %s exits 2, names the fault and changes nothing", async (line, code, named, hinted) => {
  const { box, pawl } = await withTodo();
  const before = await eventsOf(pawl, "parser");
  expect((await box.exits(2, ...line.split(" "))).error).toEqual({
    code,
    message: expect.stringContaining(named),
    hint: expect.stringContaining(hinted),
  });
  expect(await eventsOf(pawl, "parser")).toEqual(before);
  expect((await pawl.goalList()).total).toBe(1);
});

test("a mistyped id suggests the right one", async () => {
  const { pawl, todo } = await withTodo();
  const { gate } = await pawl.ask({ title: "Which?", no_block: true });
  const { turn } = await pawl.todoClaim({ agent: "me" });
  for (const [id, call] of [
    [todo.id, (typed) => pawl.todoAdd({ title: "Mop", after: [typed] })],
    [gate.id, (typed) => pawl.inboxAnswer({ gate: typed, value: "approve" })],
    [turn.id, (typed) => pawl.turnShow({ turn: typed })],
  ]) {
    expect(await refused(call(id.slice(0, -1)))).toMatchObject({ exitCode: 2, hint: expect.stringContaining(id) });
  }
});

test("text at its limit is kept whole, and longer text is refused in a short message that states the limit", async () => {
  const { pawl } = await withTodo();
  const title = "字".repeat(SIZE.title);
  expect((await pawl.todoAdd({ title })).todo.title).toBe(title);
  for (const [limit, call] of [
    [SIZE.title, () => pawl.todoAdd({ title: `${title}!` })],
    [SIZE.note, () => pawl.refreshState({ next_action: "x".repeat(5_000_000) })],
    [SIZE.list, () => pawl.todoAdd({ title: "x", path: Array(SIZE.list + 1).fill("a") })],
  ]) {
    const { exitCode, message } = await refused(call());
    expect([exitCode, message]).toEqual([2, expect.stringContaining(` ${limit} `)]);
    expect(message.length).toBeLessThan(300);
  }
});

test("PAWL_AGENT is held to the rule for --agent", async () => {
  const { box } = await withTodo();
  const pawl = await open(box, { env: { PAWL_AGENT: "two\nlines" } });
  expect(await refused(pawl.todoClaim())).toMatchObject({
    exitCode: 2,
    message: expect.stringContaining("PAWL_AGENT"),
  });
});
