import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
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
