import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { UNTOUCHED } from "../../src/capabilities/evolve/finding.ts";
import { groupsOf } from "../../src/capabilities/evolve/groups.ts";
import { merge } from "../../src/capabilities/evolve/merge.ts";
import { partsOf } from "../../src/capabilities/evolve/parts.ts";
import { removedNames } from "../../src/capabilities/evolve/public-names.ts";
import { readReview, readTriage } from "../../src/capabilities/evolve/read-answers.ts";
import { stopOf } from "../../src/capabilities/evolve/stop-rule.ts";
import { Places } from "../../src/capabilities/places.ts";
import { NULL, QUERY, TIMER } from "./rig.ts";

const finding = (id, files, more = {}) => ({ ...UNTOUCHED, id, files, severity: "medium", place: "found", ...more });

const project = (texts) => {
  let last = 0;
  return {
    sizes: async () => new Map(Object.entries<string>(texts).map(([file, text]) => [file, text.length])),
    texts: async (_tree, files) => new Map(files.map((file) => [file, texts[file]])),
    numbers: async (_name, amount) => {
      last += amount;
      return last - amount + 1;
    },
  };
};

describe("paths", () => {
  const places = new Places(["src/x.ts", "README.md", "lib/util.ts", "src/util.ts", "a, b.txt", "app/[id]/page.tsx"]);
  const read = (spelled) => places.locate(spelled).map(({ path, line, place }) => [place, path, line]);

  test.each([
    "./src/x.ts",
    "src\\x.ts",
    "src/../src/x.ts",
    "src//x.ts",
    "SRC/X.TS",
    "x.ts",
    "b/src/x.ts",
    "`src/x.ts`",
    " src/x.ts ",
  ])("%s is src/x.ts", (spelled) => expect(read(spelled)).toEqual([["found", "src/x.ts", null]]));
  test.each(["src/x.ts:10", "src/x.ts:10:4", "src/x.ts:10-20", "src/x.ts#L10", "src/x.ts(10, 4)"])(
    "%s names line 10",
    (spelled) => expect(read(spelled)).toEqual([["found", "src/x.ts", 10]]),
  );
  test.each([
    "../x.ts",
    "/etc/passwd",
    "src/../../x.ts",
    "C:\\x.ts",
    "~/x.ts",
    ".git/config",
    "https://example.invalid/x.ts",
  ])("%s is outside", (spelled) => expect(read(spelled)[0][0]).toBe("outside_project"));
  test("lists, folders, globs, odd names and names that fit two files", () => {
    expect(read("src/x.ts, README.md").map(([, path]) => path)).toEqual(["src/x.ts", "README.md"]);
    const placesOf = (...all) => all.flatMap(read).map(([place]) => place);
    expect(placesOf("src/", "src/*.ts", "a, b.txt", "./app/[id]/page.tsx")).toEqual(Array(4).fill("found"));
    expect(placesOf("util.ts", "!nothing", "N/A")).toEqual(["missing_file", "missing_file"]);
  });
});

describe("groups", () => {
  const ids = (...findings) => groupsOf(findings, []).map((group) => group.findings.map(({ id }) => id).join(""));

  test("join through shared files, however late the bridge comes", () => {
    expect(ids(finding("a", ["a"]), finding("b", ["b"]), finding("m", ["m"]), finding("z", ["z", "a", "b"]))).toEqual([
      "abz",
      "m",
    ]);
  });
  test("a folder or a glob has its files, case makes no difference, and those with no file stay together", () => {
    expect(
      ids(finding("a", ["src"]), finding("b", ["src/x.ts"]), finding("c", ["lib/*.ts"]), finding("d", ["lib/y.ts"])),
    ).toEqual(["ab", "cd"]);
    expect(ids(finding("a", ["New.md"]), finding("b", ["NEW.md"]), finding("c", []), finding("d", []))).toEqual([
      "ab",
      "cd",
    ]);
  });
  test("the most severe comes first", () => {
    expect(ids(finding("a", ["a"], { severity: "low" }), finding("z", ["z"], { severity: "high" }))).toEqual([
      "z",
      "a",
    ]);
  });
  test("every finding is in one group, and no two groups share a file", () => {
    const lists = fc.array(fc.uniqueArray(fc.constantFrom(..."abcdefghij"), { minLength: 1, maxLength: 3 }), {
      maxLength: 12,
    });
    fc.assert(
      fc.property(lists, (all) => {
        const groups = groupsOf(
          all.map((files, i) => finding(`f${i}`, files)),
          [],
        );
        const paths = groups.flatMap((group) => group.paths);
        expect([groups.flatMap((group) => group.findings).length, new Set(paths).size]).toEqual([
          all.length,
          paths.length,
        ]);
      }),
      { seed: 1 },
    );
  });
});

