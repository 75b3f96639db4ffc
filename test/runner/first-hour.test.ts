import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { guessSetup } from "../../src/providers/project-guess.ts";
import { testNeeding } from "../support/needs.ts";
import { CHECK, kindsOf, MEND, Sandbox, WRONG_ANSWER } from "../support/sandbox.ts";
import { DONE, job, REFUSED } from "./rig.ts";

test("without --check the project's test command is proposed, and runs only when accepted", async () => {
  const box = new Sandbox({ ...WRONG_ANSWER, "package.json": JSON.stringify({ scripts: { test: CHECK } }) });
  const command = ["run", "Mend", ...box.agent(MEND).flags];
  expect(await box.exits(2, ...command)).toMatchObject({ proposed_check: "npm test" });
  expect((await box.ok("status")).goals).toEqual([]);
  expect((await box.ok(...command, "--yes")).goals[0].criteria).toMatchObject([{ check: "npm test", proof: "fresh" }]);
});

test.each([
  ["package-lock.json", "npm ci"],
  ["pnpm-lock.yaml", "pnpm install"],
  ["yarn.lock", "yarn install"],
  ["bun.lock", "bun install"],
  ["uv.lock", "uv sync"],
  ["poetry.lock", "poetry install"],
  ["Pipfile.lock", "pipenv sync"],
  ["requirements.txt", "pip install -r requirements.txt"],
  ["go.sum", "go mod download"],
  ["Cargo.lock", "cargo fetch"],
  ["Gemfile.lock", "bundle install"],
  ["composer.lock", "composer install"],
])("setup is guessed from %s", (lockfile, command) => {
  expect(guessSetup(new Sandbox({ [lockfile]: "" }, { git: false }).project, {})).toContain(command);
});

test("npm ci runs once in each worktree, and a local dependency is the worktree's own", async () => {
  const box = new Sandbox({ "dep/package.json": '{"name":"dep","version":"1.0.0"}', "dep/index.js": "exports.n = 41" });
  box.write("package.json", JSON.stringify({ dependencies: { dep: "file:dep" } }));
  execFileSync("npm", ["install", "--package-lock-only", "--ignore-scripts"], { cwd: box.project, env: box.env });
  box.commit("depend on dep");
  box.program("npm", `echo installed >> ${box.root}/log; PATH='${box.env.PATH.replace(/^[^:]*:/, "")}' exec npm "$@"`);
  const agent = box.agent('echo turn >> $ROOT/log; echo "exports.n = $((44 - $N))" > dep/index.js');
  const run = await box.ok("run", "Mend", "--check", `node -e 'process.exit(require("dep").n - 42)'`, ...agent.flags);
  expect(kindsOf(run)).toEqual([REFUSED, DONE]);
  expect(box.read("../log")).toBe("installed\ninstalled\nturn\nturn\n");
  expect((await box.ok("goal", "diff")).files).toEqual(["dep/index.js"]);
});

test.each([
  ["a broken setup", ["--setup", "tool"]],
  ["a check that cannot start", ["--check", "tool"]],
])("%s costs no turn, and the same command goes on once it is mended", async (_what, flags) => {
  const box = new Sandbox();
  const blocked = await job(box, 3, MEND, ...flags);
  expect(blocked).toMatchObject({ stop: "blocked_health", turns: [] });
  expect(blocked.goals[0].fault.output).toContain("not found");
  box.program("tool", "true");
  expect(kindsOf(await job(box, 0, MEND, ...flags))).toEqual([DONE]);
});

test("the command with its check corrected mends the goal that could not start, and makes no second one", async () => {
  const box = new Sandbox();
  const { flags } = box.agent(MEND);
  await box.exits(3, "run", "Mend", "--check", "shh check.sh", ...flags);
  await box.ok("run", "Mend", "--check", CHECK, ...flags);
  expect((await box.ok("status")).goals).toMatchObject([{ id: "mend", state: "done" }]);
});

