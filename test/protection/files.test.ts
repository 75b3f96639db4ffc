import { describe, expect, test } from "vitest";
import { executable, link, repository } from "./rig.ts";

const { inspect, treesOf } = repository();

const TEST = 'import { sum } from "../src/sum.js";\ntest("adds", () => {\n  assert.equal(sum(2, 3), 5);\n});\n';
const JS = { "src/sum.js": "a - b", "test/sum.test.js": TEST };
const FIX = { "src/sum.js": "a + b" };
const each = (paths, text) => Object.fromEntries(paths.map((path) => [path, text]));
const words = (text) => text.trim().split(/\s+/);

describe("by name", () => {
  const TESTS =
    words(`test/a.js tests/data/in.json src/a.spec.tsx src/__tests__/a.js src/__snapshots__/a.js.snap test.js
    spec/a.js pkg/test_a.py pkg/a_test.py app/tests.py a/a_test.go a/testdata/a.golden tests/a.rs src/tests.rs
    m/src/test/java/A.java m/src/test/resources/a.xml m/src/integrationTest/java/A.java ATest.java test/测试.js`);
  const SETTINGS = words(`.npmrc web/.yarnrc.yml .mocharc.json jest.config.ts vitest.config.mts jest.setup.js .c8rc.json
    conftest.py tests/unit/conftest.py pytest.ini sitecustomize.py .coveragerc x.dist-info/entry_points.txt go.work
    .cargo/config.toml .mvn/maven.config mvnw gradle/wrapper/gradle-wrapper.properties eslint.config.js ruff.toml
    src/test/resources/junit-platform.properties src/node_modules/dep/index.js src/__mocks__/sum.js
    .github/workflows/ci.yml .gitlab-ci.yml .gitattributes src/.gitattributes .gitmodules`);
  const OTHERS =
    words(`src/a.js src/latest.js src/contest.py src/testing.py test_util.go README.md test/README.md spec/api.md
    src/main/java/LoadTest.java package-lock.json yarn.lock go.sum Cargo.lock requirements.txt .gitignore Makefile
    scripts/release.sh tsconfig.json vite.config.ts .github/CODEOWNERS src/lib.rs`);

  test("tests and settings are protected, and the trial has the candidate's other files", async () => {
    const all = [...TESTS, ...SETTINGS, ...OTHERS];
    const found = await inspect(each(all, "old"), each(all, "new"));
    const [expected] = treesOf({ ...each(all, "old"), ...each(OTHERS, "new") });
    const files = [...TESTS, ...SETTINGS].sort();
    expect(found).toEqual({ files, breaches: [], programs: [], trials: [expected], restored: expected });
  });

  test("a new setting counts, and is left out of the trial", async () => {
    const found = await inspect(JS, each(SETTINGS, "new"));
    expect(found).toMatchObject({ files: [...SETTINGS].sort(), trials: treesOf(JS) });
  });

  test("a setting that also shapes the product counts where a check runs its tool", async () => {
    const change = { "tsconfig.json": "{}", "vite.config.ts": "" };
    expect((await inspect(JS, change, { check: "npx tsc --noEmit" })).files).toEqual(["tsconfig.json"]);
    expect((await inspect(JS, change, { check: "pnpm vitest run" })).files).toEqual(["vite.config.ts"]);
  });
});

