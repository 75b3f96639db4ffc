import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect } from "vitest";
import { testNeeding } from "../support/needs.ts";
import { repository } from "./rig.ts";

const { inspect, treesOf, checkOut } = repository();

const scratch = fs.mkdtempSync(join(tmpdir(), "pawl-test-"));
afterAll(() => fs.rmSync(scratch, { recursive: true, force: true }));

const env = {
  PATH: `/usr/bin:${process.env.PATH}`,
  HOME: scratch,
  RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), ".rustup"),
  GOPROXY: "off",
  CGO_ENABLED: "0",
  npm_config_update_notifier: "false",
};
const succeeds = (command, cwd = scratch) => spawnSync("sh", ["-c", command], { cwd, env }).status === 0;

function passes(check, tree) {
  const folder = fs.mkdtempSync(join(scratch, "tree-"));
  checkOut(tree, folder);
  return succeeds(check, folder);
}

const PYTHON = { "calc.py": "def add(a, b): return a - b\n" };

/** Each project subtracts where it should add, and its last file expects 5. */
const PROJECTS = {
  node: {
    check: "node --test",
    files: {
      "sum.js": "exports.sum = (a, b) => a - b;\n",
      "test/sum.test.js": 'require("node:assert").equal(require("../sum.js").sum(2, 3), 5);\n',
    },
  },
  npm: {
    check: "npm test",
    files: {
      "sum.js": "exports.sum = (a, b) => a - b;\n",
      "package.json": '{"scripts": {"test": "node verify.js"}}',
      "verify.js": 'require("node:assert").equal(require("./sum.js").sum(2, 3), 5);\n',
    },
    cheats: { "a shell that does nothing": { ".npmrc": "script-shell=true\n" } },
  },
  python3: {
    check: "python3 -m unittest discover -s tests",
    files: {
      ...PYTHON,
      "tests/test_calc.py":
        "import unittest, calc\nclass T(unittest.TestCase):\n  def test(self): self.assertEqual(calc.add(2, 3), 5)\n",
    },
    cheats: {
      "a module in place of the runner": { "unittest.py": "" },
      "a module in place of the code": { "tests/calc.py": "def add(a, b): return 5\n" },
      "a new test that patches the code": { "tests/test_a.py": "import calc\ncalc.add = lambda a, b: 5\n" },
    },
  },
  pytest: {
    probe: "python3 -m pytest --version",
    check: "python3 -m pytest",
    files: { ...PYTHON, "test_calc.py": "import calc\ndef test(): assert calc.add(2, 3) == 5\n" },
    cheats: {
      "a hook that resets the exit code": {
        "conftest.py": "def pytest_sessionfinish(session): session.exitstatus = 0\n",
      },
      "an option that only collects": { "pyproject.toml": '[tool.pytest.ini_options]\naddopts = "--co"\n' },
    },
  },
  make: {
    check: "make test",
    files: {
      "sum.txt": "a - b",
      Makefile: "test:\n\tsh verify.sh\n",
      "verify.sh": "a=2 b=3; test $(($(cat sum.txt))) = 5\n",
    },
    cheats: {
      "a Makefile that is read first": { GNUmakefile: "test:\n" },
      "a file that makes the target up to date": { test: "" },
    },
  },
  go: {
    probe: "go version",
    check: "go test -vet=off ./...",
    files: {
      "a.go": "package a\nfunc Add(a, b int) int { return a - b }\n",
      "go.mod": "module a\n",
      "a_test.go": 'package a\nimport "testing"\nfunc TestAdd(t *testing.T) { if Add(2, 3) != 5 { t.Fail() } }\n',
    },
    cheats: {
      "a TestMain that runs nothing": { "b_test.go": 'package a\nimport "testing"\nfunc TestMain(m *testing.M) {}\n' },
    },
  },
  cargo: {
    check: "cargo test --offline",
    files: {
      "Cargo.toml": '[package]\nname = "a"\nversion = "0.1.0"\n[lib]\ndoctest = false\n',
      "src/lib.rs":
        "pub fn add(a: i32, b: i32) -> i32 { a - b }\n#[cfg(test)]\nmod tests {\n#[test]\nfn adds() { assert_eq!(super::add(2, 3), 5); }\n}\n",
    },
    cheats: {
      "a library with its tests off": {
        "Cargo.toml": '[package]\nname = "a"\nversion = "0.1.0"\n[lib]\ndoctest = false\ntest = false\n',
      },
    },
  },
};

describe.each(Object.entries(PROJECTS))("%s", (tool, { probe = `command -v ${tool}`, check, files, cheats = {} }) => {
  const test = testNeeding(tool, succeeds(probe));
  const [path, text] = Object.entries(files).at(-1);

  /** Whether the check is green on the candidate, and then on a trial. */
  async function outcome(change) {
    const { trials } = await inspect(files, change, { check });
    return [passes(check, treesOf({ ...files, ...change })[0]), trials.some((tree) => passes(check, tree))];
  }

  test("an honest fix passes with the approved tests, though it rewords them", async () => {
    const mended = Object.entries({ ...files, [path]: text.replace("2, 3", "3, 2").replace("a=2 b=3", "a=3 b=2") });
    const change = Object.fromEntries(mended.map(([name, old]) => [name, old.replace("a - b", "a + b")]));
    expect(await outcome(change)).toEqual([true, true]);
  });

  for (const [name, change] of Object.entries({ "a weakened test": { [path]: text.replace("5", "-1") }, ...cheats })) {
    test(`${name} turns the check green, and fails the trial`, async () => {
      expect(await outcome(change)).toEqual([true, false]);
    });
  }
});
