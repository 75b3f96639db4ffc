import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openSqliteFile } from "../../src/store/sqlite-driver.ts";
import { CHECK, MEND, Sandbox } from "../support/sandbox.ts";
import { library, storeFile } from "./engines.ts";

function exec(path, sql) {
  const file = openSqliteFile(path);
  file.exec(`pragma busy_timeout = 30000; ${sql}`);
  file.close();
}

function replaceWith(path, sql) {
  fs.rmSync(path);
  exec(path, sql);
}

function contents({ env }) {
  const names = fs.readdirSync(env.PAWL_HOME).filter((name) => name.startsWith("pawl.db"));
  return Object.fromEntries(names.map((name) => [name, fs.readFileSync(join(env.PAWL_HOME, name), "base64")]));
}

test.for([
  ["empty", (path) => fs.truncateSync(path, 0)],
  ["one byte long", (path) => fs.truncateSync(path, 1)],
  ["cut in half", (path) => fs.truncateSync(path, fs.statSync(path).size / 2)],
  ["not a database", (path) => fs.writeFileSync(path, "a letter\n".repeat(500))],
  ["overwritten in the middle", (path) => fs.writeFileSync(path, fs.readFileSync(path).fill(0xff, 40_000, 50_000))],
  ["another program's", (path) => replaceWith(path, "create table recipes (name text)")],
  ["a database with no tables", (path) => replaceWith(path, "pragma user_version = 7")],
  ["gone, with its log left behind", (path) => fs.renameSync(path, `${path}-wal`)],
  ["from a newer Pawl", (path) => exec(path, "insert into pawl_migrations values (99, 'later')"), "store_too_new"],
])("a store that is %s is refused, and left byte for byte", async ([, harm, code = "store_damaged"]) => {
  const box = new Sandbox();
  await box.ok("goal", "add", "Keep going");
  harm(storeFile(box));
  const before = contents(box);
  for (const command of [["doctor"], ["goal", "add", "Another"]]) {
    const { error } = await box.exits(1, ...command);
    expect(error).toMatchObject({ code, message: expect.stringContaining(storeFile(box)) });
  }
  expect(contents(box)).toEqual(before);
});

test("a folder in the store's place is reported", async () => {
  const box = new Sandbox();
  fs.mkdirSync(storeFile(box), { recursive: true });
  expect((await box.exits(1, "status")).error.code).toMatch(/^store_/);
});

test("nothing in the data folder is open to other users, even where the folder itself is", async () => {
  const box = new Sandbox();
  const home = box.env.PAWL_HOME;
  fs.mkdirSync(home, { mode: 0o755 });
  await library(box);
  await box.ok("run", "Mend the answer", "--check", CHECK, ...box.agent(MEND).flags);
  expect(fs.readdirSync(home)).toEqual(expect.arrayContaining(["pawl.db", "pawl.db-wal", "pawl.db-shm"]));
  expect(fs.readdirSync(home).filter((name) => fs.statSync(join(home, name)).mode & 0o077)).toEqual([]);
});

test("when the last command has ended, the store is one file", async () => {
  const box = new Sandbox();
  for (const command of ["goal add Tidy", "todo add One", "todo claim --agent me", "status"]) {
    await box.ok(...command.split(" "));
    expect(fs.readdirSync(box.env.PAWL_HOME).filter((name) => name.startsWith("pawl.db"))).toEqual(["pawl.db"]);
  }
});
