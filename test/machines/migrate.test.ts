import { expect } from "vitest";
import { openPawl } from "../../src/index.ts";
import { dump, library, POSTGRES, SQLITE } from "../store/engines.ts";
import { CHECK, eventually, MEND, say } from "../support/sandbox.ts";
import { fleet, heldAgent } from "./fleet.ts";

const { test } = POSTGRES;

async function onSqlite(box) {
  return library({ ...box, env: { ...box.env, PAWL_DATABASE_URL: undefined } });
}

/** The engines give the same numbers in other forms. */
async function rowsOf(engine, box) {
  const { pawl_migrations: _, ...tables } = await dump(engine, box);
  const plain = (row) =>
    JSON.stringify(JSON.parse(row), (_key, value) => (typeof value === "number" ? `${value}` : value));
  return Object.entries(tables)
    .map(([name, rows]) => [name, rows.map(plain).sort()])
    .sort();
}

test("a store goes to PostgreSQL and back whole, and the one that it left takes no write", async () => {
  const box = await POSTGRES.sandbox();
  const local = await onSqlite(box);
  const result = say({ outcome: "done", notes: ["租约 🙂"], usage: { cost_usd: 0.1 } });
  await local.run({ objective: "Mend", id: "g", check: [CHECK], host_command: `${MEND}; ${result}` });
  await local.ask({ title: "Which?", option: ["a", "b"], no_block: true, key: "asked" });
  const before = await rowsOf(SQLITE, box);

  expect(await box.ok("store", "migrate", "--to", "postgresql")).toMatchObject({
    engine: "postgresql",
    goals: 1,
    kept: null,
  });
  expect(await rowsOf(POSTGRES, box)).toEqual(before);
  await expect(local.todoAdd({ title: "Astray" })).rejects.toMatchObject({ code: "store_moved" });
  await eventually("a reader to notice", () =>
    local.status().then(
      () => false,
      ({ code }) => code === "store_moved",
    ),
  );
  expect((await box.exits(1, "store", "migrate", "--to", "postgresql")).error.code).toBe("store_moved");

  await box.ok("todo", "add", "Added there");
  const there = await rowsOf(POSTGRES, box);
  expect((await box.text("store", "migrate", "--to", "sqlite")).stdout).toMatch(
    /Moved 1 goal.*unset PAWL_DATABASE_URL/s,
  );
  expect(await rowsOf(SQLITE, box)).toEqual(there);
  expect((await box.exits(1, "status")).error).toMatchObject({
    code: "store_moved",
    hint: expect.stringContaining("unset"),
  });
  expect((await local.noteSearch({ words: "租约" })).notes).toHaveLength(1);
  expect((await local.run({ host_command: "touch more.txt" })).stop).toBe("done");
});

test("a store that has work is not replaced unasked, nor moved from under another machine's runner", async () => {
  const { a, b, remote } = await fleet();
  await a.ok("goal", "add", "Mend", "--id", "g", "--check", CHECK);
  const local = await onSqlite(a);
  await local.goalAdd({ objective: "An old one", id: "old" });
  const back = ["store", "migrate", "--to", "sqlite"];
  expect((await a.exits(1, ...back)).error.code).toBe("not_confirmed");

  const agent = heldAgent(b, MEND);
  const run = b.start(["run", ...agent.flags]);
  await eventually("its row", async () => (await POSTGRES.sql(a, "select id from workers")).length);
  expect((await a.exits(1, ...back, "--yes")).error).toMatchObject({
    code: "store_in_use",
    message: expect.stringContaining(`${run.child.pid}`),
  });
  agent.go();
  await run.ended;
  expect((await a.exits(1, "connect", "--remote", "none")).error.code).toBe("no_remote");
  expect((await a.ok(...back, "--yes")).kept).toMatch(/replaced-/);

  const alone = await openPawl({ cwd: a.project, env: { ...a.env, PAWL_DATABASE_URL: undefined } });
  expect((await alone.connect({ remote: "none" })).project.remote).toBeNull();
  a.git("remote", "set-url", "origin", `${remote}.gone`);
  expect(await alone.goalLand({}).finally(() => alone.close())).toMatchObject({ landed: "commits" });
});

test("a clone that gave up its remote gets one again once the store is back on the server", async () => {
  const { a, b } = await fleet();
  await a.ok("goal", "add", "Mend", "--id", "g", "--check", CHECK);
  await a.ok("store", "migrate", "--to", "sqlite");
  await (await onSqlite(a)).connect({ remote: "none" });
  await a.ok("store", "migrate", "--to", "postgresql");
  await a.ok("connect", "--remote", "origin");
  expect((await a.ok("run", "--host-command", MEND)).stop).toBe("done");
  expect((await b.ok("goal", "diff")).files).toEqual(["answer.txt"]);
});
