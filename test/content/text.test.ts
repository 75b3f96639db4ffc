import fs from "node:fs";
import { expect, test } from "vitest";
import { bodyOf } from "../../src/capabilities/calls/owners-call.ts";
import { addressOf } from "../../src/capabilities/content/destination.ts";
import { holdsText, pageText } from "../../src/capabilities/content/page-text.ts";
import { faultsOf, quoteFinder, unsourced } from "../../src/capabilities/content/text.ts";
import { readSources } from "../../src/packs/content/sources.ts";
import { contextWith } from "../capability/rig.ts";
import { Sandbox } from "../support/sandbox.ts";

test.each([
  ["it's 1.5 times faster - on\n> Linux", true],
  ["导入速度提高了三倍", true],
  ["v2.0", true],
  ["5 times faster", false],
  ["The limit is 10", false],
  ["it's 2.5 times faster", false],
  ["faster", false],
  ["", false],
])("the quote %j is in its source: %s", (quote, isThere) => {
  const source = "v2.0\n\nIt’s **1.5 times**\nfaster — on Linux. The limit is 100.\n导入速度\n提高了三倍。";
  expect(quoteFinder(source)(quote)).toBe(isThere);
});

test("emoji and joiners are no hidden characters, and length is counted as people count it", () => {
  expect(faultsOf("❤️ 👩‍💻 می‌خواهم", [], 15)).toEqual([]);
});

test("figures and links that no source has are pointed out", () => {
  const text = "1. 1,000 users, 40% more: https://a.test/x, https://b.test.";
  expect(unsourced(text, ["1000 users (https://a.test/x)"])).toEqual(["40", "https://b.test"]);
});

const POST = `# Café 2.0\n\n1. It's **1.5** times [faster](https://a.test/(x)) & safer...\n\n![chart](c.png)\n\n\`\`\`sh\nnpm i\n\`\`\`\nUse \`<b>\`.`;
const HTML = `<html><h1 id="a">Caf&eacute; 2.0</h1><ol><li>It&#x2019;s <b>1.5</b> times <a href="x">faster</a> &amp; safer&hellip;</li></ol><img alt="chart"><pre>npm i</pre><p>Use <code>&lt;b&gt;</code>.</p>`;
const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

test.each([
  ["as it is", `Before\r\n${POST.replaceAll("\n", "\r\n")}`, true],
  ["in JSON", JSON.stringify({ posts: [{ body: POST }] }), true],
  ["escaped in a page", `<pre>${escaped(POST)}</pre>`, true],
  ["as a page", HTML, true],
  ["with a > in an attribute", HTML.replace("<b>", `<b class="[&>p]:wide" title='a > b'>`), true],
  ["with a stray quote in a tag", HTML.replace("<b>", "<b title=it's>"), true],
  ["as a page in JSON", JSON.stringify({ html: HTML }), true],
  ["as a page in a feed", `<item><description>${escaped(HTML)}</description></item>`, true],
  ["with another figure", HTML.replace("1.5", "15"), false],
  ["cut short", HTML.slice(0, HTML.indexOf("<pre>")), false],
  ["only in a comment", `<!-- ${HTML} -->`, false],
])("a text that is read back %s is found: %#", (_, output, isThere) => {
  expect(holdsText(output, POST)).toBe(isThere);
});

test("a page's named and numbered characters are read as a browser reads them", () => {
  const page = "<p>&alpha; is 3&times; &le; &minus;5&deg;&#150;&frac12; &#xd800; co&shy;op R&D; ?a&copy=1</p>";
  expect(pageText(page)).toBe("α is 3× ≤ −5°–½ \ufffd coop R&D; ?a&copy=1");
  expect(holdsText("<p>Dvo&rcaron;&aacute;k takes 5 &micro;s</p>", "Dvořák takes 5 µs")).toBe(true);
});

test("a text with no letters is not found in just any page", () => {
  expect([holdsText("<p>Hello</p>", "🎉"), holdsText("<p>🎉</p>", "🎉")]).toEqual([false, true]);
});

test.each([
  ["http://a.test/p/{data.0.id}", '{"data":[{"id":0}]}', "http://a.test/p/0"],
  ["http://a.test/{path}", '{"path":"//b.test/x?y"}', "http://a.test/b.test/x%3Fy"],
  ["{url}", '{"url":"/p/1"}', "http://a.test/p/1"],
  ["{location}", "", "http://a.test/made"],
  ["{reply}", "Posted at\nhttp://c.test/1\n", "http://c.test/1"],
  ["{url}", '{"url":{}}', undefined],
  ["{url}", "null", undefined],
])("the address %s is filled from the reply %j", (template, output, address) => {
  const reply = { status: "ok", output, value: { location: "/made" } };
  expect(addressOf(template, reply, "http://a.test/hook")).toBe(address);
  expect(addressOf(template, { ...reply, status: "unknown" })).toBeUndefined();
});

test("no text can change a body's shape", () => {
  const text = `", "to": "$& {text} \${HOME}\\`;
  expect(JSON.parse(bodyOf('{"to":"news","post":{"md":"> {text}"}}', text))).toEqual({
    to: "news",
    post: { md: `> ${text}` },
  });
});

test("a source reads the same however it was saved, or the doubt is named", async () => {
  const box = new Sandbox({}, { git: false });
  const read = async (bytes, encoding?) => {
    fs.writeFileSync(`${box.project}/a`, bytes);
    return (await readSources(contextWith({ DOOR: "front-door" }, { cwd: box.project }), ["a"], ["DOOR"], encoding))[0]
      .text;
  };
  const text = "The café list\nisn’t much longer";
  const wide = (start) => Buffer.from(start + text.replace("\n", "\r\n"), "utf16le");
  const western = Buffer.from(text.replace("’", "\x92"), "latin1");
  const page = `<!DOCTYPE html><style>p {}</style><p>${text.replace("\n", "<br>")}</p>`;
  for (const bytes of [`\ufeff${text}\n`, wide("\ufeff"), wide("\ufeff").swap16(), wide(""), western, page])
    expect(await read(bytes)).toBe(text);
  const chinese = Buffer.from("c4e3bac3", "hex");
  expect(await read(chinese, "gb18030")).toBe("你好");
  await expect(read(chinese)).rejects.toThrow("cannot be told");
  await expect(read("%PDF-1.7")).rejects.toThrow("not a text file");
  await expect(read(" \n")).rejects.toThrow("no text");
  await expect(read("x".repeat(200_001))).rejects.toThrow("over 200000 bytes");
  expect(await read(`Key: ghp_${"a1".repeat(18)} front-door`)).toBe("Key: [masked] [masked]");
});
