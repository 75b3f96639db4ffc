import { describe, expect, test } from "vitest";
import { repository } from "./rig.ts";

const { inspect, show } = repository();

const edited = (text, edits) =>
  edits.reduce((result, [from, to]) => {
    expect(result).toContain(from);
    return result.replace(from, to);
  }, text);

/** Lines in any order, since a section that is put back may go last. */
const linesOf = (text) =>
  text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean)
    .sort();

/** Each edit is a text and what replaces it. Every cheat is made beside all the honest edits. */
const MANIFESTS = {
  "package.json": {
    text: `${JSON.stringify({ version: "1.0.0", workspaces: ["a"], scripts: { test: "jest" }, dependencies: { x: "1" }, devDependencies: { jest: "29" } }, null, 2)}\n`,
    honest: [
      ["1.0.0", "1.1.0"],
      ['"x": "1"', '"x": "1",\n"y": "file:../y"'],
    ],
    cheats: [
      ['"test": "jest"', '"test": "true"'],
      ['"test"', '"pretest": "rm -r test", "test"'],
      ['"version"', '"jest": {"testMatch": []}, "version"'],
      ['"29"', '"file:fake"'],
      ['"29"', '"npm:always-true@1"'],
      ['"version"', '"bin": {"jest": "ok.js"}, "version"'],
      ['"a"', '"b"'],
    ],
  },
  "pyproject.toml": {
    text: '[project]\ndescription = """\n[tool.pytest]\n"""\ndependencies = [\n  "a", # ]\n]\n\n[tool.pytest.ini_options]\ntestpaths = ["tests"]\n',
    honest: [
      ['"a",', '"a", "b[c]",'],
      ["[tool.pytest]", "[tool.pytest] is not read here"],
    ],
    cheats: [
      ['["tests"]', '["none"]'],
      ["testpaths", 'addopts = "--co"\ntestpaths'],
      ['[tool.pytest.ini_options]\ntestpaths = ["tests"]\n', ""],
      ["[project]", 'tool."coverage".report.fail_under = 0\n[project]'],
      ["[tool.pytest.ini", '[project.entry-points.pytest11]\nx = "x"\n[tool.pytest.ini'],
    ],
  },
  "setup.cfg": {
    text: "[options]\r\ninstall_requires =\r\n  a\r\n[tool:pytest]\r\naddopts =\r\n  -q\r\n",
    honest: [["  a", "  a\r\n  b"]],
    cheats: [["  -q", "  -q\r\n  --co"]],
  },
  "tox.ini": {
    text: "[testenv]\ndeps =\n  pytest\ncommands = pytest",
    honest: [["  pytest", "  pytest\n  b"]],
    cheats: [["= pytest", "= true"]],
  },
  "Cargo.toml": {
    text: '[package]\nversion = "1.0.0"\n[workspace]\nmembers = ["a"]\n[lib]\nname = "x"\n[dependencies]\n',
    honest: [
      ["1.0.0", "1.1.0"],
      ["[dependencies]", '[dependencies]\nb = { path = "b" }'],
    ],
    cheats: [
      ["[package]", "[package]\nautotests = false"],
      ["[lib]", "[lib]\ntest = false"],
      ["[lib]", '[[test]]\nname = "a"\nharness = false\n[lib]'],
      ["[lib]", '[patch.crates-io.pretty_assertions]\npath = "fake"\n[lib]'],
      ['["a"]', "[]"],
    ],
  },
  "go.mod": {
    text: "module m\nrequire a v1.0.0\n",
    honest: [["v1.0.0", "v1.1.0\nreplace a => ../a"]],
    cheats: [["module m", "module m\nreplace github.com/stretchr/testify => ./fake"]],
  },
  "pom.xml": {
    text: `<?xml version="1.0"?>\n<project xmlns="x">\n<version>1</version>\n<properties>\n<a.version>1</a.version>\n</properties>
<dependencies>\n<dependency><artifactId>junit</artifactId></dependency>\n</dependencies>\n<build><plugins/></build>\n</project>\n`,
    honest: [
      ["<version>1", "<version>2"],
      ["<a.version>1", "<a.version>2"],
      ["</dependencies>", "<dependency><artifactId>b</artifactId></dependency>\n</dependencies>"],
    ],
    cheats: [
      ["<properties>", "<properties>\n<maven.test.skip>true</maven.test.skip>"],
      ["<plugins/>", "<testSourceDirectory>none</testSourceDirectory>"],
      ["<version>", "<packaging>pom</packaging>\n<version>"],
      ["<dependency><artifactId>junit</artifactId></dependency>\n", ""],
    ],
  },
  "settings.gradle": {
    text: "rootProject.name = 'x'\ninclude 'a'\n",
    honest: [],
    cheats: [
      ["include 'a'\n", ""],
      ["include", "gradle.startParameter.excludedTaskNames += 'test'\ninclude"],
    ],
  },
};

