import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { launchdAgent, systemdUnit } from "../../src/views/service-file.ts";
import { codeOf, open } from "../library/open.ts";
import { held, hold, isRunning } from "../runner/rig.ts";
import { testNeeding } from "../support/needs.ts";
import { BIN, CHECK, MEND, Sandbox } from "../support/sandbox.ts";

const withPython = testNeeding("Python", spawnSync("python3", ["-V"]).status === 0);

function parsedPlist(input) {
  const script = "import json, plistlib, sys; print(json.dumps(plistlib.loads(sys.stdin.buffer.read())))";
  return JSON.parse(execFileSync("python3", ["-c", script], { input, encoding: "utf8" }));
}

const ODD = `a "b" 'c' 100% %h $HOME \${X} \\ <&> ]]> 答案\n;`;

test("a unit names absolute paths and no secret, and starts nothing", async () => {
  const env = { ANTHROPIC_API_KEY: "dummy-key-value", PAWL_DATABASE_URL: "postgres://me:hunter2@127.0.0.1:1/pawl" };
  const box = new Sandbox({}, { git: false, env });
  box.env.PATH = `.:${box.env.PATH}`;
  box.write("../data/service.env", "ANTHROPIC_API_KEY=x\n");
  const { code, stdout } = await box.text("service", "--kind", "systemd", "--parallel", "2", "--host", "claude");
  expect(code).toBe(0);
  expect(stdout).toMatch(
    /lacks: PAWL_DATABASE_URL\n[\s\S]*enable pawl[\s\S]*enable-linger[\s\S]*journalctl[\s\S]*--remove/,
  );
  const folder = join(box.env.HOME, ".config/systemd/user");
  expect(fs.readdirSync(folder)).toEqual(["pawl.service"]);
  const unit = box.read(join(folder, "pawl.service"));
  expect(unit).toContain(
    `ExecStart=${process.execPath} ${BIN} run --watch --all-projects --host claude --parallel 2\n`,
  );
  expect(unit).toContain(`Environment=PATH=${box.root}/bin:`);
  expect(unit).toContain(`PAWL_HOME=${box.env.PAWL_HOME}\nEnvironmentFile=-${box.env.PAWL_HOME}/service.env\n`);
  expect(unit + stdout).not.toMatch(/dummy-key-value|hunter2/);
});

test("systemd reads no specifier, variable, quote or second command in a word", () => {
  const spec = { argv: ["/o'dd/node", ODD, ";"], env: { PATH: "/a b/$x%" }, envFile: "/a [b]/%/env", logFile: "" };
  expect(systemdUnit(spec)).toContain(
    [
      `ExecStart=/usr/bin/env "/o'dd/node" "a \\"b\\" 'c' 100%% %%h $$HOME $\${X} \\\\ <&> ]]> 答案\\n;" ";"`,
      'Environment="PATH=/a b/$x%%"',
      "EnvironmentFile=-/a \\[b]/%%/env",
    ].join("\n"),
  );
});

withPython("a launchd agent hands over each word as it was given, and the environment file if there is one", () => {
  const box = new Sandbox({}, { git: false, name: "a <b> & $c" });
  const argv = [process.execPath, "-p", "JSON.stringify([process.argv[1], process.env.KEY])", ODD];
  const agent = parsedPlist(
    launchdAgent({ argv, env: { PATH: ODD }, envFile: join(box.project, "env"), logFile: "/l" }),
  );
  expect(agent).toMatchObject({
    Disabled: true,
    KeepAlive: { SuccessfulExit: false },
    EnvironmentVariables: { PATH: ODD },
  });
  const [program, ...args] = agent.ProgramArguments;
  const seen = () => JSON.parse(execFileSync(program, args, { env: {}, encoding: "utf8" }));
  expect(seen()).toEqual([ODD, null]);
  box.write("env", "KEY='a b'\n");
  expect(seen()).toEqual([ODD, "a b"]);
});

test.each(["systemd", "launchd"])("only Pawl's own %s file is replaced or removed", async (kind) => {
  const box = new Sandbox({}, { git: false });
  const pawl = await open(box);
  const { file, content } = await pawl.service({ kind, print: true });
  expect(fs.existsSync(dirname(file))).toBe(false);
  await pawl.service({ kind, turn_timeout: "2h" });
  expect(box.read(file)).toContain("7200s");
  await pawl.service({ kind });
  expect(box.read(file)).toBe(content);
  expect((await pawl.service({ kind, remove: true })).action).toBe("removed");
  expect((await pawl.service({ kind, remove: true })).action).toBe("absent");
  box.write(file, "mine\n");
  for (const remove of [false, true]) expect(await codeOf(pawl.service({ kind, remove }))).toBe("not_pawls_file");
  expect(box.read(file)).toBe("mine\n");
});

test("what could only make a broken service is refused, and so is an agent", async () => {
  const pawl = await open(new Sandbox({}, { git: false }));
  for (const [input, code] of [
    [{ agent: "a" }, "owner_only"],
    [{ goal: "g" }, "bad_usage"],
    [{ print: true, remove: true }, "bad_usage"],
    [{ host: "claude", host_command: "x" }, "bad_usage"],
    [{ fallback_host: "codex", fallback_command: "x" }, "bad_usage"],
    [{ host_command: "a\u0007" }, "bad_value"],
    [{ host_command: `agent --token ${["ghp", "Zx81Qw7Er5Ty3Ui9Op2As4Df6Gh0Jk1Lm8Nb"].join("_")}` }, "bad_value"],
  ]) {
    expect(await codeOf(pawl.service(input))).toBe(code);
  }
});

test("the unit's own command line serves a goal from anywhere, and SIGTERM ends it and its host cleanly", async () => {
  const box = new Sandbox();
  const pawl = await open(box);
  const agent = box.program("agent", `${MEND}; ${hold(box)}`);
  const flags = { parallel: 32, host_command: agent, fallback_host: "none", model: "m", turn_timeout: "1h" };
  const { content } = await pawl.service({ kind: "systemd", print: true, ...flags });
  const valuesOf = (key) => Array.from(content.matchAll(new RegExp(`^${key}=(.*)`, "gm")), (match) => match[1]);
  const [program, ...args] = valuesOf("ExecStart")[0].split(" ");
  const env = { HOME: box.env.HOME, ...Object.fromEntries(valuesOf("Environment").map((pair) => pair.split("="))) };
  const runner = spawn(program, args, { cwd: env.HOME, env, stdio: "ignore" });
  onTestFinished(() => void runner.kill("SIGKILL"));
  await pawl.goalAdd({ objective: "Mend", id: "g", check: [CHECK] });
  const host = await held(box);
  runner.kill("SIGTERM");
  const [code] = await once(runner, "exit");
  expect([String(code), isRunning(host)]).toEqual([valuesOf("SuccessExitStatus")[0], false]);
  expect((await pawl.run({ host_command: "true" })).stop).toBe("done");
});
