// A changelog becomes a post on a small blog that runs on this machine.
import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json as readJson } from "node:stream/consumers";
import { beside, stage, word } from "../stage.mjs";

const posts = [];
const html = (post) => post.replace(/^# (.*)/gm, "<h1>$1</h1>").replace(/^- (.*)/gm, "<li>$1</li>");
const blog = createServer(async (request, response) => {
  if (request.method === "GET") return response.end(`<html>${html(posts[request.url.split("/")[2] - 1] ?? "")}</html>`);
  if (request.headers.authorization !== "Bearer let-me-in") return response.writeHead(401).end();
  response.end(JSON.stringify({ id: posts.push((await readJson(request)).text) }));
});
await once(blog.listen(0, "127.0.0.1").unref(), "listening");
const site = `http://127.0.0.1:${blog.address().port}`;

const { root, pawl, json, answer } = stage(beside(import.meta, "project"), { BLOG_TOKEN: "let-me-in" });
const start = [
  ...["content", "start", "Announce Larkspur 2.0", "--source", "CHANGELOG.md"],
  ...["--publish", `${site}/posts`, "--header", `Authorization: Bearer \${BLOG_TOKEN}`],
  ...["--read-back", `${site}/posts/{id}`],
  ...["--host-command", `${word(process.execPath)} ${word(beside(import.meta, "agent.mjs"))}`],
];

// The review sends the first draft back, and the second is approved.
await pawl(...start);
await answer("approve");

// An edit voids that approval, so this run sends nothing.
const text = `${(await json("content", "show")).text} Please upgrade.`;
fs.writeFileSync(join(root, "post.md"), text);
await pawl("content", "edit", "../post.md");
await pawl("run");
assert.deepEqual(posts, []);

await answer("approve");
await pawl(...start);
assert.equal((await json(...start)).url, `${site}/posts/1`);
assert.deepEqual(posts, [text]);
