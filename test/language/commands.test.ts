import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import stringWidth from "fast-string-width";
import { expect, onTestFinished, test } from "vitest";
import { translatorFor } from "../../src/operations/language.ts";
import { hasPostgres, startPostgres } from "../support/postgres.ts";
import { CHECK, REPO, Sandbox, say, WRONG_ANSWER } from "../support/sandbox.ts";

const ZH = { LANG: "zh_CN.UTF-8" };
const HAN = /\p{Script=Han}/u;
const t = translatorFor(ZH);

const inZh = (box, ...args) => box.start(args, { env: ZH }).ended;

/** Two English words in a row, outside of quotes and commands. */
function englishIn(text: string) {
  const bare = text.replace(/"[^"]*"|'[^']*'|\b(pawl|git|npm) [ -~]*|Claude Code/g, "·");
  return bare.match(/(?<![\w-])[A-Za-z][a-z]* [a-z]+\b/)?.[0];
}

const MISTAKES = [
  ["stauts"],
  ["list"],
  ["goal"],
  ["--jsn", "status"],
  ["status", "--limt", "3"],
  ["status", "--zzzzzz"],
  ["status", "--limit", "1.5"],
  ["status", "--limit"],
  ["status", "extra"],
  ["status", "--format", "jsno"],
  ["status", "-C", "nowhere"],
  ["goal", "add"],
  ["goal", "add", "x", "--id", "g"],
  ["goal", "add", "x", "--id", "a b"],
  ["goal", "add", "x", "--scope", "../x"],
  ["goal", "show", "gg"],
  ["goal", "close", "g"],
  ["goal", "land", "g"],
  ["goal", "edit", "g"],
  ["todo", "add", "x".repeat(600)],
  ["todo", "add", "x", "--for", "ownr"],
  ["todo", "add", "x", "--cron", "often"],
  ["todo", "add", "x", "--covers", "c9"],
  ["todo", "show", "todo_none"],
  ["todo", "claim"],
  ["quota", "set", "--max-turns", "many"],
  ["quota", "spend-slot", "--agent", "me"],
  ["monitor", "add", "x", "--command", "true", "--every", "5 min"],
  ["ask", "x", "--option", "a", "--default", "b"],
  ["config", "set", "language", "fr"],
  ["config", "set", "hots", "x"],
  ["config", "set", "host", "claud"],
  ["config", "set", "leaks.patterns", ".*"],
  ["config", "set", "host", "shell", "--agent", "me"],
  ["run"],
  ["restore", "check.sh"],
  ["verify", "check.sh"],
  ["backup", "check.sh"],
];

test("errors are in Chinese, with the same codes, keys and exit codes", async () => {
  const box = new Sandbox();
  await box.ok("goal", "add", "Answer", "--id", "g", "--check", CHECK);
  for (const args of MISTAKES) {
    const [en, zh] = await Promise.all([box.text("--json", ...args), inZh(box, "--json", ...args)]);
    const [english, chinese] = [JSON.parse(en.stdout), JSON.parse(zh.stdout)];
    const { message, hint } = chinese.error;
    expect([zh.code, chinese]).toEqual([en.code, { ...english, error: { ...english.error, message, hint } }]);
    for (const text of [message, hint]) {
      expect.soft(text).toMatch(HAN);
      expect.soft(englishIn(text), text).toBeUndefined();
    }
  }
}, 180_000);

test("a refused verification is explained in Chinese, and the check's output is as it was", async () => {
  const box = new Sandbox(WRONG_ANSWER, { env: ZH });
  await box.ok("goal", "add", "Answer", "--check", CHECK);
  const { todo } = await box.ok("todo", "add", "Mend", "--check", CHECK);
  await box.ok("todo", "claim", "--agent", "me");
  box.write("answer.txt", "43\n");
  const { stderr } = await box.text("todo", "complete", todo.id, "--agent", "me");
  expect(stderr).toContain('✗ 声称已完成，但 "sh check.sh" 以退出码 1 结束。\n  │ the answer is 43\n请修复后');
});

test("PAWL_LANG comes before the setting, which holds for errors before the store is opened", async () => {
  const box = new Sandbox();
  expect(await box.ok("config", "set", "language", "中文")).toMatchObject({ value: "zh" });
  for (const args of [["status"], ["stauts"], ["status", "--x"], ["status", "--limit", "x"], ["restore", "none"]]) {
    const said = async (env) => Object.values(await box.start(args, { env }).ended).join();
    expect(await said({})).toMatch(HAN);
    expect(await said({ PAWL_LANG: "en", ...ZH })).not.toMatch(HAN);
  }
  await box.ok("config", "set", "language", "en_GB");
  expect((await inZh(box, "stauts")).stderr).toContain("There is no command");
});

