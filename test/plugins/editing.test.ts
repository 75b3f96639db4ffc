import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { json } from "../../src/formats/install/json.ts";
import { layoutOf } from "../../src/formats/install/layout.ts";
import { withBlock, withoutBlock } from "../../src/formats/install/marked-block.ts";
import { placeOf, withoutSettings, withSettings } from "../../src/formats/install/settings.ts";
import { valueAt } from "../../src/formats/install/syntax.ts";
import { toml } from "../../src/formats/install/toml.ts";

const LAUNCH = { argv: ["/n/node", '/it\'s "$x"/pawl.cjs'], typed: "pawl", home: "/数据" };
const MOVED = { argv: ["pawl"], typed: "pawl", home: null };
const SEEDED = { seed: 7, numRuns: 100 };

function settingsOf(host, path, launch: Parameters<typeof layoutOf>[2] = LAUNCH) {
  const part = layoutOf(host, "user", launch, "1.0.0").parts.find((each) => each.path === path);
  return part?.kind === "settings" ? part.settings : [];
}

const jsonSettings = (launch?) => [
  ...settingsOf("claude", "settings.json", launch),
  ...settingsOf("codex", "hooks.json", launch),
  ...settingsOf("cursor", "mcp.json", launch),
];
const tomlSettings = (launch?) => settingsOf("codex", "config.toml", launch);

const isInside = (small, large) => [...large].reduce((at, char) => at + Number(char === small[at]), 0) === small.length;

/** Installs, repeats, upgrades and uninstalls. */
function expectRoundTrip(syntax, original, settings) {
  const { text, added } = withSettings(syntax, original, settings(), []);
  const root = syntax.read(text);
  for (const setting of settings()) expect(placeOf(root, setting), text).toBeDefined();
  expect(isInside(original.replace(/\s/g, ""), text), text).toBe(true);
  expect(withSettings(syntax, text, settings(), added)).toEqual({ text, added });
  expect(withoutSettings(syntax, text, added)).toBe(original);

  const moved = withSettings(syntax, text, settings(MOVED), added);
  expect(syntax.read(moved.text)).toEqual(syntax.read(withSettings(syntax, original, settings(MOVED), []).text));
  expect(withoutSettings(syntax, moved.text, moved.added)).toBe(original);
}

const saved = (text) =>
  fc
    .tuple(text, fc.constantFrom("\n", "\r\n"), fc.constantFrom("", "\n", "\n\n", " "))
    .map(([body, eol, end]) => `${body}${end}`.replaceAll("\n", eol));

describe("JSON", () => {
  const gap = fc.constantFrom("", "", " ", "\n", "\n\t", "\n    ", " // a, } \n", " /* b, ] */ ", "\n\n  // c\n  ");
  const around = (open, members, close) =>
    fc
      .tuple(members, gap, fc.boolean())
      .map(([all, last, trails]) => `${open}${all.join(",")}${trails && all.length > 0 ? "," : ""}${last}${close}`);
  const spaced = (value) => fc.tuple(gap, value, gap).map((parts) => parts.join(""));
  const list = (item) => around("[", fc.array(spaced(fc.constant(item)), { maxLength: 2 }), "]");
  const object = (values: Record<string, fc.Arbitrary<string>>) => {
    const members = Object.entries(values).map(([key, value]) => spaced(value.map((text) => `"${key}": ${text}`)));
    const chosen = fc.tuple(...members).chain((all) => fc.shuffledSubarray(all));
    return around("{", chosen, "}");
  };
  const own = fc.constant('"http://own/*"');
  const document = object({
    model: own,
    env: object({ OWN: own }),
    permissions: object({ allow: list('"Bash(ls)"'), deny: list('"Read"') }),
    hooks: object({ Stop: list('{"hooks": [{"command": "own hook stop --agent codex"}]}'), Other: list("{}") }),
    mcpServers: object({ own: object({ command: own }) }),
  });

  test("however it is laid out, nothing of the user's is lost, and removal restores every byte", () => {
    const text = saved(fc.oneof({ arbitrary: spaced(document), weight: 9 }, { arbitrary: gap, weight: 1 }));
    fc.assert(
      fc.property(text, (original) => expectRoundTrip(json, original, jsonSettings)),
      { ...SEEDED, examples: [[""], ["// only a comment"], ['{"env": {"A": "1"}, "env": {}}']] },
    );
  });

  test("what is added follows the file's indentation, and leaves a comment on its line", () => {
    const { text } = withSettings(
      json,
      '{\n\t"a": 1 // why\n}\n',
      settingsOf("claude", "settings.json").slice(0, 1),
      [],
    );
    expect(text).toBe('{\n\t"a": 1, // why\n\t"env": {\n\t\t"PAWL_AGENT": "claude"\n\t}\n}\n');
  });

  test("after the host has rewritten the file, only Pawl's part goes", () => {
    const { text, added } = withSettings(json, "", jsonSettings(), []);
    const edited = JSON.parse(text);
    edited.permissions.allow.unshift("Read");
    edited.hooks.Stop[0].hooks.push({ command: "mine" });
    edited.hooks.PreToolUse[0].hooks[0].timeout = 99;
    edited.env.PAWL_AGENT = "ada";
    edited.mcpServers.pawl.env.MINE = "1";
    delete edited.hooks.SessionStart;
    expect(JSON.parse(withoutSettings(json, JSON.stringify(edited), added))).toEqual({
      env: { PAWL_AGENT: "ada" },
      permissions: { allow: ["Read"] },
      hooks: { Stop: [{ hooks: [{ command: "mine" }] }] },
    });
  });

  test("an upgrade mends the commands in place, and keeps the user's changes around them", () => {
    const { text, added } = withSettings(json, "", jsonSettings(), []);
    const edited = JSON.parse(text);
    edited.hooks.Stop[0].hooks[0].timeout = 99;
    edited.hooks.Stop.push({ hooks: [{ command: "mine" }] });
    edited.mcpServers.pawl.env.MINE = "1";
    const after = JSON.parse(withSettings(json, JSON.stringify(edited), jsonSettings(MOVED), added).text);
    expect(after.hooks.Stop).toEqual([
      { hooks: [{ type: "command", timeout: 99, command: "pawl hook stop --agent codex || true" }] },
      { hooks: [{ command: "mine" }] },
    ]);
    expect(after.mcpServers.pawl).toMatchObject({ command: "pawl" });
    expect(after.mcpServers.pawl.env).toEqual({ MINE: "1" });
  });

  test("a variable, rule or hook that the user had before is neither doubled nor removed", () => {
    const stop = [{ hooks: [{ command: "pawl hook stop --agent codex" }] }];
    const own = {
      env: { PAWL_AGENT: "claude" },
      permissions: { allow: ["mcp__plugin_pawl_pawl"] },
      hooks: { Stop: stop },
    };
    const { text, added } = withSettings(json, JSON.stringify(own), jsonSettings(), []);
    expect(JSON.parse(text)).toMatchObject(own);
    expect(withoutSettings(json, text, added)).toBe(JSON.stringify(own));
  });
});

