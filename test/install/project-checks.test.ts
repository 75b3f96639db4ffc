import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { borrowModules, copyCheckout, tool } from "../support/checkout-copy.ts";
import { REPO, Sandbox } from "../support/sandbox.ts";

test("the import-direction check fails on an import that points up, and on I/O in the kernel", async () => {
  const box = new Sandbox({}, { git: false });
  borrowModules(copyCheckout(box.project));
  box.write("src/providers/upward.ts", 'export { openStore } from "../store/open-store.ts";\n');
  box.write("src/kernel/impure.ts", 'export { readFileSync } from "node:fs";\n');
  const { code, output } = await tool(box.project, "node_modules/.bin/depcruise", ["src"], { NO_COLOR: "1" });
  expect(code).not.toBe(0);
  expect(output).toMatch(/imports-point-down.*upward\.ts/);
  expect(output).toMatch(/kernel-and-views-do-no-io.*impure\.ts/);
});

test.each(["package-lock.json", "test/hosts/clis/package-lock.json"])("%s ties no package to a registry", (path) => {
  const { packages } = JSON.parse(fs.readFileSync(join(REPO, path), "utf8"));
  expect(Object.keys(packages).filter((name) => packages[name].resolved)).toEqual([]);
});

test("a test whose program is missing is named with that program, and the tally counts it as failed", async () => {
  const box = new Sandbox({}, { git: false });
  borrowModules(copyCheckout(box.project));
  box.write(
    "test/sample.test.ts",
    `import { testNeeding } from "./support/needs.ts";
     testNeeding("sh", true)("runs", () => {});
     testNeeding("teleporter", false)("travels", () => {});`,
  );
  const env = { PAWL_TEST_TALLY: join(box.project, "tally") };
  const { output } = await tool(box.project, "node_modules/.bin/vitest", ["run", "test/sample.test.ts"], env);
  expect(output).toContain("Skipped because teleporter is not installed:\n  test/sample.test.ts: travels\n");
  expect(box.read("tally")).toBe("1 1\n");
});