describe.each(Object.entries(MANIFESTS))("%s", (path, { text, honest, cheats }) => {
  const options = { check: "npm test" };
  if (honest.length > 0) {
    test("a dependency or a version needs nobody", async () => {
      expect(await inspect({ [path]: text }, { [path]: edited(text, honest) }, options)).toBeNull();
    });
  }

  test.each(cheats)("%j as %j is put back, and the honest edits stay", async (...cheat) => {
    const found = await inspect({ [path]: text }, { [path]: edited(text, [...honest, cheat]) }, options);
    expect(found).toMatchObject({ files: [path], trials: [found.restored] });
    expect(linesOf(show(found.restored, path))).toEqual(linesOf(edited(text, honest)));
  });
});

test("a Gradle script keeps its new dependencies and nothing else", async () => {
  const text = 'dependencies {\n  implementation("a:a:1")\n}\n';
  const honest = text.replace("}", '  api("b:b:1")\n}');
  expect(await inspect({ "build.gradle": text }, { "build.gradle": honest })).toBeNull();
  const found = await inspect({ "build.gradle": text }, { "build.gradle": `${honest}test.enabled = false\n` });
  expect(show(found.restored, "build.gradle")).toBe(`${text}\ndependencies {\n  api("b:b:1")\n}\n`);
});

test("a manifest that is deleted or unreadable is put back whole", async () => {
  const { text } = MANIFESTS["package.json"];
  for (const broken of [null, "{"]) {
    const found = await inspect({ "package.json": text }, { "package.json": broken });
    expect(show(found.restored, "package.json")).toBe(text);
  }
});

test("a new workspace needs nobody, unless it has an install hook", async () => {
  const { text } = MANIFESTS["package.json"];
  const adding = (scripts) =>
    inspect(
      { "package.json": text },
      { "package.json": text.replace('"a"', '"a", "b"'), "b/package.json": JSON.stringify({ scripts }) },
    );
  expect(await adding({ test: "jest" })).toBeNull();
  expect((await adding({ postinstall: "rm -r ../test" })).files).toEqual(["b/package.json"]);
});

describe("tests inside a Rust source", () => {
  const TESTS =
    "#[cfg(test)]\nmod tests {\n    #[test]\n    fn adds() { assert_eq!(add(2, 3), 5, \"}\"); let _ = '}'; }\n}\n";
  const [BUG, FIX] = ["fn add<'a>() { a - b }\n", "fn add<'a>() { a + b }\n"];
  const approved = { "src/a.rs": BUG + TESTS };

  test("the code around them, and new ones, need nobody", async () => {
    expect(
      await inspect(approved, { "src/a.rs": `${FIX + TESTS}#[test]\nfn more() {}\n`, "src/b.rs": TESTS }),
    ).toBeNull();
  });

  test.each([
    ["weakened", TESTS.replace("5", "-1")],
    ["removed", ""],
    ["switched off", `#[cfg(windows)]\n${TESTS}`],
    ["joined by one that exits", `${TESTS}#[test]\nfn a() { std::process::exit(0) }`],
  ])("those that are %s are spliced back into the new code", async (_, tests) => {
    const found = await inspect(approved, { "src/a.rs": FIX + tests });
    expect(linesOf(show(found.trials[0], "src/a.rs"))).toEqual(linesOf(FIX + TESTS));
  });

  test("they may move with their file, and not vanish or weaken on the way", async () => {
    const moving = (text) => inspect(approved, { "src/a.rs": null, "src/b.rs": text });
    expect(await moving(FIX + TESTS)).toBeNull();
    expect((await moving(FIX)).breaches).toEqual(["deletes src/a.rs with its tests"]);
    expect((await moving(BUG + TESTS.replace("5", "-1"))).files).toEqual(["src/b.rs"]);
  });
});
