import { execFile } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { shellWord } from "../../src/kernel/text.ts";
import { kindsOf, REPO, Sandbox } from "../support/sandbox.ts";
import { open } from "./open.ts";

test("the library example prints what its README says", async () => {
  const box = new Sandbox({});
  mkdirSync(join(box.root, "node_modules"));
  symlinkSync(REPO, join(box.root, "node_modules/pawl"));
  cpSync(join(REPO, "examples/library/tick.mjs"), join(box.root, "tick.mjs"));
  const { stdout } = await promisify(execFile)(process.execPath, ["../tick.mjs"], { cwd: box.project, env: box.env });
  expect(stdout).toBe("Refused: Hello\nAccepted: Hello, world\nThe goal is done.\n");
  expect(readFileSync(join(REPO, "examples/README.md"), "utf8")).toContain(stdout);
});

test("the example host asks, is answered, and finishes its todo", async () => {
  const box = new Sandbox({});
  const pawl = await open(box);
  const host_command = `node ${shellWord(join(REPO, "examples/shell-host/host.mjs"))}`;
  const first = await pawl.run({ objective: "Add a licence", check: ["grep -q Copyright LICENSE"], host_command });
  expect(kindsOf(first)).toEqual(["user_action_required"]);
  const [card] = (await pawl.inbox()).cards;
  await pawl.inboxAnswer({ gate: card.id, value: "2" });
  expect(await pawl.run()).toMatchObject({ stop: "done" });
  await pawl.goalLand();
  expect(box.read("LICENSE")).toBe("Copyright Example Foundation\n");
});