describe("merging", () => {
  const merged = async (own, ...answers) => {
    const reviews = answers.map((findings, i) => ({ ...readReview({ findings }, ["/work"]), reviewer: `r${i}` }));
    return merge(
      { own, others: [], round: 1, tree: "", now: Date.UTC(2030, 0, 31) },
      reviews,
      project({ "x.ts": "", "y.ts": "" }),
    );
  };
  const at = (line, summary, more = {}) => ({ file: "x.ts", line, summary, severity: "low", ...more });

  test("one fault in other words and another spelling is one finding, at the highest severity", async () => {
    const { added } = await merged(
      [],
      [at(4, QUERY)],
      [at(5, "SQL injection by string concatenation", { file: "/work/x.ts", severity: "High" })],
    );
    expect(added).toMatchObject([{ id: "SR-20300131-001", severity: "high", summary: QUERY, agreed: ["r0", "r1"] }]);
  });
  test("two faults on one line stay two, as does one fault in two places", async () => {
    const { added } = await merged(
      [],
      [at(4, NULL), at(4, TIMER), at(4, TIMER), at(90, NULL), at(4, NULL, { file: "y.ts" })],
      [at(91, NULL)],
    );
    expect(added.map(({ line, agreed }) => [line, agreed.length])).toEqual([
      [4, 1],
      [4, 1],
      [91, 2],
      [4, 1],
    ]);
  });
  test("a reviewer may name the finding that it means, but only in the same file", async () => {
    const own = [];
    await merged(own, [at(4, NULL)]);
    await merged(own, [
      at(60, "It blows up", { same_as: own[0].id }),
      at(4, "It is slow", { same_as: own[0].id, file: "y.ts" }),
    ]);
    expect(own.map(({ line, wordings }) => [line, wordings.length])).toEqual([
      [60, 1],
      [4, 0],
    ]);
  });
  test("a dismissal does not cover a finding that turns out to be worse", async () => {
    const own = [];
    await merged(own, [at(4, NULL)]);
    Object.assign(own[0], { status: "wont_fix", dismissal: { by: "owner", severity: "low" } });
    expect((await merged(own, [at(4, NULL)])).reopened).toEqual([]);
    expect((await merged(own, [at(4, NULL, { severity: "medium" })])).reopened).toMatchObject([{ status: "open" }]);
  });
  test("any answer is read, or is said to be nonsense", () => {
    const report = fc.dictionary(
      fc.constantFrom("severity", "file", "files", "line", "summary", "detail", "same_as"),
      fc.jsonValue(),
    );
    fc.assert(
      fc.property(
        fc.oneof(fc.jsonValue(), fc.record({ findings: fc.array(report), triage: fc.array(fc.jsonValue()) })),
        (answer) => {
          const review = readReview(answer, []);
          for (const { files, summary } of typeof review === "string" ? [] : review.reports) {
            expect(summary).not.toBe("");
            for (const { path, place } of files.flatMap((file) => new Places(["x"]).locate(file)))
              expect(place === "outside_project" || !/^\/|(^|\/)\.\.(\/|$)/.test(path)).toBe(true);
          }
          expect(readTriage(answer, ["SR-1"])).toEqual([]);
        },
      ),
      { seed: 1, numRuns: 300 },
    );
  });
});

