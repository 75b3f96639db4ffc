import { join } from "node:path";
import { expect, test } from "vitest";
import { codeOf, open } from "../library/open.ts";
import { Sandbox } from "../support/sandbox.ts";

test("a setting is kept, shown and put back, and its value may look like a flag", async () => {
  const box = new Sandbox();
  await box.ok("config", "set", "hosts.claude.args", "--verbose");
  expect((await box.ok("config")).settings["hosts.claude.args"]).toEqual(["--verbose"]);
  await box.ok("config", "set", "hosts.claude.args", "--name 'a b' $HOME");
  expect((await box.ok("config", "get", "hosts.claude.args")).value).toEqual(["--name", "a b", "$HOME"]);
  expect((await box.text("config", "unset", "hosts.claude.args")).stdout).toBe("hosts.claude.args: (not set)\n");
});

test("a host's relative path is kept absolute", async () => {
  const box = new Sandbox();
  const { value } = await (await open(box)).configSet({ name: "hosts.codex.path", value: "./tools/codex" });
  expect(value).toBe(join(box.project, "tools/codex"));
});

test.each([
  ["host", "cluade"],
  ["hosts.claude.args", "--dangerously-skip-permissions"],
  ["hosts.codex.args", "--dangerously-bypass-approvals-and-sandbox"],
  ["check_wrapper", "nice; true"],
])("%s cannot be set to %s", async (name, value) => {
  const pawl = await open(new Sandbox());
  expect(await codeOf(pawl.configSet({ name, value }))).toBe("bad_value");
  expect((await pawl.configGet({ name })).value).toBeNull();
});

test("doctor warns of a host that is not installed, and fails on one that is set and cannot run", async () => {
  const box = new Sandbox();
  expect((await box.text("doctor")).stdout).toMatch(/^! claude +not on PATH.*npm install/m);
  await box.ok("config", "set", "hosts.claude.path", "./gone");
  const { error, checks } = await box.exits(1, "doctor");
  expect(error).toMatchObject({
    code: "unhealthy",
    hint: expect.stringContaining("pawl config set hosts.claude.path"),
  });
  expect(checks.filter(({ status }) => status === "fault")).toMatchObject([{ name: "claude" }]);
});

test("connect leaves git clean, and can be repeated", async () => {
  const box = new Sandbox();
  expect(await box.ok("connect")).toEqual({ ok: true, project: { root: box.project, git: true, remote: null } });
  await box.ok("connect");
  expect(box.read(".pawl/.gitignore")).toBe("*\n");
  expect(box.git("status", "--short")).toBe("");
});

test("where .pawl/ cannot be written, commands warn and still work", async () => {
  const box = new Sandbox({ ".pawl": "a file" });
  for (const args of [["connect"], ["goal", "add", "Tidy up"]]) {
    expect(await box.text(...args)).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("! The files in .pawl/"),
    });
  }
});