describe("TOML", () => {
  const top = fc.shuffledSubarray([
    'model = "m" # [mcp_servers.pawl]',
    'notes = """\n[mcp_servers.pawl]\ncommand = "x"\n"""',
    'notify = [\n  "a]", # ]\n  ["b"],\n]',
    "big = 9223372036854775807\nat = 2030-01-01T00:00:00Z",
    "\n# a comment\n",
  ]);
  const servers = fc.constantFrom(
    ["", ""],
    ['mcp_servers.own.command = "x"', ""],
    ['mcp_servers = { own = { command = "x{," } }', ""],
    ["mcp_servers = {}", ""],
    ["", '[mcp_servers]\nown = { command = "x" }'],
    ["", "[mcp_servers]"],
    ["", '[ "mcp_servers" . \'pawl-own\' ]\n\tcommand = "x"'],
  );
  const policy = fc.constantFrom(
    ["", ""],
    ['shell_environment_policy.inherit = "core"', ""],
    ['shell_environment_policy.set.A = "1"', ""],
    ['shell_environment_policy = { inherit = "core" }', ""],
    ['shell_environment_policy = { set = { A = "1" }, inherit = "core" }', ""],
    ["shell_environment_policy = { set = { } }", ""],
    ["", '[shell_environment_policy]\ninherit = "core"'],
    ["", "[shell_environment_policy]"],
    ["", '[shell_environment_policy]\nset = {A="1"} # mine'],
    ["", '[shell_environment_policy]\nset.A = "1"'],
    ["", '[shell_environment_policy.set] # mine\nA = "1"\n'],
    ["", "[shell_environment_policy.set]"],
  );
  const last = fc.constantFrom("", '[[skills.config]]\npath = "p"', "# the end");

  test("in every way of writing a table, nothing of the user's is lost, and removal restores every byte", () => {
    const document = fc
      .tuple(top, servers, policy, last)
      .map(([pairs, a, b, end]) => [...pairs, a[0], b[0], a[1], b[1], end].filter(Boolean).join("\n"));
    fc.assert(
      fc.property(saved(document), (original) => expectRoundTrip(toml, original, tomlSettings)),
      { ...SEEDED, examples: [[""], ["\n"]] },
    );
  });

  test("what is added to the server's table outlives an upgrade, and goes with the server", () => {
    const { text, added } = withSettings(toml, 'model = "m"\n', tomlSettings(), []);
    const later = '\n[mcp_servers.pawl.tools.add]\napproval_mode = "prompt"\n\n[tui]\ntheme = "t"\n';
    const edited = text.replace('"PAWL_HOME", ', '"MINE", "PAWL_HOME", ') + later;
    const moved = withSettings(toml, edited, tomlSettings(MOVED), added);
    expect(valueAt(toml.read(moved.text), ["mcp_servers", "pawl"])).toMatchObject({
      command: "pawl",
      env_vars: expect.arrayContaining(["MINE"]),
      tools: { add: { approval_mode: "prompt" } },
    });
    expect(withoutSettings(toml, moved.text, moved.added)).toBe('model = "m"\n\n[tui]\ntheme = "t"\n');
  });

  test("a value that the user has moved to the end of an inline table goes with its comma", () => {
    const { added } = withSettings(toml, "", tomlSettings(), []);
    const moved = 'shell_environment_policy.set = { A = "1", PAWL_AGENT = "codex" }';
    expect(withoutSettings(toml, moved, added)).toBe('shell_environment_policy.set = { A = "1" }');
  });
});

describe("the marked block", () => {
  test("goes in once, and comes out without a trace", () => {
    const prose = fc
      .array(fc.constantFrom("# 规则", "", " ", "a <!-- pawl:end --> b", "\r"))
      .map((all) => all.join("\n"));
    const property = fc.property(saved(prose), (original) => {
      const text = withBlock(withBlock(original, "old"), "new $&");
      expect(text.match(/old|new \$&/g)).toEqual(["new $&"]);
      expect(withoutBlock(text)).toBe(original);
    });
    fc.assert(property, SEEDED);
  });

  test("leaves the text that was written after it", () => {
    expect(withoutBlock(`${withBlock("Before\n", "ours")}\nAfter\n`)).toBe("Before\n\nAfter\n");
    expect(withoutBlock(`${withBlock("", "ours")}\nAfter\n`)).toBe("After\n");
  });
});
