import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { endOrphans, runProcess, shell } from "../../src/providers/process/run-process.ts";
import { isRunning } from "../runner/rig.ts";
import { testNeeding } from "../support/needs.ts";
import { eventually, REPO, Sandbox } from "../support/sandbox.ts";

const onLinux = testNeeding("Linux's /proc", process.platform === "linux");

/** Each of these notes its pid and then ignores every signal that it can. */
const FILES = { stay: 'trap "" INT TERM HUP; echo $$ >> pids; exec sleep 100\n' };
const ESCAPES = [
  "sh stay &",
  "(nohup sh stay >/dev/null 2>&1 &)",
  "(env -i sh stay &)",
  "(setsid sh stay >/dev/null 2>&1 &)",
  "(setsid sh -c '(env -i sh stay &); exec sleep 100' &)",
];
const ESCAPE = `touch pids\n${ESCAPES.join("\n")}\nuntil [ $(wc -l < pids) = ${ESCAPES.length} ]; do sleep 0.02; done; echo > ready`;

const specOf = (box, script) => ({
  ...{ argv: shell(script), cwd: box.project, env: box.env, home: box.env.PAWL_HOME, timeoutMs: 100_000 },
});
const run = (box, script, more = {}) => runProcess({ ...specOf(box, script), onOutput: () => {}, ...more });
const survivors = (box) => box.read("pids").trim().split("\n").filter(isRunning);
const sandbox = () => new Sandbox(FILES, { git: false });

/** Runs a script from a Pawl of its own, which can be killed. */
function runElsewhere(box, script, before = "") {
  const code = `${before}; const { runProcess } = await import(${JSON.stringify(join(REPO, "dist/lib/providers/process/run-process.js"))});
await runProcess({ ...${JSON.stringify(specOf(box, script))}, onOutput() {} });`;
  return spawn(process.execPath, ["--input-type=module", "-e", code], { env: box.env, stdio: "inherit" });
}

onLinux("an exit, a timeout, an abort and recovery each end every process, however it ran away", async () => {
  const ways = {
    exit: async (box) => expect(await run(box, ESCAPE)).toMatchObject({ exitCode: 0, stoppedBy: null }),
    timeout: async (box) =>
      expect(await run(box, `${ESCAPE}; sh stay`, { timeoutMs: 4_000 })).toMatchObject({ stoppedBy: "timeout" }),
    async abort(box) {
      const stop = new AbortController();
      const running = run(box, `${ESCAPE}; while :; do (setsid sh stay &); sleep 0.2; done`, { signal: stop.signal });
      await eventually("the escapes", () => box.read("ready"));
      stop.abort();
      expect(await running).toMatchObject({ stoppedBy: "abort" });
    },
    async recovery(box) {
      // The child itself is gone by the time anyone looks.
      const runner = runElsewhere(box, `${ESCAPE}; echo $$ > child; until [ -e go ]; do sleep 0.05; done`);
      const child = await eventually("the escapes", () => box.read("child"));
      runner.kill("SIGKILL");
      await once(runner, "exit");
      box.write("go", "");
      await eventually("the child to end", () => !isRunning(child));
      expect(survivors(box)).toHaveLength(ESCAPES.length);
      await endOrphans(box.env.PAWL_HOME);
    },
  };
  await Promise.all(
    Object.entries(ways).map(async ([name, way]) => {
      const box = sandbox();
      await way(box);
      expect(box.read("ready"), name).toBeDefined();
      expect(survivors(box), name).toEqual([]);
      expect(readdirSync(join(box.env.PAWL_HOME, "children")), name).toEqual([]);
    }),
  );
});

onLinux("another child's daemon is left alone, and so is a stranger's process that was handed the mark", async () => {
  const box = sandbox();
  const stop = new AbortController();
  const other = run(box, "(setsid sh -c 'echo $$ >> pids; exec sleep 100' &); sleep 100", { signal: stop.signal });
  const serve = `until [ -s mark ]; do sleep 0.02; done; PAWL_MARKS=$(cat mark) sh stay; :`;
  const server = spawn("sh", ["-c", serve], { cwd: box.project, env: box.env, detached: true, stdio: "ignore" });
  onTestFinished(() => void process.kill(-server.pid, "SIGKILL"));
  await run(box, 'touch pids; echo "$PAWL_MARKS" > mark; until [ $(wc -l < pids) = 2 ]; do sleep 0.02; done');
  expect(survivors(box)).toHaveLength(2);
  stop.abort();
  await other;
  expect(survivors(box)).toHaveLength(1);
});

onLinux("an old record does not end a stranger whose session has been given the same number", async () => {
  const box = sandbox();
  const stranger = spawn("sh", ["-c", "sh stay &"], { cwd: box.project, detached: true, stdio: "ignore" });
  onTestFinished(() => void process.kill(-stranger.pid, "SIGKILL"));
  await Promise.all([once(stranger, "exit"), eventually("the stranger", () => box.read("pids"))]);
  const gone = { pid: stranger.pid, started: "1" };
  box.write(`../data/children/${gone.pid}`, JSON.stringify({ child: gone, startedBy: gone, mark: "old", turn: null }));
  await endOrphans(box.env.PAWL_HOME);
  expect(survivors(box)).toHaveLength(1);
});

test("a program that cannot be recorded never starts", async () => {
  const box = sandbox();
  box.write("../data/children", "not a folder");
  await expect(run(box, "echo > ran")).rejects.toThrow("children");
  expect(box.read("ran")).toBeUndefined();
});

test("a program never starts if Pawl is killed just before it is recorded", async () => {
  const box = sandbox();
  const dieAtRecord = `import fs from "node:fs"; import { syncBuiltinESMExports } from "node:module";
const write = fs.writeFileSync;
fs.writeFileSync = (path) => { write(${JSON.stringify(join(box.project, "record"))}, path); process.kill(process.pid, "SIGKILL"); };
syncBuiltinESMExports()`;
  await once(runElsewhere(box, "echo > ran", dieAtRecord), "exit");
  const child = Number(box.read("record").split("/").at(-1));
  expect(child).toBeGreaterThan(1);
  await eventually("the child to end", () => !isRunning(child));
  expect(box.read("ran")).toBeUndefined();
});