test("the same command goes on after the owner replaced a guessed setup", async () => {
  const box = new Sandbox({ ...WRONG_ANSWER, "pnpm-lock.yaml": "" });
  box.program("pnpm", "false");
  await job(box, 3, MEND);
  await box.ok("goal", "edit", "--setup", "none");
  expect(kindsOf(await job(box, 0, MEND))).toEqual([DONE]);
});

test("an ignored .env is copied only when the owner agrees, and never lands", async () => {
  const box = new Sandbox({ ...WRONG_ANSWER, ".gitignore": ".env\n", ".env": "N=42\n" });
  const command = ["run", "Mend", "--check", `grep 42 .env && ${CHECK}`, "--setup", "test -e .env"];
  const { flags } = box.agent(`${MEND}; : > .gitignore; echo N=0 > .env`);
  const { code, stdout } = await box.text(...command, ...flags);
  expect([code, stdout]).toEqual([3, expect.stringContaining("--copy .env")]);
  await box.ok(...command, ...flags, "--yes");
  expect((await box.ok("goal", "diff")).files).toEqual([".gitignore", "answer.txt"]);
  expect(box.read(".env")).toBe("N=42\n");
});

test("a copied file does not follow a link that a turn put in place of its folder", async () => {
  const box = new Sandbox({ ...WRONG_ANSWER, ".gitignore": "keys\n", "config/keys": "mine", "config/app": "" });
  box.write("../elsewhere/keys", "another's");
  await job(box, 0, `${MEND}; rm -r config; ln -s $ROOT/elsewhere config`, "--copy", "config/keys");
  expect(box.read("../elsewhere/keys")).toBe("another's");
});

test("git init is offered, and its .env is copied but not committed", async () => {
  const box = new Sandbox({ ...WRONG_ANSWER, ".env": "N=42\n" }, { git: false });
  expect((await job(box, 1, MEND)).error.hint).toContain("git init");
  expect(fs.readdirSync(box.project)).not.toContain(".git");
  await job(box, 0, `test -e .env && ${MEND}`, "--yes");
  await box.ok("goal", "land");
  expect([box.git("ls-files"), box.read("answer.txt")]).toEqual(["answer.txt\ncheck.sh", "42\n"]);
});

test("a copied .env stays off the branch, even when the goal starts from uncommitted work", async () => {
  const box = new Sandbox();
  box.write(".env", "N=42\n");
  await job(box, 0, `test -e .env && ${MEND}`, "--yes", "--with-uncommitted");
  expect([box.onBranch("g", "answer.txt"), box.onBranch("g", ".env")]).toEqual(["42", undefined]);
});

const pythonTest = testNeeding("python3", spawnSync("python3", ["-c", "import venv"]).status === 0);

pythonTest("the owner's virtual environment serves checks, which import the worktree's code", async () => {
  const box = new Sandbox({ ".gitignore": ".venv\n", "pyproject.toml": "", "src/app.py": "n = 41\n" });
  box.env.PAWL_HOME = join(box.root, "Application Support");
  execFileSync("python3", ["-m", "venv", "--without-pip", ".venv"], { cwd: box.project, env: box.env });
  const packages = `.venv/lib/${fs.readdirSync(join(box.project, ".venv/lib"))[0]}/site-packages`;
  box.write(`${packages}/installed.py`, "");
  box.write("../project-lib/neighbour.py", "");
  box.write(`${packages}/__editable__.app.pth`, `${box.project}/src\n${box.project}-lib\n`);
  const tool = `#!${box.project}/.venv/bin/python\nimport app, installed, neighbour\nassert app.n == 42\n`;
  box.write(".venv/bin/tool", tool, 0o755);
  const agent = box.agent('echo "n = $((44 - $N))" > src/app.py');
  const run = await box.ok(
    "run",
    "Mend",
    "--check",
    "tool",
    "--setup",
    "cd src; python -c 'import app'",
    ...agent.flags,
  );
  expect(kindsOf(run)).toEqual([REFUSED, DONE]);
  expect((await box.ok("goal", "diff")).files).toEqual(["src/app.py"]);
});
