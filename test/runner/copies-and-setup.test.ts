import { expect, test } from "vitest";
import { kindsOf, MEND, Sandbox, WRONG_ANSWER } from "../support/sandbox.ts";
import { DONE, job, REFUSED } from "./rig.ts";

function withConfig() {
  const box = new Sandbox({ ...WRONG_ANSWER, "config/app": "good\n", ".gitignore": "secret\n" });
  box.write("config/secret", "key\n");
  return box;
}
const CONFIG_TERMS = ["--copy", "config", "--check", "grep good config/app && test -f config/secret"];

test.each(["echo broken > config/app", "rm config/app"])("a copied folder does not hide %s", async (harm) => {
  const run = await job(withConfig(), 3, `${MEND}; ${harm}`, ...CONFIG_TERMS, "--turns", "1");
  expect(run.turns).toMatchObject([{ result_kind: REFUSED, reason: expect.stringContaining("breaks C2") }]);
});

test("of a copied folder, the agent's files land and the owner's own do not", async () => {
  const box = withConfig();
  box.write("config/app", "good, with a local password\n");
  await job(box, 0, `${MEND}; touch config/new`, ...CONFIG_TERMS);
  expect(box.git("diff", "--name-only", "main", "pawl/g")).toBe("answer.txt\nconfig/new");
});

test("a pass is not remembered once a copied file has changed", async () => {
  const box = withConfig();
  await job(box, 0, MEND, "--copy", "config/secret", "--check", "grep key config/secret");
  box.write("config/secret", "other\n");
  expect((await box.exits(1, "goal", "land")).error.code).toBe("land_check_failed");
});

test.each([
  ["a script of its own", "sh generate.sh"],
  ["an install's lifecycle script", "npm install --no-package-lock"],
])("what setup generates into node_modules by %s is made again for each tree", async (_how, setup) => {
  const box = new Sandbox({
    ...WRONG_ANSWER,
    "generate.sh": "mkdir -p node_modules; cp answer.txt node_modules/made",
    "package.json": JSON.stringify({ name: "sample", scripts: { postinstall: "sh generate.sh" } }),
  });
  const terms = ["--setup", setup, "--check", "grep 42 node_modules/made"];
  expect(kindsOf(await box.ok("run", "Mend", ...terms, ...box.agent(MEND).flags))).toEqual([DONE]);
});

test("a command that the code under test cannot find is a red check, and a check's own is a fault", async () => {
  const box = new Sandbox({ "app.sh": "ecoh hi\n", "test.sh": "set -e; sh app.sh\n" });
  const agent = box.agent("echo 'echo hi' > app.sh");
  for (const check of ["ecoh hi", "sh test.sh '"]) {
    const run = await box.exits(3, "run", "Mend", "--check", check, ...agent.flags);
    expect([run.stop, run.turns]).toEqual(["blocked_health", []]);
  }
  const mended = await box.ok("run", "Mend", "--check", "sh test.sh", "--unprotect", "app.sh", ...agent.flags);
  expect(kindsOf(mended)).toEqual([DONE]);
});

test("git init waits until the command is known to be good, and commits no .env file", async () => {
  const files = { ...WRONG_ANSWER, ".env.production": "", "api/.env": "", ".env.example": "" };
  const box = new Sandbox(files, { git: false });
  await box.exits(2, "run", "Mend", "--id", "bad id", "--check", "true", "--yes", ...box.agent(MEND).flags);
  expect(box.read(".git/HEAD")).toBeUndefined();
  await job(box, 0, MEND, "--yes");
  expect(box.git("ls-files")).toBe(".env.example\nanswer.txt\ncheck.sh");
});
