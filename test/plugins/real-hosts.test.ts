import { execFile, spawn } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { expect } from "vitest";
import { binaryOf, DONE, FIX, realHost, testWith } from "../hosts/real-host.ts";
import { open } from "../library/open.ts";
import { CHECK, kindsOf } from "../support/sandbox.ts";
import { diagnosed, linkPawl } from "./rig.ts";

async function start(box, cli, args, env = {}) {
  const running = promisify(execFile)(binaryOf(cli), args, { cwd: box.project, env: { ...box.env, ...env } });
  running.child.stdin?.end();
  return (await running).stdout;
}

/** What Codex's own dialog saves when the user accepts, with the keys and hashes that Codex gives. */
async function acceptCodexHooks(box, config) {
  const server = spawn(binaryOf("codex"), ["app-server"], { cwd: box.project, env: box.env });
  const send = (message) => server.stdin.write(`${JSON.stringify(message)}\n`);
  send({ id: 1, method: "initialize", params: { clientInfo: { name: "test", version: "1" } } });
  send({ id: 2, method: "hooks/list", params: { cwds: [box.project] } });
  for await (const line of createInterface({ input: server.stdout })) {
    const { id, result } = JSON.parse(line);
    if (id !== 2) continue;
    for (const { key, currentHash } of result.data[0].hooks)
      fs.appendFileSync(config, `\n[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${currentHash}"\n`);
    server.stdin.end();
  }
}

const trustProject = (box) => `\n[projects.${JSON.stringify(box.project)}]\ntrust_level = "trusted"\n`;

const WORK_SKILL = "which keeps this session going";

const HOSTS = {
  claude: {
    args: ["-p", "/pawl:work", "--permission-mode", "acceptEdits", "--allowedTools", "Bash(printenv *)"],
    call: (tool, input) => ({ tool: `mcp__plugin_pawl_pawl__${tool}`, input }),
    create: (box, path) => ({ tool: "Write", input: { file_path: join(box.project, path), content: "x" } }),
  },
  codex: {
    // Codex gives a server one second, and adds its tools later. A script cannot wait for them as a model can.
    args: ["exec", "-c", "mcp_optional_startup_grace_ms=60000", "-s", "workspace-write", "$pawl-work"],
    call: (tool, input) => ({ tool: "exec", input: `text(await tools.mcp__pawl__${tool}(${JSON.stringify(input)}))` }),
    create: (_, path) => ({ tool: "apply_patch", input: `*** Begin Patch\n*** Add File: ${path}\n+x\n*** End Patch` }),
  },
};

async function withGoal(cli, options = {}) {
  const { box, model, run } = await realHost(cli, options);
  linkPawl(box);
  return { box, model, run, pawl: await open(box) };
}

/** The model tries an edit out of scope and stops early, so that the todo is finished only if every hook is wired. */
async function expectTodoFinished(cli, { box, model, pawl }, env = {}) {
  await pawl.goalAdd({ objective: "Mend the answer", id: "g", check: [CHECK], scope: ["answer.txt"] });
  await pawl.todoAdd({ title: "Make it 42", check: CHECK });
  const { args, call, create } = HOSTS[cli];
  model.plays(
    call("claim", { loop: true }),
    create(box, "stray.txt"),
    { run: "printenv PAWL_AGENT" },
    { prose: "I stop early." },
    FIX,
    call("complete", { evidence: "Mended it." }),
    { prose: "Done." },
  );
  await start(box, cli, args, env);

  const [first, last] = [model.requests[0], model.requests.at(-1)].map((request) => JSON.stringify(request));
  expect(first.match(/Goal g: Mend the answer/g)).toHaveLength(1);
  expect(last).toContain("Pawl keeps this session on the goal g");
  const [, denied, agent, , completed] = model.toolOutputs();
  expect(denied).toContain("Pawl would not accept this edit");
  expect(box.read("stray.txt")).toBeUndefined();
  expect(agent).toMatch(new RegExp(`^${cli}$`, "m"));
  expect(completed).toContain("is done and verified");
  expect((await pawl.history({})).turns).toMatchObject([{ agent: cli, result_kind: "validated_completion" }]);
}