test.skipIf(!hasPostgres)("the setting of a PostgreSQL store holds for an early error too", async () => {
  const server = await startPostgres();
  onTestFinished(() => server.stop());
  const box = new Sandbox(WRONG_ANSWER, { env: { PAWL_DATABASE_URL: await server.newDatabase() } });
  expect((await box.text("stauts")).stderr).toContain("There is no command");
  await box.ok("config", "set", "language", "zh");
  expect((await box.text("stauts")).stderr).toContain("没有命令");
});

test("looking for the setting makes no store, and hides no error", async () => {
  const box = new Sandbox(WRONG_ANSWER, { env: ZH });
  const unknown = { code: "unknown_command", message: '没有命令 "stauts"。' };
  expect((await box.exits(2, "stauts")).error).toMatchObject(unknown);
  expect(fs.existsSync(box.env.PAWL_HOME)).toBe(false);

  box.write("../data/pawl.db", "no database ".repeat(100));
  expect((await box.exits(2, "stauts")).error).toMatchObject(unknown);
  expect((await box.exits(1, "status")).error.message).toContain("存储库已损坏");
  expect(fs.readdirSync(box.env.PAWL_HOME)).toEqual(["pawl.db"]);

  const silent = createServer((socket) => socket.on("error", () => undefined).resume());
  await new Promise<void>((listening) => silent.listen(0, "127.0.0.1", listening));
  onTestFinished(() => void silent.close());
  box.env.PAWL_DATABASE_URL = `postgresql://u@127.0.0.1:${(silent.address() as { port: number }).port}/db`;
  expect((await box.exits(2, "stauts")).error).toMatchObject(unknown);
});

test("status lines up under Chinese ids, and its JSON differs only in the reason", async () => {
  const box = new Sandbox();
  for (const id of ["修复登录", "api"]) await box.ok("goal", "add", "Answer", "--id", id, "--check", CHECK);
  await box.ok("ask", "Which one?", "--goal", "api");
  const { stdout } = await inZh(box, "status");
  const rows = stdout.split("\n").filter((row) => row.includes("待办："));
  const before = (word) => rows.map((row) => stringWidth(row.slice(0, row.search(word))));
  expect([before(/等你决定|可运行/), before(/0\/1 通过/), before(/待办：/)]).toEqual([
    [10, 10],
    [20, 20],
    [30, 30],
  ]);
  expect(stdout).toContain("目标受阻于待决事项：Which one?\n  下一步：pawl inbox");
  expect(stdout).toContain("1 个待决事项等你处理：pawl inbox");

  const english = await box.ok("status");
  const goals = english.goals.map((goal) => ({ ...goal, reason: expect.stringMatching(HAN) }));
  expect(JSON.parse((await inZh(box, "status", "--json")).stdout)).toEqual({ ...english, goals });
});

test("gates that were raised in English are read in Chinese", async () => {
  const box = new Sandbox();
  await box.ok("goal", "add", "Answer", "--id", "g", "--check", CHECK);
  await box.ok("todo", "add", "Mend", "--check", CHECK);
  await box.text("run", ...box.agent(`echo $N > answer.txt; ${say({ outcome: "done" })}`).flags);
  await box.ok("todo", "add", "More", "--check", "true", "--agent", "me");
  await box.ok("monitor", "add", "CI", "--command", "true", "--every", "5m", "--agent", "me");
  const { cards } = await box.ok("inbox");
  expect(cards.map(({ cause }) => cause).sort()).toEqual(["command", "monitor", "stuck"]);
  for (const { headline, must_know, options } of cards) {
    for (const text of [headline, must_know, ...options.map(({ label }) => label)].map(t.known)) {
      expect(text).toMatch(HAN);
      expect(englishIn(text), text).toBeUndefined();
    }
  }
});

test("the built library throws in Chinese without a warning, and the bundle holds no catalogue", async () => {
  const box = new Sandbox();
  await box.ok("config", "set", "language", "zh-Hans");
  const script = `process.on("warning", (warning) => console.log(warning));
    const { openPawl, PawlError } = await import(${JSON.stringify(join(REPO, "dist/lib/index.js"))});
    const pawl = await openPawl();
    for (const input of [{ limit: 0 }, { goal: "none" }])
      await pawl.todoList(input).catch((error) => console.log(error instanceof PawlError, error.code, error.message));
    await pawl.close();`;
  const options = { cwd: box.project, env: box.env, encoding: "utf8" } as const;
  expect(execFileSync(process.execPath, ["--input-type=module", "-e", script], options)).toMatch(
    /^true bad_value --limit 0 无效。.*\ntrue \w+ 没有目标 "none"。\n$/,
  );
  // The words just seen, as the bundle would spell them.
  expect(fs.readFileSync(join(REPO, "dist/cli.js"), "utf8")).not.toMatch(/\\u6ca1\\u6709\\u76ee\\u6807/i);
});
