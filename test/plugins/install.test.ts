import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { digestOf } from "../../src/formats/install/record.ts";
import { claimNew, codeOf, open, refused } from "../library/open.ts";
import { BIN, CHECK, Sandbox } from "../support/sandbox.ts";
import { diagnosed, linkPawl, treeOf } from "./rig.ts";

const HOSTS = ["claude", "codex", "cursor"] as const;
const WORK = ".agents/skills/pawl-work/SKILL.md";
const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");

async function rig(files = {}, { env = {}, git = false } = {}) {
  const box = new Sandbox(files, { git, env });
  linkPawl(box);
  return { box, pawl: await open(box) };
}

function edit(box, path, from, to) {
  expect(box.read(path)).toMatch(from);
  box.write(path, box.read(path).replace(from, to));
}

describe("install and uninstall", () => {
  const OWN = {
    ".claude/settings.json": '\ufeff{\r\n\t// mine\r\n\t"env": { },\r\n\t"permissions": {"allow": ["Read",]},\r\n}',
    ".codex/config.toml": '# mine\r\nmodel = "m"',
    ".codex/hooks.json": "",
    ".cursor/mcp.json": utf16('{"mcpServers": {"own": {"command": "中"}}}\n'),
    "AGENTS.md": utf16("# 规则\n").swap16(),
    "../home/.claude/settings.json": "{}",
    "../home/.codex/config.toml": '[shell_environment_policy]\ninherit = "core"\n',
  };

  test.each([
    ["nothing", {}],
    ["the user's own files", OWN],
  ])("over %s: a dry run and a repeat change nothing, and no trace is left", async (_, files) => {
    const { box, pawl } = await rig(files);
    fs.mkdirSync(join(box.project, ".agents"));
    const before = treeOf(box);
    for (const input of HOSTS.flatMap((host) => [{ host }, { host, user: true }])) {
      const preview = await pawl.install({ ...input, dry_run: true });
      expect(treeOf(box)).toEqual(before);
      expect((await pawl.install(input)).files).toEqual(preview.files);
      const installed = treeOf(box);
      expect((await pawl.install(input)).files).toEqual([]);
      expect((await pawl.uninstall({ ...input, dry_run: true })).files).toHaveLength(preview.files.length);
      expect(treeOf(box)).toEqual(installed);
      fs.rmSync(box.env.PAWL_HOME, { recursive: true });
      await pawl.uninstall(input);
      expect(treeOf(box)).toEqual(before);
      expect((await pawl.uninstall(input)).files).toEqual([]);
    }
  });

  test("a linked dotfile stays a link, and keeps its mode", async () => {
    const { box, pawl } = await rig();
    const target = box.write("../home/dotfiles/settings.json", '{"a": 1}\n', 0o600);
    fs.mkdirSync(join(box.env.HOME, ".claude"));
    fs.symlinkSync("../dotfiles/settings.json", join(box.env.HOME, ".claude/settings.json"));
    fs.symlinkSync("CLAUDE.md", join(box.project, "AGENTS.md"));
    const before = treeOf(box);
    await pawl.install({ host: "claude", user: true });
    await pawl.install({ host: "codex" });
    expect([fs.statSync(target).mode & 0o777, box.read(target)]).toEqual([
      0o600,
      expect.stringContaining("PAWL_AGENT"),
    ]);
    expect(box.read("CLAUDE.md")).toContain("pawl:begin");
    await pawl.uninstall({ host: "claude", user: true });
    await pawl.uninstall({ host: "codex" });
    expect(treeOf(box)).toEqual(before);
  });

  test.each([
    ["claude", ".claude/settings.json", '{\n"key": "sk-secret" "b": 1}', "line 2 is not valid JSON"],
    ["claude", ".claude/settings.json", "[]", "it is not a set of keys"],
    ["claude", ".claude/settings.json", '{"permissions": {"allow": "Read"}}', "permissions.allow is not a list"],
    ["claude", ".claude/settings.json", '{"env": null}', "env is not a set of keys"],
    ["claude", ".claude/skills/pawl/SKILL.md", "Mine", "pawl install did not write it"],
    ["codex", ".codex/config.toml", 'key = "sk-secret\n', "line 1 is not valid TOML"],
    [
      "codex",
      ".codex/config.toml",
      '[mcp_servers.pawl]\ncommand = "mine"',
      "mcp_servers.pawl that pawl install did not",
    ],
    ["codex", ".codex/hooks.json", " ".repeat(1_000_001), "larger than 1 MB"],
    ["codex", "AGENTS.md", "<!-- pawl:begin -->\nMine", "not one pair"],
    ["codex", "AGENTS.md", Buffer.from("b9e6d4f2", "hex"), "neither UTF-8 nor UTF-16"],
    ["cursor", ".cursor/mcp.json", '{"mcpServers": {"pawl": {}}}', "mcpServers.pawl that pawl install did not"],
  ])("%s: an unfit %s stops everything (%#)", async (host, path, content, reason) => {
    const { box, pawl } = await rig({ [path]: content });
    const before = treeOf(box);
    const { code, message } = await refused(pawl.install({ host: host as "claude" }));
    expect([code, message]).toEqual(["bad_settings", expect.stringContaining(join(box.project, path))]);
    expect(message).toContain(reason);
    expect(message).not.toContain("sk-secret");
    expect((await pawl.uninstall({ host: host as "claude" })).files).toEqual([]);
    expect(treeOf(box)).toEqual(before);
  });

  test("a file that is read-only, or fails at the last moment, stops everything", async () => {
    const { box, pawl } = await rig({ ".codex/config.toml": "a = 1\n" });
    const agents = box.write("AGENTS.md", "Mine\n", 0o444);
    expect(await codeOf(pawl.install({ host: "codex", dry_run: true }))).toBe("cannot_write");
    fs.chmodSync(agents, 0o644);
    const [before, rename] = [treeOf(box), fs.renameSync];
    const failing = vi
      .spyOn(fs, "renameSync")
      .mockImplementation((from, to) => rename(from, to === agents ? box.root : to));
    onTestFinished(() => failing.mockRestore());
    expect(await codeOf(pawl.install({ host: "codex" }))).toBe("cannot_write");
    expect(treeOf(box)).toEqual(before);
  });

  test("a file where a folder must go is named", async () => {
    const { box, pawl } = await rig({ ".codex": "" });
    expect((await refused(pawl.install({ host: "codex" }))).message).toContain(`${box.project}/.codex is not a folder`);
  });

  test("a skill that the user wrote or edited is kept, and so is what they add later", async () => {
    const own = ".agents/skills/pawl-goal/SKILL.md";
    const { box, pawl } = await rig({ [own]: "Mine" });
    await pawl.install({ host: "codex" });
    for (const path of [WORK, "AGENTS.md"]) fs.appendFileSync(join(box.project, path), "\nAlso mine\n");
    const edited = box.read(WORK);
    expect((await pawl.install({ host: "codex" })).files).toEqual([]);
    const { notices } = await pawl.uninstall({ host: "codex" });
    expect(notices.map(({ detail }) => detail)).toEqual([expect.stringContaining(own), expect.stringContaining(WORK)]);
    expect([own, WORK, "AGENTS.md"].map((path) => box.read(path))).toEqual(["Mine", edited, "Also mine\n"]);
  });

  test("an older installation is brought up to date", async () => {
    const { box, pawl } = await rig();
    const before = treeOf(box);
    await pawl.install({ host: "cursor" });
    const current = treeOf(box);
    const record = JSON.parse(box.read(".cursor/pawl-install.json") ?? "");
    record.files[1].digest = digestOf("Old");
    record.files.push({ ...record.files[1], path: ".cursor/rules/pawl-old.mdc" });
    box.write(".cursor/pawl-install.json", JSON.stringify(record));
    for (const name of ["pawl", "pawl-old"]) box.write(`.cursor/rules/${name}.mdc`, "Old");
    expect(await diagnosed(pawl)).toEqual([expect.stringMatching(/^warning .*another version/)]);
    await pawl.install({ host: "cursor" });
    expect(treeOf(box)).toEqual(current);
    await pawl.uninstall({ host: "cursor" });
    expect(treeOf(box)).toEqual(before);
  });

  test.each(HOSTS)("%s is taken out even when its record is lost, or names another file", async (host) => {
    const { box, pawl } = await rig({ "mine.txt": "Mine" });
    const [before, record] = [treeOf(box), `.${host}/pawl-install.json`];
    const other = { kind: "whole", path: "mine.txt", created: true, digest: digestOf("Mine") };
    for (const spoil of [
      () => fs.rmSync(join(box.project, record)),
      () => edit(box, record, '"files": [', `$&${JSON.stringify(other)},`),
    ]) {
      await pawl.install({ host });
      spoil();
      await pawl.uninstall({ host });
      expect(treeOf(box)).toEqual(before);
    }
  });

  test("only the owner may, and not as a project in the home folder", async () => {
    const { box, pawl } = await rig();
    expect(await codeOf(pawl.install({ host: "claude", agent: "a" }))).toBe("owner_only");
    expect(await codeOf(pawl.uninstall({ host: "claude", agent: "a" }))).toBe("owner_only");
    const atHome = await open(box, { cwd: box.env.HOME });
    expect((await refused(atHome.install({ host: "claude" }))).hint).toContain("pawl install claude --user");
  });

  test("what it writes is no part of a todo that is claimed afterwards", async () => {
    const { box, pawl } = await rig({ "answer.txt": "41\n", "check.sh": "grep 42 answer.txt" }, { git: true });
    await pawl.goalAdd({ objective: "Mend", id: "g", check: [CHECK], scope: ["answer.txt"] });
    await pawl.todoComplete({ ...(await claimNew(pawl, { title: "Look" })), evidence: "Looked." });
    for (const host of HOSTS) await pawl.install({ host });
    const held = await claimNew(pawl, { title: "Mend", check: CHECK }, "other");
    box.write("answer.txt", "42\n");
    expect((await pawl.todoComplete(held)).result_kind).toBe("validated_completion");
  });

  test("a dry run prints Pawl's part of each file, and none of the user's", async () => {
    const { box } = await rig({ ".claude/settings.json": '{"env":{"KEY":"mine"}}' });
    const { stdout } = await box.text("install", "claude", "--dry-run");
    expect(stdout).toMatch(/change {2}.*\.claude\/settings\.json\n(.*\n){2}.*"PAWL_AGENT": "claude"/);
    expect(stdout).not.toContain("mine");
  });
});