testWith("claude")("Claude Code finishes a todo through a project's plugin, which is valid", async () => {
  const rig = await withGoal("claude");
  const { box, pawl } = rig;
  await pawl.install({ host: "claude" });
  const valid = await start(box, "claude", ["plugin", "validate", "--strict", ".claude/skills/pawl"]);
  expect(valid).toContain("Validation passed");
  expect(await diagnosed(pawl)).toEqual([expect.stringMatching(/^warning .*does not trust this project/)]);

  box.write("../home/.claude.json", JSON.stringify({ projects: { [box.project]: { hasTrustDialogAccepted: true } } }));
  expect(await diagnosed(pawl)).toEqual([`ok install claude: ${box.project}`]);
  await expectTodoFinished("claude", rig);
  expect(JSON.stringify(rig.model.requests[0])).toContain(WORK_SKILL);
});

testWith("claude")("so it does through the user's, with none of the shell's variables", async () => {
  const { box, model } = await withGoal("claude", { dataFolder: `it's "my" $data` });
  box.env.CLAUDE_CONFIG_DIR = join(box.root, "elsewhere");
  const pawl = await open(box);
  await pawl.install({ host: "claude", user: true });
  await expectTodoFinished("claude", { box, model, pawl }, { PAWL_HOME: undefined });
});

testWith("codex")("Codex finishes a todo through a project's files, once the user trusts them", async () => {
  const rig = await withGoal("codex");
  const { box, pawl, model } = rig;
  const config = join(box.env.HOME, ".codex/config.toml");
  const before = box.read(config);
  await pawl.install({ host: "codex" });
  expect(box.read(config)).toBe(before);
  expect(await diagnosed(pawl)).toEqual([
    expect.stringMatching(/^warning .*does not trust this project/),
    expect.stringMatching(/^warning .*skips Pawl's hooks/),
  ]);

  fs.appendFileSync(config, trustProject(box));
  await acceptCodexHooks(box, config);
  expect(await diagnosed(pawl)).toEqual([`ok install codex: ${box.project}`]);
  await expectTodoFinished("codex", rig);
  expect(JSON.stringify(model.requests[0])).toContain("pawl:begin");
  expect(JSON.stringify(model.requests[0])).toContain(WORK_SKILL);

  await pawl.uninstall({ host: "codex" });
  expect(box.read(config)).toBe(before + trustProject(box));
});

testWith("codex")("with the user's files too, in another CODEX_HOME, each hook fires once", async () => {
  const codexConfig = 'shell_environment_policy = { set = { MINE = "1" } }\n';
  const { box, model } = await withGoal("codex", { dataFolder: `it's "my" $data`, codexConfig });
  box.env.CODEX_HOME = join(box.root, "elsewhere");
  fs.renameSync(join(box.env.HOME, ".codex"), box.env.CODEX_HOME);
  const [pawl, config] = [await open(box), join(box.env.CODEX_HOME, "config.toml")];
  await pawl.install({ host: "codex" });
  await pawl.install({ host: "codex", user: true });
  fs.appendFileSync(config, trustProject(box));
  await acceptCodexHooks(box, config);
  expect(await diagnosed(pawl)).toEqual([expect.stringMatching(/^ok/), expect.stringMatching(/^ok/)]);
  await expectTodoFinished("codex", { box, model, pawl });
});

for (const cli of ["claude", "codex"] as const) {
  testWith(cli)(`a runner's turn on ${cli} is not disturbed by an installation`, async () => {
    const { box, model, pawl, run } = await withGoal(cli);
    await pawl.install({ host: cli });
    await pawl.install({ host: cli, user: true });
    box.commit("install");
    if (cli === "codex") await acceptCodexHooks(box, join(box.env.HOME, ".codex/config.toml"));
    model.plays(FIX, DONE);
    expect(kindsOf(await run(0, "--scope", "answer.txt"))).toEqual(["validated_completion"]);
    expect(JSON.stringify(model.requests)).not.toContain("Use its tools when the user asks");
  });
}
