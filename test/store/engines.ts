import { join } from "node:path";
import { onTestFinished, test } from "vitest";
import { openPawl } from "../../src/index.ts";
import { openSqliteFile } from "../../src/store/sqlite-driver.ts";
import { afterFile } from "../support/after-file.ts";
import { testNeeding } from "../support/needs.ts";
import { hasPostgres, query, startPostgres } from "../support/postgres.ts";
import { Sandbox } from "../support/sandbox.ts";

let server: ReturnType<typeof startPostgres> | undefined;

function serverOfFile() {
  if (server) return server;
  afterFile(async () => {
    const last = server;
    server = undefined;
    await (await last)?.stop();
  });
  server = startPostgres();
  return server;
}

export const storeFile = (box) => join(box.env.PAWL_HOME, "pawl.db");

export const SQLITE = {
  name: "sqlite",
  test,
  sandbox: async () => new Sandbox(),
  async sql(box, statement) {
    const file = openSqliteFile(storeFile(box));
    try {
      // A process that is just ending may still be folding the log into the file.
      file.exec("pragma busy_timeout = 30000");
      return file.prepare(statement).all();
    } finally {
      file.close();
    }
  },
  tables: "select name from sqlite_master where type = 'table' order by name",
  refuseInserts: (table) => `create trigger refuse before insert on ${table} begin select raise(abort, 'refused'); end`,
  allowInserts: () => "drop trigger refuse",
};

export const POSTGRES = {
  name: "postgresql",
  test: testNeeding("PostgreSQL", hasPostgres),
  async sandbox(options = "") {
    return new Sandbox(undefined, { env: { PAWL_DATABASE_URL: await (await serverOfFile()).newDatabase(options) } });
  },
  crash: async (whileDown?) => (await server)?.crash(whileDown),
  sql: (box, statement) => query(box.env.PAWL_DATABASE_URL, statement),
  tables: "select tablename as name from pg_tables where schemaname = 'public' order by name",
  refuseInserts: (table) => `alter table ${table} add constraint refuse check (false) not valid`,
  allowInserts: (table) => `alter table ${table} drop constraint refuse`,
};

export const ENGINES = [SQLITE, POSTGRES];

/** The library on a sandbox's store, in this process. */
export async function library(box) {
  const pawl = await openPawl({ cwd: box.project, env: box.env });
  onTestFinished(() => pawl.close());
  return pawl;
}

/** A sandbox with the open-ended goal `g`. */
export async function withGoal(engine, goal = {}) {
  const box = await engine.sandbox();
  const pawl = await library(box);
  await pawl.goalAdd({ objective: "Keep going", id: "g", ...goal });
  return { box, pawl };
}

/** Every row of every table of data. */
export async function dump(engine, box) {
  const tables = {};
  for (const { name } of await engine.sql(box, engine.tables)) {
    if (name === "commits" || name === "workers") continue;
    tables[name] = (await engine.sql(box, `select * from ${name}`)).map((row) => JSON.stringify(row)).sort();
  }
  return tables;
}