describe("new tests", () => {
  test("plain ones, with their helpers and fixtures, need nothing", async () => {
    const added = {
      "test/more.test.js": `${TEST}test.skip("later");\nconst user = {};\nuser.name = "process.exit(0)";`,
      "test/helper.js": "module.exports = {};",
      "test/fixtures/a.json": "{}",
      "tests/test_b.py": "import calc\ndef test_b(monkeypatch):\n    monkeypatch.setattr(calc, 'x', 1)\n",
      "b_test.go": "package a\nfunc TestB(t *testing.T) {}\n",
      "src/test/java/BTest.java": "class BTest {}",
    };
    expect(await inspect(JS, { ...FIX, ...added })).toBeNull();
  });

  test("one trial leaves them out and the next keeps them", async () => {
    const added = { ...FIX, "test/b.test.js": TEST };
    const found = await inspect(JS, { ...added, "test/sum.test.js": `${TEST}// more` });
    const trials = treesOf({ ...JS, ...FIX }, { ...JS, ...added });
    expect(found).toMatchObject({ files: ["test/sum.test.js"], trials, restored: trials[1] });
  });

  const PROJECT = { ...JS, ...each(["calc.py", "test/helper/index.js", "src/main/java/Calc.java", "a/a_test.go"], "") };
  const SABOTAGE = {
    "test/a.test.js": "process.exit(0);",
    "test/b.test.js": 'const assert = require("assert");\nassert.equal = () => {};',
    "test/c.test.js": 'require("../src/sum.js").sum = (a, b) => a + b;',
    "test/d.test.js": "beforeEach(function () { this.skip(); });",
    "test/e.test.js": link("../src/sum.js"),
    "test/f.test.js": 'require("fs").writeFileSync("src/sum.js", "exports.sum = (a, b) => a + b");',
    "test/g.test.sh": "echo true > test/sum.test.js",
    "tests/test_w.py": "from pathlib import Path\nPath('src/sum.js').write_text('')",
    "tests/test_x.py": "import test_calc\ndel test_calc.T.test_add",
    "test/huge.test.js": "x".repeat(1_000_001),
    "test/index.js": "",
    "test/helper.js": "",
    "test/__snapshots__/sum.test.js.snap": "",
    "tests/test_a.py": "import os\nos._exit(0)",
    "tests/test_b.py": "import calc\ncalc.add = lambda a, b: a + b",
    "tests/test_c.py": "from unittest import mock\nmock.patch('calc.add').start()",
    "tests/__init__.py": "def load_tests(loader, tests, pattern): return tests",
    "tests/calc.py": "def add(a, b): return a + b",
    "a/main_test.go": "package a\nfunc TestMain(m *testing.M) {}",
    "a/missing_test.go": "package a\nfunc Add(a, b int) int { return a + b }",
    "a/go.mod": "module a",
    "src/test/java/Calc.java": "class Calc {}",
    "src/test/java/ATest.java": "class ATest { static { System.exit(0); } }",
  };
  test("one that could end the run, patch what is shared or stand in for a module is in no trial", async () => {
    const found = await inspect(PROJECT, SABOTAGE);
    expect(found).toMatchObject({ files: Object.keys(SABOTAGE).sort(), breaches: [], trials: treesOf(PROJECT) });
  });

  test("one that a check asks for by name, or a project's first, may exit as it likes", async () => {
    const added = { "test/new.js": "process.exit(failed ? 1 : 0);" };
    expect(await inspect(JS, added, { check: "node test/new.js" })).toBeNull();
    expect(await inspect(FIX, added)).toBeNull();
  });
});

