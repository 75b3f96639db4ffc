import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { REPO, Sandbox } from "../support/sandbox.ts";
import { SAMPLE } from "./sample.ts";

test("the example in the docs is valid", async () => {
  const example = /```yaml\n(.*?)```/s.exec(readFileSync(join(REPO, "docs/goal-file.md"), "utf8"))?.[1] ?? "";
  const box = new Sandbox({ "goal.yaml": example });
  expect(await box.ok("goal", "validate", "goal.yaml")).toEqual({ ok: true, errors: [] });
});

test("faults stand beside the error, and are listed for a person", async () => {
  const box = new Sandbox({
    "plan.yaml": SAMPLE.replace("P1, P2", "P3, P8"),
    "keys.yaml": "gaol: x\nscope: a\nstup: b",
  });
  const { error, errors } = await box.exits(1, "goal", "validate", "plan.yaml");
  expect([error.code, ...errors.map(({ code }) => code)]).toEqual([
    "invalid_goal",
    "unknown_dependency",
    "dependency_cycle",
  ]);
  expect((await box.text("goal", "validate", "plan.yaml")).stderr).toMatch(/2 faults.*"P8".*P3 → P3/s);
  expect((await box.text("goal", "validate", "keys.yaml")).stderr).toMatch(
    /keys.yaml.*Line 1.*"goal".*Line 3.*"setup"/s,
  );
});

test("a file that is missing or too large, or empty input, is refused", async () => {
  const box = new Sandbox();
  box.write("big.yaml", "#".repeat(9 * 2 ** 20));
  expect((await box.exits(1, "goal", "validate", "big.yaml")).errors[0].code).toBe("file_too_large");
  expect((await box.exits(2, "goal", "validate", "gone.yaml")).error.code).toBe("bad_value");
  expect((await box.exits(1, "goal", "validate", "-")).error.code).toBe("bad_goal_file");
});
