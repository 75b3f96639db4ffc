import { describe, expect, onTestFinished } from "vitest";
import { migrate } from "../../src/store/migrate.ts";
import { MIGRATIONS } from "../../src/store/migrations.ts";
import { openStore } from "../../src/store/open-store.ts";
import { dump, ENGINES, withGoal } from "./engines.ts";

const addTable = (name) => ({ name, up: (db) => db.schema.createTable(name).addColumn("id", "text").execute() });

async function connection({ env }) {
  const store = await openStore(env.PAWL_HOME, env.PAWL_DATABASE_URL);
  onTestFinished(() => store.close());
  return store.engine;
}

describe.each(ENGINES)("on $name", (engine) => {
  const { test } = engine;

  test("a later migration is applied once, however many ask at once, and keeps the rows", async () => {
    const { box } = await withGoal(engine);
    const { pawl_migrations: _, ...rows } = await dump(engine, box);
    const connections = await Promise.all([box, box, box].map(connection));
    await Promise.all(connections.map((each) => migrate(each, [...MIGRATIONS, addTable("later")])));
    const { pawl_migrations, ...after } = await dump(engine, box);
    expect(pawl_migrations).toHaveLength(MIGRATIONS.length + 1);
    expect(after).toEqual({ ...rows, later: [] });
  });

  test("a migration that fails undoes itself and those that came with it", async () => {
    const { box, pawl } = await withGoal(engine);
    const before = await dump(engine, box);
    const clears = { name: "clears", up: (db) => db.deleteFrom("goals").execute() };
    const migrations = [...MIGRATIONS, addTable("later"), clears, addTable("todos")];
    await expect(migrate(await connection(box), migrations)).rejects.toThrow("already exists");
    expect(await dump(engine, box)).toEqual(before);
    expect((await pawl.status()).goals).toMatchObject([{ id: "g" }]);
  });

  test("a newer format is refused and left alone, also by a process that had the store open", async () => {
    const { box, pawl } = await withGoal(engine);
    await migrate(await connection(box), [...MIGRATIONS, addTable("later")]);
    const before = await dump(engine, box);
    expect((await box.exits(1, "status")).error.code).toBe("store_too_new");
    await expect(pawl.todoAdd({ title: "too late" })).rejects.toMatchObject({ code: "store_too_new" });
    expect(await dump(engine, box)).toEqual(before);
  });

  test.for([
    "drop table todos",
    "drop table pawl_migrations",
    "delete from pawl_migrations",
    "update goals set data = '{'",
  ])("a store is refused as damaged, and left alone, after: %s", async (harm) => {
    const { box } = await withGoal(engine);
    await engine.sql(box, harm);
    const before = await dump(engine, box);
    expect((await box.exits(1, "todo", "add", "more")).error.code).toBe("store_damaged");
    expect(await dump(engine, box)).toEqual(before);
  });
});
