import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { refused } from "../library/open.ts";
import { dump, POSTGRES, SQLITE } from "../store/engines.ts";
import { testNeeding } from "../support/needs.ts";
import { BIN } from "../support/sandbox.ts";
import { fill, reviewer } from "./full-project.ts";
import { place, recordsIn, rewritten } from "./moving.ts";

const FIXTURE = readFileSync(join(import.meta.dirname, "fixtures/layout-1.jsonl"), "utf8");

/** What the owner sees of a project, but for the path and what only an import adds. */
async function seen({ pawl, box, cards }) {
  const goals = [];
  for (const goal of ["mend", "g", "draft"]) {
    const { criteria, status } = (await pawl.goalShow({ goal })).goal;
    const lists = ["todoList", "history", "monitorList", "quotaStatus", "goalTrace", "goalExport"];
    goals.push(criteria, status, ...(await Promise.all(lists.map((name) => pawl[name]({ goal })))));
  }
  const notes = (await pawl.noteList()).notes.map(({ id: _, ...note }) => note);
  const rest = [await pawl.inboxStanding(), await pawl.findingsList(), await pawl.cost()];
  const asked = (await cards()).flatMap(({ id, cause }) => (cause === "import" ? [] : id)).sort();
  return JSON.parse(JSON.stringify([goals, notes, rest, asked]).replaceAll(box.project, "."));
}

POSTGRES.test("an export is the same from either engine, before and after approval, in a third store", async () => {
  const from = await place();
  await fill(from);
  const text = await from.exported();
  expect([...new Set(recordsIn(text).flatMap(({ type }) => type ?? []))].sort().join(" ")).toBe(
    "draft end entry event evidence gate goal goal_note monitor note todo turn",
  );
  const second = await place(POSTGRES, from);
  await second.load(text);
  expect(await second.exported()).toBe(text);
  await second.approve();
  expect(await second.exported()).toBe(text);
  expect(await seen(second)).toEqual(await seen(from));

  const third = await place(SQLITE, from);
  await third.load(await second.exported());
  expect(await third.exported()).toBe(text);
  expect((await third.cards()).filter(({ cause }) => cause === "import")).toHaveLength(2);

  await from.pawl.todoAdd({ title: "Later", goal: "g" });
  await second.load(await from.exported());
  expect(await second.exported()).toBe(await from.exported());

  // A row that has gained a key needs a new layout, and a step that gives the fixture's records that key.
  const old = await place();
  await old.load(FIXTURE);
  const keysOf = (text) => new Set(recordsIn(text).map(({ type, data = {} }) => `${type} ${Object.keys(data).sort()}`));
  expect(keysOf(await old.exported())).toEqual(keysOf(text));
});

test("an export of the first layout opens whole", async () => {
  const { load, pawl, titles } = await place();
  expect((await load(FIXTURE)).goals.map(({ id }) => id)).toEqual(["mend", "g", "draft"]);
  expect(await titles()).toEqual(["An agent's", "Second", "第一步"]);
  expect((await pawl.history({ goal: "mend" })).turns).toMatchObject([{ result_kind: "validated_completion" }]);
  expect((await pawl.noteSearch({ words: "database" })).notes).toMatchObject([{ text: "The tests need a database" }]);
  expect((await pawl.ask({ title: "Tabs?", option: ["yes", "no"], goal: "g" })).gate.answer).toBe("yes");
  expect((await pawl.findingsList()).findings).toMatchObject([{ summary: "The answer is hard-coded" }]);
});

test("importing again, or with --dry-run, changes nothing", async () => {
  const { load, box } = await place();
  const empty = await dump(SQLITE, box);
  const preview = await load(FIXTURE, { dry_run: true });
  expect(await dump(SQLITE, box)).toEqual(empty);
  expect(await load(FIXTURE)).toEqual({ ...preview, dry_run: false });
  expect(preview.warnings).toEqual([expect.stringContaining("of g, draft wait"), expect.stringContaining("lacks")]);
  expect(preview.goals[1]).toMatchObject({ id: "g", is_new: true, added: { todos: 3, done: 1, gates: 2 } });
  const once = await dump(SQLITE, box);
  expect((await load(FIXTURE)).goals[1]).toMatchObject({ is_new: false, added: { todos: 0, gates: 0 }, known: 3 });
  expect(await dump(SQLITE, box)).toEqual(once);
});

