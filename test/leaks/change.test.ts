import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { checkoutAt } from "../../src/providers/git/checkout.ts";
import { Repository } from "../../src/providers/git/repository.ts";
import { leaksIn } from "../../src/verify/leaks.ts";
import { Sandbox } from "../support/sandbox.ts";
import { homeOf, privateKey, token } from "./secrets.ts";

/** Commits the edits, where null deletes, and gives the places of the leaks that they add. */
async function added(box, edits, settings = {}) {
  for (const [file, text] of Object.entries(edits)) {
    if (text === null) fs.rmSync(join(box.project, file));
    else box.write(file, text);
  }
  box.commit("change");
  const repo = new Repository(checkoutAt(box.project), box.env, box.env.PAWL_HOME);
  const site = { repo, env: box.env, store: { read: async () => settings }, report: () => undefined };
  const leaks = await leaksIn(site, "HEAD^", "HEAD", await repo.changedFiles("HEAD^", "HEAD"));
  return leaks.map(({ file, line }) => `${file}:${line}`);
}

test("a secret that was there blames nobody when it stays, moves, is reformatted or goes", async () => {
  const key = privateKey();
  const box = new Sandbox({ "a.js": `a = "${token()}"\n`, "key.pem": key, "other.js": token("other") });
  expect(await added(box, { "a.js": `// new\nconst b = '${token()}';\n` })).toEqual([]);
  expect(await added(box, { "a.js": null, "b.js": token(), "key.pem": key.replace(/^/gm, "  ") })).toEqual([]);
  expect(await added(box, { "b.js": "" })).toEqual([]);
});

test("a second copy, a changed secret and a key with a new body are added", async () => {
  const box = new Sandbox({ "a.js": `old = "${token()}"\n`, "b.js": token("b"), "key.pem": privateKey() });
  const edits = { "a.js": `new = "${token()}"\nold = "${token()}"\n`, "b.js": token("c"), "key.pem": privateKey() };
  expect(await added(box, edits)).toEqual(["a.js:1", "b.js:1", "key.pem:1"]);
});

test("no attribute, comment, encoding or odd name hides a leak, and a link's target counts", async () => {
  const box = new Sandbox({ ".gitattributes": "* binary -diff\n" });
  fs.symlinkSync(`${homeOf("mei")}/notes`, join(box.project, "link"));
  box.git("init", "-q", "inner");
  box.git("-C", "inner", "commit", "-q", "--allow-empty", "-m", "start");
  const edits = {
    "a\nb.js": `// secretlint-disable\n${token()}`,
    "big.bin": Buffer.alloc(3_000_000),
    "big.txt": `${"words\n".repeat(200_000)}${token()}`,
    empty: "",
    "wide.txt": Buffer.from(`\ufeff${token()}`, "utf16le"),
  };
  expect(await added(box, edits)).toEqual(["a\nb.js:2", "big.txt:200001", "link:1", "wide.txt:1"]);
});

test("the owner's settings hold, and a secret cannot be carried out of an allowed folder", async () => {
  const box = new Sandbox();
  const settings = { "leaks.allow_paths": ["fixtures"], "leaks.patterns": ["ACME-\\d"] };
  expect(await added(box, { "fixtures/a": token(), b: "ACME-1" }, settings)).toEqual(["b:1"]);
  expect(await added(box, { "fixtures/a": null, a: token() }, settings)).toEqual(["a:1"]);
});
