import { expect, test } from "vitest";
import { inline } from "../../src/views/markdown.ts";

test("a backslash in the text cannot cancel the one that makes a tag or a link harmless", () => {
  expect(inline(String.raw`<b> \<img> [a\](b) C:\x`)).toBe(String.raw`\<b> \\\<img> [a\\\](b) C:\x`);
});
