import fc from "fast-check";
import { expect, test } from "vitest";
import { globFault, matcher, overlaps } from "../../src/kernel/paths.ts";

test.each([
  [[], "any/file", true],
  [["src"], "src/deep/.hidden", true],
  [["./src/"], "src/a.ts", true],
  [["src"], "src2/a.ts", false],
  [["src/*.ts"], "src/deep/a.ts", false],
  [["src/**", "!src/gen"], "src/gen/a.ts", false],
  [["!docs"], "src/a.ts", true],
  [["app/(shop)/[id]/**"], "app/(shop)/[id]/page.tsx", true],
  [["文档"], "文档/说 明.md", true],
])("whether %j covers %s is %s", (globs, path, covers) => {
  expect(matcher(globs)(path)).toBe(covers);
});

test.each([
  [[], ["src"], false],
  [["src/a"], ["src/ab"], false],
  [["src/**/*.ts"], ["src/**/*.css"], false],
  [["src"], ["src/a.ts"], true],
  [["!docs"], ["src"], true],
])("whether %j overlaps %j is %s", (a, b, overlap) => {
  expect([overlaps(a, b), overlaps(b, a)]).toEqual([overlap, overlap]);
});

test("two sets of globs that cover one file overlap", () => {
  const parts = ["src", "lib", "a.ts", "b.md", "*", "**", "*.ts", "{src,lib}"];
  const glob = fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength: 3 }).map((some) => some.join("/"));
  const globs = fc.array(
    fc.oneof(
      glob,
      glob,
      glob.map((one) => `!${one}`),
    ),
    { minLength: 1, maxLength: 2 },
  );
  const files = ["", "src/", "lib/", "src/lib/"].flatMap((folder) => [`${folder}a.ts`, `${folder}b.md`]);
  const property = fc.property(globs, globs, (a, b) => {
    const shared = files.filter(matcher(a)).filter(matcher(b));
    expect(overlaps(a, b) ? [] : shared).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test.each(["", "!", "/etc", "~/x", "src/../..", "!../x"])("%j names no file of a project", (glob) => {
  expect(globFault(glob)).toBeTypeOf("string");
});

test("files at one depth do not overlap a folder below it", () => {
  const others = ["src/**", "src/a.md", "**/*.md", "**", "README.md"];
  expect(others.map((other) => overlaps(["*.md"], [other]))).toEqual([false, false, true, true, true]);
});
