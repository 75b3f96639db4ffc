import { expect, test } from "vitest";
import { ENTRIES } from "../../src/table.ts";
import { open } from "../library/open.ts";
import { CHECK, MEND, Sandbox } from "../support/sandbox.ts";

async function withGoal(options?) {
  const box = new Sandbox(undefined, options);
  const pawl = await open(box);
  await pawl.goalAdd({ objective: "Tidy up", id: "g" });
  return { box, pawl };
}

test.each([
  [["--json", "--goal", "g", "todo", "list"]],
  [["todo", "--goal", "g", "--json", "list"]],
  [["todo", "list", "--goal=g", "--format", "json"]],
  [["--format=json", "--debug", "--agent", "list", "--key", "todo", "todo", "list"]],
])("global flags stand anywhere: %j", async (args) => {
  const { box } = await withGoal();
  expect(await box.text(...args)).toEqual({ code: 0, stdout: '{"ok":true,"todos":[],"total":0}\n', stderr: "" });
});

test("an error is one JSON object on stdout, or else text on stderr, with a stack only under --debug", async () => {
  const box = new Sandbox();
  const json = await box.text("todo", "list", "--json");
  expect(JSON.parse(json.stdout)).toEqual({
    ok: false,
    error: { code: "no_goal", message: "This project has no goal.", hint: expect.stringContaining("pawl goal add") },
  });
  expect(json.stderr).toBe("");
  const text = await box.text("todo", "list");
  expect(text).toMatchObject({ code: 2, stdout: "", stderr: expect.stringMatching(/^✗ .*\n.*\n$/) });
  expect((await box.text("todo", "list", "--debug")).stderr).toMatch(/\n +at /);
});

test("with --json a run's progress goes to stderr", async () => {
  const box = new Sandbox();
  const { stdout, stderr } = await box.text("run", "Mend", "--check", CHECK, ...box.agent(MEND).flags, "--json");
  expect(JSON.parse(stdout)).toMatchObject({ ok: true, stop: "done" });
  expect(stderr).toContain("Turn 1");
});

test("a refusal exits 1, and not now exits 3 with ok true", async () => {
  const { box } = await withGoal();
  expect(await box.exits(1, "todo", "claim", "--agent", "me")).toMatchObject({ ok: false });
  expect(await box.exits(3, "quota", "should-run")).toMatchObject({ ok: true, should_run: false, todo: null });
});

test("LoopX's spellings drive a whole tick", async () => {
  const { box } = await withGoal();
  const goal = ["--goal-id", "g", "--execute"];
  const { todo } = await box.ok(...goal, "todo", "add", "--text", "Sweep");
  await box.ok("todo", "claim", "--todo-id", todo.id, "--claimed-by", "me", ...goal);
  const held = ["--todo-id", todo.id, "--agent-id", "me", ...goal];
  expect((await box.ok("todo", "update", ...held, "--text", "Half")).turn.summary).toBe("Half");
  expect((await box.ok("todo", "complete", ...held, "--text", "Swept")).todo).toMatchObject({
    title: "Sweep",
    status: "done",
  });
  expect((await box.ok("quota", "spend-slot", "--agent-id", "me", ...goal)).quota.spent_slots).toBe(1);
});

test("-C acts in another folder, whatever its name", async () => {
  const { box } = await withGoal({ name: "我的 project $(x)" });
  const { stdout } = await box.start(["-C", "我的 project $(x)", "goal", "show", "--json"], { cwd: box.root }).ended;
  expect(JSON.parse(stdout).goal).toMatchObject({ id: "g", project: box.project });
});

test.each([
  "修复 解析器 😀",
  "$(touch x) `touch x`; 'a' \"b\" > x",
  "none",
  "42",
  "-5",
  "- a bullet",
  "-h prints nothing",
  "-C is ignored",
  "--json is broken, a=b",
])("a title and a flag's value stay text: %s", async (text) => {
  const { box } = await withGoal();
  expect((await box.ok("todo", "add", text, "--expect", text)).todo).toMatchObject({
    title: text,
    expected_output: text,
  });
  expect(box.git("status", "--short")).toBe("");
});