describe("how the files name Pawl", () => {
  test("a project's hold no path of this machine, and none holds a secret", async () => {
    const { box, pawl } = await rig();
    for (const host of HOSTS) await pawl.install({ host });
    expect(JSON.stringify(treeOf(box))).not.toContain(box.root);
    box.env.PAWL_DATABASE_URL = "postgres://me:hunter2@127.0.0.1:1/db";
    const { notices } = await box.ok("install", "codex", "--user");
    expect(notices).toContainEqual(expect.objectContaining({ detail: "no file holds your PAWL_DATABASE_URL" }));
    expect(JSON.stringify(treeOf(box))).not.toContain("hunter2");
  });

  test("npx's link is not taken for a pawl on PATH", async () => {
    const box = new Sandbox({}, { git: false });
    const folder = join(box.write("../node_modules/.bin/other", ""), "..");
    fs.symlinkSync(BIN, join(folder, "pawl"));
    const pawl = await open(box, { env: { PATH: `${folder}:${box.env.PATH}` } });
    expect((await pawl.install({ host: "cursor" })).notices[0]?.detail).toContain("name this machine's paths");
    expect(JSON.parse(box.read(".cursor/mcp.json") ?? "").mcpServers.pawl.args[0]).toBe(BIN);
  });

  test("the user's hooks need no PATH, take any path as text, and block nothing once Pawl has gone", async () => {
    const box = new Sandbox({}, { git: false });
    const folder = join(box.write(`../it's "a" $(bin)/other`, ""), "..");
    fs.symlinkSync(BIN, join(folder, "pawl"));
    const pawl = await open(box, { env: { PATH: `${folder}:${box.env.PATH}` } });
    await pawl.goalAdd({ objective: "Tidy up", id: "g" });
    await pawl.install({ host: "codex", user: true });
    const [{ command }] = JSON.parse(box.read("../home/.codex/hooks.json") ?? "").hooks.SessionStart[0].hooks;
    const env = { HOME: box.env.HOME, PATH: "/nowhere" };
    const fire = () => spawnSync("/bin/sh", ["-c", command], { cwd: box.project, env, input: "{}", encoding: "utf8" });
    expect(fire().stdout).toContain("Goal g: Tidy up");
    fs.rmSync(join(folder, "pawl"));
    expect(fire()).toMatchObject({ status: 0, stdout: "" });
  });
});

