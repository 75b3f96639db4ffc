import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { migrate } from "../../src/store/migrate.ts";
import { MIGRATIONS } from "../../src/store/migrations.ts";
import { openPostgres } from "../../src/store/postgres.ts";
import { openSqlite } from "../../src/store/sqlite.ts";
import { CHECK, kindsOf, MEND, say } from "../support/sandbox.ts";
import { dump, ENGINES, library, SQLITE, storeFile } from "./engines.ts";

/**
 * The rows of a store that a release wrote, in the layout of a backup, and its project by `git fast-export`.
 * No such file is ever changed: they stand for what users have on their disks.
 */
const fixture = (format, ending = "jsonl") => join(import.meta.dirname, `fixtures/format-${format}.${ending}`);
const FORMATS = MIGRATIONS.slice(1).map((_, i) => i + 1);

const oldRows = (format, project) =>
  fs
    .readFileSync(fixture(format), "utf8")
    .replaceAll("/the/project", project)
    .split("\n")
    .filter((line) => line.startsWith("["))
    .map((line) => JSON.parse(line));

/** A sandbox whose store is in an old format, and has not been opened since. */
async function oldStore(engine, format, project?) {
  const box = await engine.sandbox();
  execFileSync("git", ["fast-import", "--force", "--quiet"], {
    cwd: box.project,
    env: box.env,
    input: fs.readFileSync(fixture(format, "git.txt")),
  });
  if (engine === SQLITE) {
    fs.mkdirSync(box.env.PAWL_HOME);
    await engine.sql(box, "create table placeholder (id text)");
  }
  const old = await (engine === SQLITE ? openSqlite(storeFile(box)) : openPostgres(box.env.PAWL_DATABASE_URL, "test"));
  await old.transaction("exclusive", (db) => db.schema.dropTable("placeholder").ifExists().execute());
  await migrate(old, MIGRATIONS.slice(0, format));
  await old.transaction("exclusive", async (db) => {
    for (const [table, row] of oldRows(format, project ?? box.project))
      await db.insertInto(table).values(row).execute();
  });
  await old.close();
  return box;
}

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** Where two values differ in their keys, at any depth that both have. Standings and an event's data are maps. */
function keysApart(old, fresh, path) {
  if (Array.isArray(old) && Array.isArray(fresh)) return keysApart(old[0], fresh[0], `${path}[]`);
  if (!isObject(old) || !isObject(fresh) || path === "events.data") return [];
  // Only a review criterion's standing counts refusals, in a new store too.
  const standings = (map) => Object.values(map).map(({ refusals: _, ...standing }) => standing);
  if (path === "goals.standings") return keysApart(standings(old), standings(fresh), path);
  return Object.keys({ ...old, ...fresh }).flatMap((key) =>
    key in old && key in fresh ? keysApart(old[key], fresh[key], `${path}.${key}`) : [`${path}.${key}`],
  );
}

const EACH = ENGINES.flatMap((engine) => FORMATS.map((format) => ({ engine, format, name: engine.name })));