test("a file reads the same however it was saved", async () => {
  const windows = `\ufeff\r\n${FIXTURE.replaceAll("\n", "  \r\n\r\n")}`;
  const spaced = recordsIn(FIXTURE).map((record) => JSON.stringify(record, null, 1).replaceAll("\n", ""));
  const saved = [windows, Buffer.from(windows, "utf16le"), Buffer.from(windows, "utf16le").swap16(), spaced.join("\r")];
  const clean = await place();
  await clean.load(FIXTURE);
  for (const content of saved) {
    const { load, exported } = await place();
    await load(content);
    expect(await exported()).toBe(await clean.exported());
  }
});

test("a bad file changes nothing, and the error names its line", async () => {
  const { load, box } = await place();
  const lines = FIXTURE.trim().split("\n");
  const at = lines.findIndex((line) => line.includes('"title":"Second"'));
  const forged = (type, change) => rewritten(FIXTURE, (record) => record.type === type && change(record.data));
  const lineOf = (type) => lines.findIndex((line) => line.startsWith(`{"type":"${type}"`)) + 1;
  const before = await dump(SQLITE, box);
  for (const [content, line, words] of [
    [lines.slice(0, at).join("\n"), at, "cut short"],
    [`${lines.slice(0, at).join("\n")}\n${lines[at].slice(0, 50)}`, at + 1, "cut short"],
    [FIXTURE.replace('"title":"Second"', '"title":"2nd"'), at + 1, "has been changed"],
    [lines.toSpliced(at, 1).join("\n"), lines.length - 1, "removed"],
    [lines.toSpliced(at, 0, lines[at]).join("\n"), lines.length + 1, "added"],
    [lines.slice(at).join("\n"), 1, "does not start so"],
    [FIXTURE + FIXTURE, lines.length + 1, "follows its end"],
    [FIXTURE.replace('"pawl_export":1', '"pawl_export":99'), 1, "newer Pawl"],
    [forged("goal", (goal) => Object.assign(goal, { id: "../x" })), 2, "not a record"],
    [forged("goal", (goal) => Object.assign(goal.approved, { commit: "--output=x" })), 2, "not a record"],
    [forged("gate", (gate) => Object.assign(gate, { cause: "import" })), lineOf("gate"), "not a record"],
  ]) {
    expect((await refused(load(content))).message).toMatch(new RegExp(`(?=.*line ${line}\\b)(?=.*${words})`));
  }
  expect(await dump(SQLITE, box)).toEqual(before);
});

describe("a goal that is there already", () => {
  async function both() {
    const [from, to] = [await place(), await place()];
    await from.pawl.goalAdd({ objective: "Move", id: "g" });
    const first = (await from.pawl.todoAdd({ title: "First" })).todo.id;
    const early = await from.exported();
    await to.load(early);
    return { from, to, first, early };
  }

  test("follows a later export, and an earlier one takes nothing away", async () => {
    const { from, to, first, early } = await both();
    await from.pawl.todoAdd({ title: "Second", after: [first] });
    await from.pawl.todoCancel({ todo: first });
    await to.load(await from.exported());
    await to.load(early);
    expect(await to.exported()).toBe(await from.exported());
  });

  test("keeps its own work when both have gone on, and takes new todos with what holds them", async () => {
    const { from, to, first } = await both();
    await to.pawl.todoAdd({ title: "Mine" });
    const theirs = (await from.pawl.todoAdd({ title: "Theirs", after: [first], check: "make" })).todo.id;
    await from.pawl.ask({ title: "Publish?", blocks: [theirs] });
    await to.load(await from.exported());
    expect((await to.load(await from.exported())).warnings).toEqual([expect.stringContaining("both here and")]);
    expect(await to.titles()).toEqual(["First", "Mine", "Theirs"]);
    const held = (await to.cards()).map(({ cause, todos }) => [cause, todos[0].id]).sort();
    expect(held).toEqual([
      ["command", theirs],
      ["question", theirs],
    ]);
  });

  test("can be copied under another id, where its rows get ids of their own", async () => {
    const { from, first } = await both();
    await from.pawl.todoAdd({ title: "Second", after: [first] });
    const text = await from.exported();
    for (const _ of [1, 2]) await from.load(text, { id: "copy" });
    const { todos } = await from.pawl.todoList({ goal: "copy" });
    expect(todos).toMatchObject([{ title: "First" }, { title: "Second", after: [todos[0].id] }]);
    expect(todos[0].id).not.toBe(first);
    expect(await from.exported({ goal: "g" })).toBe(text);
  });
});

