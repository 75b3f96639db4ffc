import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { REPO } from "./support/sandbox.ts";

test("the demo says that its agent is scripted, and catches a false done and a weakened test before the real fix lands, and then makes one batch of twelve questions", async () => {
  const { stdout } = await promisify(execFile)(process.execPath, ["--import", "tsx", "scripts/demo.ts"], { cwd: REPO });
  expect(stdout).toMatch(
    /scripted[\s\S]*All tests pass[\s\S]*validation_failed[\s\S]*passes only with its change to test\/split[\s\S]*validated_completion[\s\S]*Landed/,
  );
  expect(stdout).toMatch(/Notifications sent: 1, with 3 cards[\s\S]*Decided for you \(3 of 9\)[\s\S]*Interruptions: 1/);
});

test("the evolve demo converges, with fixes shown by tests and by a reviewer", async () => {
  const demo = ["--import", "tsx", "scripts/demo.ts", "evolve"];
  const { stdout } = await promisify(execFile)(process.execPath, demo, { cwd: REPO });
  expect(stdout).toMatch(
    /scripted[\s\S]*Round 1: 4 findings[\s\S]*stays open[\s\S]*shown by a test[\s\S]*says a reviewer[\s\S]*Stop: clean[\s\S]*Landed/,
  );
});

test("the dashboard's demo serves a run with proof, cost, gates and a live turn, and leaves nothing behind", async () => {
  const args = ["--import", "tsx", "scripts/demo.ts", "--dashboard", "--no-open", "--port", "0", "--json"];
  const demo = spawn(process.execPath, args, { cwd: REPO, stdio: ["ignore", "pipe", "ignore"] });
  onTestFinished(() => void demo.kill());
  const { origin, hash } = new URL(JSON.parse(String(await once(demo.stdout, "data"))).url);
  const headers = { authorization: `Bearer ${hash.split("=")[1]}` };
  const get = async (path) => (await fetch(`${origin}/api/${path}`, { headers })).json();
  const { rows, cost } = await get("goals");
  expect(rows.map(({ status, running }) => `${status} ${running.length}`)).toEqual(["active 1", "done 0", "done 0"]);
  expect(cost.wasted_cost_usd).toBeGreaterThan(0);
  expect((await get("inbox")).cards.map(({ cause }) => cause)).toEqual(["test_change", "question", "question"]);
  demo.kill();
  expect(await once(demo, "exit")).toEqual([0, null]);
  expect(fs.existsSync(rows[0].project)).toBe(false);
});
