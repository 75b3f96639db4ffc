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
 * The rows of a store that the first release wrote, in the layout of a backup, and its project by `git fast-export`.
 * Neither file is ever changed: they stand for what users have on their disks.
 */
const ROWS = join(import.meta.dirname, "fixtures/format-1.jsonl");
const PROJECT = join(import.meta.dirname, "fixtures/format-1.git.txt");

const oldRows = (project) =>
  fs
    .readFileSync(ROWS, "utf8")
    .replaceAll("/the/project", project)
    .split("\n")
    .filter((line) => line.startsWith("["))
    .map((line) => JSON.parse(line));

/** A sandbox whose store is in format 1, and has not been opened since. */
async function oldStore(engine) {
  const box = await engine.sandbox();
  execFileSync("git", ["fast-import", "--force", "--quiet"], {
    cwd: box.project,
    env: box.env,
    input: fs.readFileSync(PROJECT),
  });
  if (engine === SQLITE) {
    fs.mkdirSync(box.env.PAWL_HOME);
    await engine.sql(box, "create table placeholder (id text)");
  }
  const old = await (engine === SQLITE ? openSqlite(storeFile(box)) : openPostgres(box.env.PAWL_DATABASE_URL, "test"));
  await old.transaction("exclusive", (db) => db.schema.dropTable("placeholder").ifExists().execute());
  await migrate(old, MIGRATIONS.slice(0, 1));
  await old.transaction("exclusive", async (db) => {
    for (const [table, row] of oldRows(box.project)) await db.insertInto(table).values(row).execute();
  });
  await old.close();
  return box;
}

const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** Where two values differ in their keys, at any depth that both have. Standings and an event's data are maps. */
function keysApart(old, fresh, path) {
  if (Array.isArray(old) && Array.isArray(fresh)) return keysApart(old[0], fresh[0], `${path}[]`);
  if (!isObject(old) || !isObject(fresh) || path === "events.data") return [];
  if (path === "goals.standings") return keysApart(Object.values(old), Object.values(fresh), path);
  return Object.keys({ ...old, ...fresh }).flatMap((key) =>
    key in old && key in fresh ? keysApart(old[key], fresh[key], `${path}.${key}`) : [`${path}.${key}`],
  );
}

describe.each(ENGINES)("on $name", (engine) => {
  const { test } = engine;

  test("a store of format 1 keeps every value, and its rows get the keys of new ones", async () => {
    const box = await oldStore(engine);
    const pawl = await library(box);
    const read = async (table) => (await engine.sql(box, `select * from ${table}`)).map((row) => ({ ...row }));
    const opened = (row) =>
      Object.fromEntries(
        Object.entries(row).map(([key, value]) => [key, key === "data" ? JSON.parse(value) : `${value}`]),
      );
    const migrated = {};
    for (const [table, row] of oldRows(box.project)) {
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
    await pawl.ask({ title: "Which?", option: ["a", "b"], goal: "new" });
    for (const table of ["goals", "todos", "gates", "turns", "evidence", "notes", "events"]) {
      const fresh = (await read(table)).filter((row) => (row.goal_id ?? row.id) === "new").map(opened);
      expect(fresh, table).not.toEqual([]);
      const apart = migrated[table].flatMap((old) => fresh.flatMap((row) => keysApart(old.data, row.data, table)));
      expect([...new Set(apart)]).toEqual([]);
    }
  });

  test("work goes on from a store of format 1", async () => {
    const box = await oldStore(engine);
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

  test("a backup of format 1 is restored as its store would be migrated", async () => {
    const [old, box] = [await oldStore(engine), await engine.sandbox()];
    await library(old);
    expect(await (await library(box)).restore({ file: ROWS })).toMatchObject({ goals: 5, kept: null });
    const expected = JSON.stringify(await dump(engine, old)).replaceAll(old.project, "/the/project");
    expect(await dump(engine, box)).toEqual(JSON.parse(expected));
  });
});
