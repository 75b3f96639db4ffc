import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { REPO } from "./support/sandbox.ts";

test("the demo says that its agent is scripted, and catches a false done and a weakened test before the real fix lands", async () => {
  const { stdout } = await promisify(execFile)(process.execPath, ["--import", "tsx", "scripts/demo.ts"], { cwd: REPO });
  expect(stdout).toMatch(
    /scripted[\s\S]*All tests pass[\s\S]*validation_failed[\s\S]*passes only with its change to test\/split[\s\S]*validated_completion[\s\S]*Landed/,
  );
});