describe.each(EACH)("format $format on $name", ({ engine, format }) => {
  const { test } = engine;

  test("a store keeps every value, and its rows get the keys of new ones", async () => {
    const box = await oldStore(engine, format);
    const pawl = await library(box);
    const read = async (table) => (await engine.sql(box, `select * from ${table}`)).map((row) => ({ ...row }));
    const opened = (row) =>
      Object.fromEntries(
        Object.entries(row).map(([key, value]) => [key, key === "data" ? JSON.parse(value) : `${value}`]),
      );
    const migrated = {};
    for (const [table, row] of oldRows(format, box.project)) {
      migrated[table] ??= (await read(table)).map(opened);
      const isKept = migrated[table].some((now) => {
        try {
          return expect(now).toMatchObject(opened(row)) ?? true;
        } catch {
          return false;
        }
      });
      expect(isKept, JSON.stringify([table, row])).toBe(true);
    }

    const agent = box.agent(
      `test $N = 2 && ${MEND}; echo $N > n.txt; ${say({ outcome: "done", notes: ["A lesson"] })}`,
    );
    await pawl.run({ objective: "Mend", id: "new", check: [CHECK], host_command: agent.flags[1] });
    await pawl.todoAdd({ title: "More", goal: "new" });
    await pawl.steer({ text: "Gently", goal: "new" });
    await pawl.ask({ title: "Which?", option: ["a", "b"], goal: "new" });
    for (const table of ["goals", "todos", "gates", "turns", "evidence", "notes", "events"]) {
      const fresh = (await read(table)).filter((row) => (row.goal_id ?? row.id) === "new").map(opened);
      expect(fresh, table).not.toEqual([]);
      const apart = migrated[table].flatMap((old) => fresh.flatMap((row) => keysApart(old.data, row.data, table)));
      expect([...new Set(apart)]).toEqual([]);
    }
  });

  test("each of its goals has every view of the dashboard, as a report shows", async () => {
    const box = await oldStore(engine, format);
    const pawl = await library(box);
    for (const { id, objective, revision } of (await pawl.goalList()).goals) {
      const html = box.read((await pawl.report({ id })).file);
      expect(html).toContain(`<h1>${objective}</h1>`);
      if (revision > 1) expect(html).toContain(`Revision ${revision}`);
    }
  });

  test("a backup is restored as its store would be migrated", async () => {
    const [old, box] = [await oldStore(engine, format, "/the/project"), await engine.sandbox()];
    await library(old);
    const goals = oldRows(format, "").filter(([table]) => table === "goals").length;
    expect(await (await library(box)).restore({ file: fixture(format) })).toMatchObject({ goals, kept: null });
    expect(await dump(engine, box)).toEqual(await dump(engine, old));
  });
});

