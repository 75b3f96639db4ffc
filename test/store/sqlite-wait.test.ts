import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { openSqlite } from "../../src/store/sqlite.ts";

const WAIT_MS = vi.hoisted(() => 2_000);

vi.mock("../../src/store/engine.ts", () => ({ LOCK_WAIT_MS: WAIT_MS }));

/** Holds the lock for `ms`. One that commits takes the lock again at once, so it is hardly ever free. */
const HOLDER = `
  import { writeSync } from "node:fs";
  import { openSqliteFile } from "${new URL("../../dist/lib/store/sqlite-driver.js", import.meta.url)}";
  const [path, ms, commits] = process.argv.slice(1);
  const file = openSqliteFile(path);
  file.exec("pragma busy_timeout = 60000; pragma synchronous = off; begin immediate");
  writeSync(1, "held");
  for (const until = Date.now() + Number(ms); Date.now() < until; ) {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 200);
    if (commits) file.exec("insert into shared values (random(), '1'); commit; begin immediate");
  }`;

async function writeBeside(...holding: string[]) {
  const folder = fs.mkdtempSync(join(tmpdir(), "pawl-wait-"));
  const engine = await openSqlite(join(folder, "pawl.db"));
  const holder = spawn(process.execPath, ["--input-type=module", "-e", HOLDER, engine.location, ...holding]);
  const exited = once(holder, "exit");
  onTestFinished(async () => {
    holder.kill();
    await exited;
    await engine.close();
    fs.rmSync(folder, { recursive: true });
  });
  await once(holder.stdout, "data");
  return engine.transaction("write", async () => "written");
}

test("a write outwaits its limit while other processes go on committing", async () => {
  expect(await writeBeside(String(1.5 * WAIT_MS), "commits")).toBe("written");
});

test("a write gives up on a process that holds the lock and commits nothing", async () => {
  await expect(writeBeside("100000")).rejects.toThrow(/locked/);
});