describe("the stop rule", () => {
  const round = (letter) => ({ quiet: letter === "q", omitted: 0, tree: "t" });
  const [high, low] = [finding("a", [], { severity: "high" }), finding("b", [], { severity: "low" })];
  const [stuck, asked] = ["stuck", "declined"].map((why) => ({ ...high, waits: true, asked: why }));

  // A round is q when quiet, and n when it had news.
  test.each([
    ["clean", "", [], 9, undefined],
    ["clean", "q", [], 9, undefined],
    ["clean", "qnq", [], 9, undefined],
    ["clean", "nqq", [], 9, "clean"],
    ["clean", "qq", [{ ...low, waits: true, asked: "stuck" }], 0, "clean"],
    ["clean", "qq", [high], 9, undefined],
    ["clean", "nnn", [stuck], 9, "stuck"],
    ["clean", "nnn", [stuck], 0, "max_rounds"],
    ["clean", "nnn", [stuck, high], 9, undefined],
    ["clean", "n", [asked], 9, "asked"],
    ["resolved", "", [], 9, undefined],
    ["resolved", "q", [], 9, "resolved"],
    ["resolved", "n", [], 9, undefined],
    ["resolved", "q", [low], 9, undefined],
    ["resolved", "q", [{ ...low, waits: true, asked: "decision" }], 9, "asked"],
    ["resolved", "nnnq", [{ ...high, tries: 3, status: "fixed" }], 9, "resolved"],
    ["ask", "qqq", [], 9, undefined],
    ["ask", "nnn", [stuck], 9, "stuck"],
  ])("until %s after %j, case %#", (until, rounds, findings, roundsLeft, stop) => {
    expect(stopOf({ until, rounds: [...rounds].map(round), findings, roundsLeft, tree: "t" })).toBe(stop);
  });

  test("quiet rounds say nothing of another tree", () => {
    expect(
      stopOf({ until: "clean", rounds: [round("q"), round("q")], findings: [], roundsLeft: 9, tree: "u" }),
    ).toBeUndefined();
  });
});

test("a file that is larger than a part is cut between lines, and none is lost", async () => {
  const parts = await partsOf(
    { commit: "", since: null, paths: [] },
    project({ a: "small\n", big: "十个汉字十个汉字十个\n".repeat(8_000) }),
  );
  expect(parts.map(({ files }) => files)).toEqual([["a", "big"], ["big"], ["big"]]);
  expect(Math.max(...parts.map(({ text }) => Buffer.byteLength(text)))).toBeLessThanOrEqual(120_000);
  expect(parts.flatMap(({ text }) => text.match(/^\d+\| 十/gm))).toHaveLength(8_000);
});

test.each([
  ["a.ts", "export async function load() {", "async function load() {", ["load"]],
  ["a.js", "exports.sum = (a) => a;", "exports.sum = (a, b) => a + b;", []],
  ["a.ts", "export const x = 1;", "const y = 1;\nexport { y as x };", []],
  ["a.js", "module.exports = {\n  foo,\n  bar: baz,\n};", "module.exports = { bar: other };", ["foo"]],
  [
    "a.js",
    "module.exports = { find: (id) => db(id), save };",
    "module.exports = {\n  find: (id) => { return db(id, '}'); }, // safe, now\n  save,\n};",
    [],
  ],
  ["a.py", "def load():\ndef _hidden():", "def fetch():", ["load"]],
  ["a.go", "func (s *Store) Load() {\nfunc helper() {", "", ["Load"]],
  ["a.rs", "    pub fn load() {\n    pub(crate) fn inner() {", "", ["load"]],
  ["A.java", "  public static List<String> load(int id) {", "", ["load"]],
  ["a.test.ts", "export const sample = 1;", "", []],
])("the public names that a change to %s takes away, case %#", (file, before, after, names) => {
  expect(removedNames(new Map([[file, before]]), new Map([[file, after]]))).toEqual(names);
});
