import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { open, refused, skipMinutes } from "../library/open.ts";
import { SQLITE, storeFile } from "../store/engines.ts";
import { Sandbox } from "../support/sandbox.ts";

/** What doctor says under one name, a line for each finding. */
async function said(pawl, name) {
  const { checks } = await pawl.doctor().catch((error) => error.fields);
  const found = checks.filter((check) => check.name === name);
  return found.map(({ status, detail, hint }) => `${status}: ${detail} ${hint ?? ""}`).join("\n");
}

async function worked() {
  const box = new Sandbox();
  const pawl = await open(box);
  await pawl.goalAdd({ objective: "Sketch", id: "g" });
  await pawl.todoAdd({ title: "Sketch" });
  await pawl.run({ host_command: "echo a > sketch.txt" });
  return { box, pawl };
}

test("a goal is held against its branch and its commits, and the hints mend it", async () => {
  const { box, pawl } = await worked();
  expect(await said(pawl, "goal g")).toMatch(/^ok/);
  box.git("branch", "-f", "pawl/g", "main");
  expect(await said(pawl, "goal g")).toMatch(/^warning: pawl\/g is behind/);
  box.git("branch", "-D", "pawl/g");
  box.git(...(await said(pawl, "goal g")).split("git ")[1].split(" "));
  expect(await said(pawl, "goal g")).toMatch(/^ok/);

  const lock = box.write(".git/refs/heads/pawl/g.lock", "");
  fs.utimesSync(lock, 1, 1);
  expect(await said(pawl, "goal g")).toMatch(/^fault: .* rm \S+g\.lock/);
  fs.renameSync(join(box.project, ".git"), join(box.root, "copy.git"));
  expect(await said(pawl, "goal g")).toMatch(/^warning: the git repository/);
  box.git("init", "-q");
  expect(await said(pawl, "goal g")).toMatch(/^fault: .* lacks its commits .*git fetch COPY '\+refs\/pawl/);
  box.git("fetch", "-q", "../copy.git", "+refs/pawl/*:refs/pawl/*");
  expect(await said(pawl, "goal g")).toMatch(/^warning: pawl\/g is gone/);
});

test("broken and stale worktrees are named with their size, and gc clears them", async () => {
  const { box, pawl } = await worked();
  expect(await said(pawl, "worktrees")).toMatch(/^ok: 1 pair \([\d.]+ kB\) $/);
  const restoreClock = skipMinutes(8 * 24 * 60);
  expect(await said(pawl, "worktrees")).toMatch(/warning: stale: 1 pair .*pawl gc/);
  restoreClock();
  const [folder] = fs.readdirSync(join(box.env.PAWL_HOME, "worktrees"));
  fs.rmSync(join(box.env.PAWL_HOME, "worktrees", folder, "1/work/.git"), { recursive: true });
  expect(await said(pawl, "worktrees")).toMatch(/warning: broken: 1 pair .*pawl gc/);
  await pawl.gc();
  expect(await said(pawl, "worktrees")).toBe("ok: none ");
  box.write("../data/worktrees/other-123456/1/work/file", "x");
  expect(await said(pawl, "worktrees")).toMatch(/warning: other-123456 .* of no goal in this store/);
});

test("a host is tried, without the owner's keys, and one that rests or waits is named", async () => {
  const box = new Sandbox();
  const pawl = await open(box, { env: { OPENAI_API_KEY: "dummy" } });
  box.program("claude", "echo 'cannot find module' >&2; exit 1");
  const codex = box.program("codex", 'test "$1$OPENAI_API_KEY" = --version');
  expect(await said(pawl, "claude")).toMatch(/^fault: .*--version exited 1: cannot find module .*npm install/);
  expect(await said(pawl, "codex")).toBe(`ok: ${codex} `);

  await pawl.goalAdd({ objective: "Go" });
  const { gate } = await pawl.ask({ title: "Log in" });
  const trouble = JSON.stringify({ restUntil: Date.now() + 3_600_000, outages: 0, gate: gate.id });
  await SQLITE.sql(box, `insert into shared values ('host codex', '${trouble}')`);
  expect(await said(pawl, "host codex")).toMatch(
    new RegExp(`^warning: waits for you.*${gate.id}.*\nwarning: rests until`),
  );
});

test("where the store cannot be opened, all else is still checked", async () => {
  const box = new Sandbox();
  const pawl = await open(box);
  fs.rmSync(storeFile(box));
  box.write(storeFile(box), "");
  const { code, hint, fields } = await refused(pawl.doctor());
  expect([code, hint]).toEqual(["store_damaged", expect.stringContaining("pawl restore")]);
  expect(fields.checks.map(({ name }) => name)).toEqual(["store", "git", "claude", "codex", "project", "disk"]);
});