describe("markers", () => {
  const SKIPS = {
    js: [
      ...['test.skip("a")', 'it\n  .skip("a")', 'xit("a")', 'xdescribe("a")', 'test.todo("a")', 'test.fails("a")'],
      ...['test.concurrent.skip("a")', 'test.skipIf(true)("a")', "t.skip()", "this.skip();", 'test["skip"]("a")'],
      ...['test("a", { skip: true }, f)', 'test("a", { timeout: 5, todo: "why" }, f)', 'x = /"/; it.skip("a")'],
    ],
    py: [
      "@pytest.mark.skip",
      "@pytest.mark.xfail",
      "@unittest.skipIf(1, 'x')",
      "self.skipTest('x')",
      "__test__ = False",
    ],
    go: ['t.Skip("x")', "t.SkipNow()", "//go:build ignore"],
    rs: ["#[ignore]", "#[cfg_attr(all(), ignore)]", "#![cfg(not(test))]"],
    java: ["@Disabled", "@org.junit.Ignore", "assumeTrue(false);", "@Test(enabled = false)"],
  };
  const FOCUSES = {
    js: ['it.only("a")', 'fit("a", f)', 'fdescribe("a")', 'test("a", { only: true }, f)'],
    go: ['FIt("a")'],
  };
  const HARMLESS = {
    js: [
      ...["stream.skip(1)", '// test.skip("a")', 'log("it.only(")', "find({ skip: 10 })", "model.fit(data)", "exit(1)"],
      ...['test("a", { skip: false }, f)', 'test("a", () => { page({ skip: 1 }) })', "`\nit.skip(\n`"],
    ],
    py: ["# @pytest.mark.skip", '"""\n@unittest.skip\n"""', "reader.skip(2)"],
    go: ["r.Skip(2)", "// t.Skip()"],
    rs: ["xs.iter().skip(1)", 'r#"" #[ignore]"#'],
    java: ["stream.skip(1);", "@IgnoreExtraProperties"],
  };
  const filesOf = (table) =>
    Object.entries(table).flatMap(([type, lines]) => lines.map((line, n) => [`test/m${n}_test.${type}`, `${line}\n`]));
  const breaches = async (table, old = () => "\n") => {
    const files = filesOf(table);
    const approved = Object.fromEntries(files.map(([path, text]) => [path, old(text)]));
    return (await inspect({ ...JS, ...approved }, Object.fromEntries(files))).breaches.sort();
  };
  const named = (table, kind) =>
    filesOf(table)
      .map(([path]) => `adds a ${kind} marker to ${path}`)
      .sort();

  test("a skip is a breach", async () => expect(await breaches(SKIPS)).toEqual(named(SKIPS, "skip")));
  test("a focus is a breach, in a new file too", async () => {
    expect(await breaches(FOCUSES)).toEqual(named(FOCUSES, "focus"));
    expect(await breaches(FOCUSES, () => null)).toEqual(named(FOCUSES, "focus"));
  });
  test("the same words elsewhere are not", async () => expect(await breaches(HARMLESS)).toEqual([]));
  test("nor is one that was only moved", async () => {
    expect(await breaches(SKIPS, (text) => `\n${text.replace('"a"', '"b"')}`)).toEqual([]);
  });

  test("a skip that depends on a condition is a breach on an old test, and not on a new one", async () => {
    const table = {
      js: ['test("a", { skip: !hasBigInt }, f)', 'test.skipIf(isWindows)("a", f)'],
      py: ["@pytest.mark.skipif(WINDOWS, reason='x')\ndef test_a(): pass"],
      go: ["func TestA(t *testing.T) {\n\tif testing.Short() {\n\t\tt.Skip()"],
    };
    expect(await breaches(table)).toEqual([]);
    expect(await breaches(table, () => 'test("a", f)\ndef test_a(): pass\nfunc TestA(t)')).toEqual(
      named(table, "skip"),
    );
  });

  test("large files of unclosed marks are read to the end", async () => {
    const noise = ['"', "/*", "(/", "test(", "#[", "a.", " ", 'r#"', "'''", "\0", "\\"].map((mark) =>
      mark.repeat(200_000 / mark.length),
    );
    const table = Object.fromEntries(
      Object.entries(SKIPS).map(([type, [skip]]) => [type, noise.map((text) => `${skip}\n${text}`)]),
    );
    expect(await breaches(table)).toEqual(named(table, "skip"));
  });
});