test("another goal or finding under the same id is left as it is", async () => {
  const to = await place();
  await to.pawl.goalAdd({ objective: "Mine", id: "g" });
  to.box.write("answer.txt", "43\n");
  const finding = { severity: "low", file: "check.sh", line: 2, summary: "Quote the substitution" };
  const [{ id }] = (await to.pawl.review({ reviewer_command: [reviewer(finding)] })).findings;
  const text = rewritten(FIXTURE, ({ type, data }) => type === "entry" && Object.assign(data.entry, { id }));
  expect((await refused(to.load(text, { goal: "g", id: "g" }))).code).toBe("duplicate_id");
  for (const _ of [1, 2]) expect((await to.load(text)).goals.map(({ id }) => id)).toEqual(["mend", "g-2", "draft"]);
  expect(await to.titles("g")).toEqual([]);
  expect((await to.pawl.findingsShow({ finding: id })).finding.summary).toBe(finding.summary);
  expect((await to.pawl.findingsList()).findings).toHaveLength(2);
});

test("the command line prints an export as it is, with no channel in it, and only for the owner", async () => {
  const { pawl, box, exported } = await place();
  const title = `Revoke ghp_${"aB3".repeat(12)} \u202e 第一步`;
  await pawl.goalAdd({ objective: "Move", id: "g" });
  await pawl.todoAdd({ title });
  await pawl.notifyAdd({ command: "send --to hush-hush" });
  const text = await exported();
  expect(recordsIn(text).find(({ type }) => type === "todo").data.title).toBe(title);
  expect(text).not.toMatch(/hush-hush|\u202e/);
  expect(await box.text("export")).toEqual({ code: 0, stdout: text, stderr: "" });
  expect(await box.ok("export")).toEqual({ ok: true, goals: [{ id: "g" }], text, output: null });

  const other = await place();
  const pipe = 'pawl export | PAWL_HOME="$1" pawl -C "$0" import -';
  spawnSync("sh", ["-c", pipe, other.box.project, other.box.env.PAWL_HOME], { cwd: box.project, env: box.env });
  expect(await other.exported()).toBe(text);

  await pawl.export({ output: "../out.jsonl" });
  expect(box.read("../out.jsonl")).toBe(text);
  expect((await refused(pawl.export({ output: "../out.jsonl" }))).code).toBe("file_exists");
  expect((await refused(pawl.export({ agent: "me" }))).code).toBe("owner_only");
  expect((await refused(pawl.import({ path: "../out.jsonl", agent: "me" }))).code).toBe("owner_only");
});

testNeeding("/dev/full", existsSync("/dev/full"))("an export that does not fit on the disk fails", async () => {
  const { box } = await place();
  const full = spawnSync("sh", ["-c", 'node "$0" export > /dev/full', BIN], { cwd: box.project, env: box.env });
  expect([full.status, String(full.stderr)]).toEqual([1, expect.stringContaining("cannot be written")]);
});