test("a flag's own name is text after -- or =", async () => {
  const { box, pawl } = await withGoal();
  expect((await box.text("todo", "add", "--expect=--json", "--", "--json")).stdout).toMatch(
    /^Added todo_\w+: --json\n$/,
  );
  expect((await pawl.todoList()).todos).toMatchObject([{ title: "--json", expected_output: "--json" }]);
});

test("help names every command, and a command's help needs no arguments and makes no store", async () => {
  const box = new Sandbox();
  const general = (await box.text()).stdout;
  const [first, ...more] = general
    .replace(/\n {4,}/g, " ")
    .split("\n\n")
    .slice(2, 5)
    .map((part) =>
      part
        .split("\n")
        .slice(1)
        .map((row) => row.trim().split(/ {2,}/)),
    );
  expect(first.map(([verb]) => verb)).toEqual(["run", "status", "inbox", "goal diff", "goal land"]);
  const named = [
    ...first.map(([verb]) => verb),
    ...more[0].flatMap(([, verbs]) => verbs.split(", ")),
    ...more[1].flatMap(([group, words]) => words.split(", ").map((word) => `${group} ${word}`)),
  ];
  expect(new Set(named)).toEqual(new Set(ENTRIES.map(([, { verb }]) => verb)));
  const { stdout: wide } = await box.text("benchmark", "require", "--help");
  expect(wide).toMatch(/^ {2}--runs <N> {1,20}Runs of each side/m);
  expect(wide).toMatch(/^ {2}--host <claude\S+\n {30}Who does the turns/m);
  const help = await box.text("todo", "add", "--help");
  expect(help.stdout).toContain("Usage: pawl todo add TITLE [flags]");
  expect(await box.text("help", "todo", "add")).toEqual(help);
  expect((await box.text("quota", "-h")).stdout).toContain("quota should-run");
  expect((await box.ok("--version")).version).toMatch(/^\d+\.\d+\.\d+$/);
  expect(box.read("../data/pawl.db")).toBeUndefined();
});

test("a list that is cut short says how to see the rest", async () => {
  const { box, pawl } = await withGoal();
  for (let i = 0; i < 52; i++) await pawl.todoAdd({ title: `Step ${i}` });
  const page = await box.ok("todo", "list");
  expect([page.todos.length, page.total]).toEqual([50, 52]);
  expect((await box.ok("todo", "list", "--all")).todos).toHaveLength(52);
  expect((await box.text("todo", "list", "--limit", "2")).stdout).toMatch(
    /^.*Step 0\n.*Step 1\n… 50 more of 52. Use --limit N or --all.\n$/,
  );
});

test("a finished goal with nothing to land has no next step", async () => {
  const { box, pawl } = await withGoal();
  expect((await box.text("goal", "show")).stdout).toContain("\n\nNext: ");
  await pawl.goalCancel();
  expect((await box.text("goal", "show")).stdout).not.toContain("Next: ");
});

test("a cancelled goal is never shown to a person as done", async () => {
  const { box, pawl } = await withGoal();
  await pawl.goalCancel();
  const shown = [await box.text("status"), await box.text("goal", "show")].map(({ stdout }) => stdout);
  for (const text of [...shown, box.read(".pawl/goals/g/STATE.md")]) {
    expect(text).toContain("cancelled");
    expect(text).not.toContain("done");
  }
});

test("an ordinary command loads none of Intl's data, which is slow", async () => {
  const box = new Sandbox();
  await box.ok("goal", "add", "Ship it");
  const trap = `for (const name of ["Segmenter", "Collator", "DateTimeFormat", "NumberFormat"])
    Intl[name] = function () { process.exit(9); };`;
  const env = { NODE_OPTIONS: `--require ${box.write("../trap.cjs", trap)}` };
  for (const line of ["status", "todo add More", "quota should-run", "inbox"])
    expect([line, (await box.start(line.split(" "), { env }).ended).code]).toEqual([line, 0]);
});