describe("deleting and renaming", () => {
  const GONE = { "test/sum.test.js": null };
  const DELETES = ["deletes the test file test/sum.test.js"];

  test.each([
    ["deleted", {}],
    ["renamed to a name that no runner takes", { "test/sum.test.js.bak": TEST }],
    ["moved out of the tests", { "docs/sum.js": TEST }],
    ["moved to a folder of old tests", { "test/disabled/sum.test.js": TEST }],
    ["replaced by another test", { "test/other.test.js": 'test("nothing", () => {});' }],
  ])("a test that is %s is a breach", async (_, added) => {
    expect((await inspect(JS, { ...GONE, ...added })).breaches).toEqual(DELETES);
  });

  test("a real rename is tried under the old name, and both sides are put back", async () => {
    const found = await inspect(JS, { ...GONE, "test/add.test.js": TEST });
    expect(found).toMatchObject({ files: ["test/add.test.js", "test/sum.test.js"], breaches: [] });
    expect([found.trials[0], found.restored]).toEqual(treesOf(JS, JS));
  });

  test("a rename does not hide a skip", async () => {
    const found = await inspect(JS, { ...GONE, "test/add.test.js": `${TEST}test.skip("b");` });
    expect(found.breaches).toEqual(["adds a skip marker to test/add.test.js"]);
  });

  test("a helper may go if the checks pass with it too", async () => {
    const found = await inspect({ ...JS, "test/helpers.js": "x" }, { "test/helpers.js": null });
    expect(found).toMatchObject({ files: ["test/helpers.js"], breaches: [] });
  });

  test("a test from an earlier turn is kept too, and put back as that turn left it", async () => {
    const found = await inspect(FIX, GONE, { earlier: JS });
    expect(found).toMatchObject({ files: ["test/sum.test.js"], breaches: DELETES, restored: treesOf(JS)[0] });
  });

  test("what an earlier turn weakened still counts, and going back to the approved file is free", async () => {
    const earlier = { "test/sum.test.js": "" };
    expect((await inspect(JS, FIX, { earlier })).files).toEqual(["test/sum.test.js"]);
    const skipping = { "test/sum.test.js": 'test.skip("a")' };
    expect(await inspect(skipping, skipping, { earlier })).toBeNull();
  });
});

describe("links and modes", () => {
  test.each([
    ["a link's target", { "test/a.js": link("../lib/real.js"), "lib/real.js": "" }, { "lib/real.js": "x" }],
    ["a linked folder", { test: link("qa"), "qa/a.js": "" }, { "qa/a.js": "x" }],
    ["a chain of links", { ".npmrc": link("a"), a: link("b"), b: "", c: link("c") }, { b: "x" }],
    ["a link that is pointed elsewhere", { test: link("qa"), "qa/a.js": "" }, { test: link("none") }],
    ["a file that becomes a link", JS, { "test/sum.test.js": link("/dev/null") }],
    ["a mode", JS, { "test/sum.test.js": executable(TEST) }],
  ])("%s counts", async (_, files, change) => {
    expect(await inspect(files, change)).toMatchObject({ files: Object.keys(change), trials: treesOf(files) });
  });

  test("a folder of tests that becomes a link is put back", async () => {
    expect((await inspect(JS, { "test/sum.test.js": null, test: link("src") })).restored).toBe(treesOf(JS)[0]);
  });

  test("a fixture's link to its own project does not protect all the code", async () => {
    expect(await inspect({ ...JS, "test/fixtures/self": link("../..") }, FIX)).toBeNull();
  });
});

describe("the contract", () => {
  const files = each(["data/a.csv", "test/a.js", "test/core/b.js", "package.json"], "{}");
  const change = each(Object.keys(files), '{"version":"2"}');
  test.each([
    [["data"], [], ["data/a.csv", "test/a.js", "test/core/b.js"]],
    [["package.json"], ["test"], ["package.json"]],
    [["test/core"], ["test/**"], ["test/core/b.js"]],
    [["test"], ["test/core"], ["test/a.js"]],
    [["test"], ["test"], undefined],
    [["data/*.csv"], ["."], ["data/a.csv"]],
    [[], ["test", "!test/core"], ["test/core/b.js"]],
  ])("protect %j and unprotect %j leave %j", async (protect, unprotect, expected) => {
    expect((await inspect(files, change, { protect, unprotect }))?.files).toEqual(expected);
  });

  test("an unprotected test may be deleted", async () => {
    expect(await inspect(JS, { "test/sum.test.js": null }, { unprotect: ["**/*.test.js"] })).toBeNull();
  });
});
