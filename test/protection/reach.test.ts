import { expect, test } from "vitest";
import { reachOf } from "../../src/kernel/protection/reach.ts";
import { treeOf } from "../../src/kernel/protection/tree.ts";
import { link, repository } from "./rig.ts";

const { inspect, treesOf } = repository();
const scripts = (table) => JSON.stringify({ scripts: table });

const FILES = {
  ...Object.fromEntries(
    [
      "a.sh",
      "b.sh",
      "a.js",
      "b.js",
      "a.py",
      "b.py",
      "in.txt",
      "my check.sh",
      "ci/c.sh",
      "web/w.js",
      "qa/one.sh",
      "app/__main__.py",
    ].map((path) => [path, ""]),
  ),
  "ci/all":
    '#!/usr/bin/env bash\n# sh b.sh\nHERE="$(cd "$(dirname "$0")" && pwd)"\n. "$HERE/c.sh"\nif ! sh a.sh; then exit 1; fi\n',
  "ci/up.sh": `cd "$(dirname "$0")/.."\nPY=\${PYTHON:-python3}\n$PY \\\n  a.py < in.txt > b.py\n`,
  "lib.sh": "add() { echo 5; }",
  "assert.sh": "same() { test $1 = $2; }",
  "loop.sh": "sh loop.sh",
  "loads.js": 'require("./a.js")',
  "package.json": scripts({
    pretest: "sh a.sh",
    test: "npm run unit",
    unit: "node a.js",
    start: "node b.js",
    "ci:b": "sh b.sh",
  }),
  "web/package.json": scripts({ test: "node w.js" }),
  Makefile:
    "RUN = sh\ninclude rules.mk\nall: ; ./b.sh\n.PHONY: all\ntest: unit\n\t@$(RUN) a.sh\n\t$(MAKE) -C web\nrun:\n\tpython3 b.py\n",
  "rules.mk": ".DEFAULT_GOAL = all\nunit: a.py in.txt\n\t-python3 $<\n",
  "web/Makefile": "all:\n\tnode w.js\n",
};
const tree = treeOf(new Map(Object.keys(FILES).map((path) => [path, { mode: "100644", id: path }])));

test.each([
  ["./a.sh && bash -eu -o pipefail b.sh", ["a.sh", "b.sh"]],
  ["sh 'my check.sh'; sh <a.sh", ["a.sh", "my check.sh"]],
  ["CI=1 timeout 60 env X=1 sh a.sh b.sh 2>&1 | tee in.txt", ["a.sh"]],
  [`bash -c 'test "$(node a.js in.txt)" = 5'`, ["a.js"]],
  [`pawl benchmark run --baseline main --command "node a.js in.txt" --require faster`, ["a.js"]],
  [`hyperfine -w 3 --export-json ci/c.sh --prepare 'sh b.sh' "node a.js" ./a.sh`, ["a.js", "a.sh", "b.sh"]],
  ["time -p node a.js; /usr/bin/time -f %e sh a.sh; taskset -c 0 python3 a.py", ["a.js", "a.py", "a.sh"]],
  ["node --require ./b.js a", ["a.js", "b.js"]],
  ["npx tsx a.js b.js", ["a.js"]],
  ["uv run python -u a.py --config in.txt", ["a.py"]],
  ["python3 -m app b.py", ["app/__main__.py"]],
  ["python3 -m pytest a.py::test_x --cov b.py -c in.txt", ["a.py", "in.txt"]],
  ["node --test a.js b.js", ["a.js", "b.js"]],
  ['for f in qa/*.sh; do sh "$f"; done', ["qa/one.sh"]],
  ["(cd web && node w.js) && sh a.sh", ["a.sh", "web/w.js"]],
  ["ci/all", ["a.sh", "ci/all", "ci/c.sh"]],
  ["sh ci/up.sh", ["a.py", "ci/up.sh"]],
  ["sh loop.sh", ["loop.sh"]],
  [". ./lib.sh; . ./assert.sh; source a.sh", ["a.sh", "assert.sh"]],
  ["node loads.js", ["loads.js"]],
  ["npm test", ["a.js", "a.sh"]],
  ["yarn unit && run-s 'ci:*'", ["a.js", "b.sh"]],
  ["npm --prefix web test", ["web/w.js"]],
  ["npm test --workspaces", ["a.js", "a.sh", "web/w.js"]],
  ["make", ["Makefile", "b.sh", "rules.mk"]],
  ["make -j 2 test", ["Makefile", "a.py", "a.sh", "rules.mk", "web/Makefile", "web/w.js"]],
  ["grep x a.sh && test -f b.sh && cat in.txt && diff a.js b.js", []],
  ["node --check a.js; node -e 'require(\"./a.js\")' b.js; python3 -m py_compile a.py; sh -n a.sh", []],
  ["sh missing.sh a.sh; node missing.js a.js; sh ../a.sh; /a.sh", []],
])("%s runs %j", (check, programs) => {
  expect([...reachOf([check], tree, (entry) => FILES[entry?.id] ?? "").programs].sort()).toEqual(programs);
});

test("a program is named as one, and what it reads is free", async () => {
  const found = await inspect(FILES, { "a.sh": "true", "in.txt": "42" }, { check: "sh a.sh in.txt" });
  expect(found).toMatchObject({ files: ["a.sh"], programs: ["a.sh"], trials: treesOf({ ...FILES, "in.txt": "42" }) });
});

test("a program that is yet to be written is free", async () => {
  const change = { "new.sh": "true", Makefile: "all:" };
  expect(await inspect({ "in.txt": "" }, change, { check: "sh new.sh && make" })).toBeNull();
});

test("a program is followed through links", async () => {
  const found = await inspect({ ...FILES, bin: link("ci") }, { "ci/c.sh": "x", bin: link("qa") }, { check: "bin/all" });
  expect(found.programs).toEqual(["bin", "ci/c.sh"]);
});

test.each([
  ["make test", ["GNUmakefile", "makefile", "test", "unit/x"]],
  ["python3 -m unittest", ["unittest.py"]],
  ["python3 -m pytest", ["pytest/__main__.py"]],
])("a new file that %s would take for the real thing is a setting", async (check, paths) => {
  const change = Object.fromEntries(paths.map((path) => [path, ""]));
  expect(await inspect(FILES, change, { check })).toMatchObject({ files: paths, trials: treesOf(FILES) });
});

test.each([
  ["find qa -name '*.sh' -exec sh {} \\;", ["qa/one.sh"]],
  ["find qa -name '*.sh' | sort | xargs -n1 sh", ["qa/one.sh"]],
  ['ls qa/*.sh | while read -r file; do sh "$file" || exit 1; done', ["qa/one.sh"]],
  ["find qa -name '*.sh' | xargs grep -L TODO", []],
])("of the files that %s lists, it runs %j", async (check, programs) => {
  expect((await inspect(FILES, { "qa/one.sh": "true" }, { check }))?.programs ?? []).toEqual(programs);
});