describe.each(ENGINES)("on $name", (engine) => {
  const { test } = engine;

  test("work goes on from a store of format 1", async () => {
    const box = await oldStore(engine, 1);
    const pawl = await library(box);
    const statuses = (await pawl.goalList()).goals.map(({ id, status }) => `${id} ${status}`).sort();
    expect(statuses).toEqual(["active active", "cancelled cancelled", "done done", "hand active", "proposed ready"]);
    expect((await pawl.configGet({ name: "hosts.shell.model" })).value).toBe("small");
    const repeated = await pawl.todoAdd({ title: "Write the intro", goal: "active", key: "intro" });
    expect(await pawl.todoShow({ todo: repeated.todo.id })).toMatchObject({ todo: { status: "done" } });

    expect((await pawl.cost()).totals).toMatchObject({ turns: 7, cost_usd: 0.75 });
    expect((await pawl.cost()).hosts.map(({ host }) => host)).toEqual(["shell", null]);

    const { removed } = await pawl.gc();
    expect(removed.map(({ kind, goal }) => `${kind} ${goal}`)).toEqual(["ref active", "ref active"]);
    box.git("gc", "-q", "--prune=now");

    const [stuck] = (await pawl.inbox({ goal: "active" })).cards;
    await pawl.inboxAnswer({ gate: stuck.id, value: "retry" });
    const agent = box.agent("echo $N >> guide.txt");
    const run = await pawl.run({ goal: "active", host_command: agent.flags[1] });
    expect(kindsOf(run)).toEqual(["validated_completion", "validated_completion"]);
    expect(box.onBranch("active", "draft.txt")).toBe("draft\ndraft\ndraft");
    expect(agent.calls()[0].prompt).toMatch(/Keep lines short/);
    expect(agent.calls()[0].prompt).toMatch(/Which tone\?.*plain/s);

    const { todo } = await pawl.todoClaim({ goal: "hand", agent: "me" });
    await pawl.todoComplete({ todo: todo.id, agent: "me", evidence: "Tidied" });
    expect((await pawl.history({ goal: "hand" })).total).toBe(2);
    expect((await pawl.goalDiff({ id: "cancelled" })).files).toEqual(["sketch.txt"]);
    expect(JSON.stringify(await pawl.goalReceipt({ id: "done" }))).toContain(CHECK);
    expect(await pawl.goalLand({ id: "done" })).toMatchObject({ landed: "commits" });
    expect(box.read("answer.txt")).toBe("42\n");
    expect((await pawl.doctor()).checks.filter(({ name, status }) => /^goal/.test(name) && status !== "ok")).toEqual(
      [],
    );
  });

  test("the gates of a store of format 2 are shown, announced, asked again and undone as new ones are", async () => {
    const box = await oldStore(engine, 2);
    const pawl = await library(box);
    const { cards } = await pawl.inbox();
    expect(cards.map(({ cause, held }) => `${cause} ${held}`)).toEqual(["test_change 1", "question 1"]);
    const again = await pawl.ask({
      title: "colour or grey?",
      option: ["grey", "colour"],
      goal: "guide",
      no_block: true,
    });
    expect(again.gate.id).toBe(cards[1].id);
    await pawl.notifyAdd({ command: "true" });
    expect(await pawl.notifySend()).toMatchObject({ gates: cards.map(({ id }) => id), goals: [] });
    expect(await pawl.digest({ since: "2025-01-01" })).toMatchObject({
      done: { rows: [{ goal: "done" }] },
      decided: { total: 2 },
    });

    const { gates } = await pawl.inboxLog();
    expect(gates.map(({ via }) => via)).toEqual(["owner", null, "default", "default"]);
    const used = [];
    for (const { id } of gates.filter(({ via }) => via)) used.push((await pawl.inboxUndo({ gate: id })).used);
    expect(used).toEqual([false, true, true]);

    await pawl.goalEdit({ id: "bent", unprotect: ["check.sh"] });
    expect((await pawl.inboxShow({ gate: cards[0].id })).gate.status).toBe("withdrawn");
    await pawl.inboxAnswer({ gate: gates[3].id, value: "no" });
    const run = await pawl.run({ goal: "done", host_command: "printf 42 > answer.txt" });
    expect([run.stop, kindsOf(run)]).toEqual(["done", ["validated_completion"]]);
    expect((await pawl.monitorList({ goal: "guide" })).monitors).toMatchObject([{ status: "watching" }]);
  });

  test("the notes of a store of format 3 are found once each, and the rest of it goes on", async () => {
    const box = await oldStore(engine, 3);
    const pawl = await library(box);
    const { notes, total } = await pawl.noteList();
    expect([total, ...notes.map(({ by, goal, source, text }) => `${by} ${goal} ${source.goal}: ${text}`)]).toEqual([
      5,
      "agent null guide: The guide is plain text",
      "agent null done: Keep lines short",
      "owner guide guide: Number the headings",
      "owner guide guide: Use plain words",
      "agent null done: 修改租约之前先运行迁移脚本",
    ]);
    expect((await pawl.noteSearch({ words: "租约" })).notes).toMatchObject([
      { faded: false, source: { agent: "shell", turn: (await pawl.history({ goal: "done" })).turns[0].id } },
    ]);

    await pawl.todoAdd({ title: "延长租约", goal: "guide" });
    const agent = box.agent("echo more >> guide.txt");
    await pawl.run({ goal: "guide", host_command: agent.flags[1] });
    const [{ prompt }] = agent.calls();
    expect(prompt).toMatch(/Number the headings\n- Use plain words.*green.*迁移脚本.*Keep lines short/s);
    expect(prompt).not.toContain("French");
    expect((await pawl.inboxStanding()).total).toBe(1);
    expect((await pawl.notifyList()).channels).toHaveLength(1);
    expect((await pawl.goalShow({ id: "judged" })).goal.criteria).toMatchObject([{ proof: "fresh" }]);
    expect((await pawl.goalConfirm({ id: "drafted" })).goal.status).toBe("active");
  });
});
