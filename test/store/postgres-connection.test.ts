import fs from "node:fs";
import { expect, test } from "vitest";
import { freePort } from "../support/postgres.ts";
import { eventually, Sandbox } from "../support/sandbox.ts";
import { dump, POSTGRES, storeFile, withGoal } from "./engines.ts";

/** The error that a URL gives. Not even `--debug` may show its password, and no SQLite store may stand in. */
async function errorOf(box, url, exitCode, password = "hunter") {
  const { code, stdout, stderr } = await box.start(["--json", "--debug", "status"], { env: { PAWL_DATABASE_URL: url } })
    .ended;
  expect(code, stdout + stderr).toBe(exitCode);
  expect(stdout + stderr).not.toContain(password);
  expect(fs.existsSync(storeFile(box))).toBe(false);
  return JSON.parse(stdout).error;
}

test.for(["me:hunter@PLACE", "me:hunter@hunter@PLACE", "me:hunter%ff@PLACE", "PLACE?user=me&password=hunter"])(
  "a server that is not there is named without the password in %s",
  async (form) => {
    const place = `127.0.0.1:${await freePort()}/work`;
    expect(await errorOf(new Sandbox(), `postgres://${form.replace("PLACE", place)}`, 1)).toMatchObject({
      code: "store_failed",
      message: expect.stringContaining(`postgresql://${place} failed`),
      hint: expect.stringContaining("PAWL_DATABASE_URL"),
    });
  },
);

test.for([
  "mysql://me:hunter@127.0.0.1/work",
  "host=127.0.0.1 password=hunter",
  "postgres://localhost:hunter",
  "postgres://localhost:hunter?2@127.0.0.1/work",
  "postgres://localhost:hunter#2@127.0.0.1/work",
  "postgres://localhost:hunter/2@127.0.0.1/work",
])("%s is a bad value, and is not repeated", async (url) => {
  expect((await errorOf(new Sandbox(), url, 2)).code).toBe("bad_database_url");
});

POSTGRES.test.for([
  ["a wrong password", { password: "hunter" }, /password authentication failed/],
  ["no password", { password: "" }, /password/],
  ["an unknown database", { pathname: "/nowhere" }, /"nowhere" does not exist/],
])("%s is reported in words", async ([, change, words]) => {
  const box = await POSTGRES.sandbox();
  const url = Object.assign(new URL(box.env.PAWL_DATABASE_URL), change);
  const error = await errorOf(box, url.href, 1, url.password || undefined);
  expect(error).toMatchObject({ code: "store_failed", message: expect.stringMatching(words) });
});

POSTGRES.test("a database that cannot hold Chinese is refused before anything is written", async () => {
  const box = await POSTGRES.sandbox("encoding 'LATIN1' template template0");
  expect((await box.exits(1, "status")).error.hint).toContain("UTF8");
  expect(await dump(POSTGRES, box)).toEqual({});
});

POSTGRES.test("another program's database is refused, but a schema of its own in it will do", async () => {
  const box = await POSTGRES.sandbox();
  await POSTGRES.sql(box, "create table goals (scorer text); create schema own");
  expect((await box.exits(1, "status")).error.code).toBe("store_damaged");
  box.env.PAWL_DATABASE_URL += "?options=-csearch_path%3Down";
  await box.ok("goal", "add", "Keep going");
  expect(await POSTGRES.sql(box, "select * from public.goals")).toEqual([]);
  expect(await POSTGRES.sql(box, POSTGRES.tables)).toEqual([{ name: "goals" }]);
});

POSTGRES.test("a process whose connections the server dropped connects again", async () => {
  const { box, pawl } = await withGoal(POSTGRES);
  const others = "from pg_stat_activity where datname = current_database() and pid <> pg_backend_pid()";
  await eventually(
    "the connections to end",
    async () => (await POSTGRES.sql(box, `select pg_terminate_backend(pid) ${others}`)).length === 0,
  );
  expect((await pawl.todoAdd({ title: "after the drop" })).todo.status).toBe("open");
});

POSTGRES.test("neither a host, a check nor doctor is shown the password", async () => {
  const box = await POSTGRES.sandbox();
  const agent = box.agent('env > "$ROOT/host.env"; touch made');
  await box.ok("run", "Make it", "--check", `env > '${box.root}/check.env'; test -f made`, ...agent.flags);
  const shown = box.read("../host.env") + box.read("../check.env") + (await box.text("doctor")).stdout;
  expect(shown).toContain("postgresql://127.0.0.1");
  expect(shown).not.toContain(new URL(box.env.PAWL_DATABASE_URL).password);
});
