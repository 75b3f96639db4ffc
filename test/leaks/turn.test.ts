import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DONE, JOB, REFUSED } from "../runner/rig.ts";
import { kindsOf, MEND, REPO, Sandbox, say } from "../support/sandbox.ts";
import { token } from "./secrets.ts";

test("a turn that adds a secret is refused and told where, and the secret is kept nowhere but in its edits", async () => {
  const secret = token();
  const box = new Sandbox({ "answer.txt": "41\n", "check.sh": 'cat "$HOME/said"; grep -q 42 answer.txt\n' });
  box.write("../home/said", `the check says ${secret}`);
  const result = { outcome: "done", summary: `used ${secret}`, handoff: secret, notes: [`keep ${secret}`] };
  const agent = box.agent(`echo ${secret}; echo ${secret} >&2; ${MEND}; ${say(result)}
if [ $N = 1 ]; then printf 'a\\n${secret}\\n' > key.txt; else rm key.txt; fi`);
  const { stdout, stderr } = await box.text("--json", ...JOB, ...agent.flags);
  expect(kindsOf(JSON.parse(stdout))).toEqual([REFUSED, DONE]);
  expect(agent.calls()[1].prompt).toContain("key.txt:2");

  const files = [box.env.PAWL_HOME, join(box.project, ".pawl")]
    .flatMap((folder) => fs.readdirSync(folder, { recursive: true }).map((name) => join(folder, String(name))))
    .filter((path) => fs.lstatSync(path).isFile());
  expect(files.filter((path) => fs.readFileSync(path).includes(secret))).toEqual([]);
  expect(stdout + stderr + JSON.stringify(agent.calls()) + box.git("log", "-p", "pawl/g")).not.toContain(secret);
});

test("a host's output is still masked while Pawl is being installed anew", async () => {
  const box = new Sandbox();
  const install = join(box.project, "../install");
  fs.cpSync(join(REPO, "dist"), join(install, "dist"), { recursive: true });
  fs.symlinkSync(join(REPO, "node_modules"), join(install, "node_modules"));
  box.bin = join(install, "dist/pawl.cjs");
  const secret = `dapi${"0123456789abcdef".repeat(2)}`;
  const agent = box.agent(`rm '${install}/dist/secretlint.js'; echo "the key is ${secret}"; ${MEND}`);
  const run = await box.ok(...JOB, ...agent.flags);
  expect(kindsOf(run)).toEqual([DONE]);
  const turn = join(box.env.PAWL_HOME, "turns", run.turns[0].id);
  const kept = fs.readdirSync(turn).map((name) => fs.readFileSync(join(turn, name), "utf8"));
  expect(kept.join()).toContain("the key is [masked]");
});