describe("doctor", () => {
  test("says nothing of hosts that Pawl was not installed in, whatever their settings hold", async () => {
    const { pawl } = await rig({ ".claude/settings.json": "{", ".codex/config.toml": "[" });
    expect(await diagnosed(pawl)).toEqual([]);
  });

  const SETTINGS = "../home/.claude/settings.json";
  const PLUGIN = "../home/.claude/skills/pawl";
  test.each([
    [SETTINGS, '"PAWL_AGENT"', '"OTHER"', /^fault .*missing from settings.json/],
    [`${PLUGIN}/hooks/hooks.json`, '"Stop"', '"Stopped"', /^fault .*missing from skills\/pawl\/hooks/],
    [`${PLUGIN}/.mcp.json`, "bin/pawl", "gone/pawl", /^fault .*gone\/pawl, which cannot be found/],
    [`${PLUGIN}/hooks/hooks.json`, "bin/pawl", "gone/pawl", /^warning .*changed/],
  ])("notices a broken %s (%s), which install mends", async (path, from, to, said) => {
    const { box, pawl } = await rig();
    await pawl.install({ host: "claude", user: true });
    edit(box, path, from, to);
    expect(await diagnosed(pawl)).toEqual([expect.stringMatching(said)]);
    await pawl.install({ host: "claude", user: true });
    expect(await diagnosed(pawl)).toEqual([expect.stringMatching(/^ok/)]);
  });

  const CONFIG = "../home/.codex/config.toml";
  test.each([
    ["claude", SETTINGS, "{", "{{", /^fault .*not valid JSON/],
    ["claude", SETTINGS, "{", "{ // mine", /ignores all of/],
    ["claude", SETTINGS, "{", '{"disableAllHooks": true,', /disableAllHooks/],
    ["claude", SETTINGS, "{", '{"enabledPlugins": {"pawl@skills-dir": false},', /plugin is disabled/],
    ["claude", SETTINGS, "{", '{"disabledMcpjsonServers": ["plugin:pawl:pawl"],', /switched off/],
    ["claude", SETTINGS, ': "claude"', ': "ada"', /your own PAWL_AGENT/],
    ["codex", CONFIG, /^/, "features.hooks = false\n", /features.hooks is false/],
    ["codex", CONFIG, /^/, 'shell_environment_policy.include_only = ["PATH"]\n', /drops PAWL_AGENT/],
  ])("notices what keeps %s from working (%#)", async (host, path, from, to, said) => {
    const { box, pawl } = await rig();
    await pawl.install({ host: host as "claude", user: true });
    edit(box, path, from, to);
    expect(await diagnosed(pawl)).toContainEqual(expect.stringMatching(said));
  });

  test("knows that Codex takes a linked worktree's hooks from the main checkout", async () => {
    const { box, pawl } = await rig({}, { git: true });
    box.git("worktree", "add", "../linked");
    const linked = await open(box, { cwd: join(box.root, "linked") });
    await linked.install({ host: "codex" });
    expect((await diagnosed(linked))[1]).toContain("from the main checkout");
    await pawl.install({ host: "codex" });
    expect((await diagnosed(linked))[1]).toContain("until you trust them");
  });

  test("notices another data folder, and a Pawl that has gone or is another", async () => {
    const { box, pawl } = await rig();
    await pawl.install({ host: "cursor" });
    await pawl.install({ host: "cursor", user: true });
    const elsewhere = await open(box, { env: { PAWL_HOME: join(box.root, "other") } });
    expect((await diagnosed(elsewhere))[1]).toMatch(/^warning .*another data folder/);
    fs.rmSync(join(box.root, "bin/pawl"));
    expect((await refused(pawl.doctor({}))).message).toMatch(/^2 faults: .*starts pawl, which cannot be found/);
    box.program("pawl", "exit 2");
    expect((await diagnosed(pawl))[1]).toMatch(/^warning .*starts another Pawl/);
  });
});
