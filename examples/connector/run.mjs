// Tries two channels on a small service of its own. Posts to the forum bring sign-ups; the paid feed brings none.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { stage } from "../stage.mjs";

const FORUM_TOKEN = randomUUID();
const posts = [];
let calls = 0;

const service = createServer(async (request, response) => {
  const reply = (status, body, headers) => response.writeHead(status, headers).end(JSON.stringify(body));
  if (request.url === "/feed") return reply(200, { leads: 2, cost: 0.3 });
  if (request.headers.authorization !== `Bearer ${FORUM_TOKEN}`) return reply(401, {});
  calls += 1;
  if (calls === 1) return reply(429, { error: "slow down" }, { "retry-after": "1" });
  if (request.method === "POST") return reply(201, { id: posts.push(JSON.parse(await text(request)).text) });
  if (request.url === "/posts") return reply(200, posts);
  reply(200, { signups: 3 + 12 * posts.length });
});
await once(service.listen(0, "127.0.0.1").unref(), "listening");
const url = `http://127.0.0.1:${service.address().port}`;
const { pawl, json, answer } = stage(null, { FORUM_TOKEN });

// The trial runs on while an agent proposes a post and you approve it, as from another terminal.
const trial = pawl(
  ...["connector", "start", "forum", "--read", `${url}/stats`, "--header", `Authorization: Bearer \${FORUM_TOKEN}`],
  ...["--write", `${url}/posts`, "--read-back", `${url}/posts`],
  ...["--metric", "signups", "--target", "10", "--kill", "flat for 2m", "--cap", "5", "--price", "0.01"],
  ...["--write-price", "0.25", "--every", "1s"],
);
await once(service, "request");
await pawl("connector", "write", "Version 2 reads your old files", "--agent", "writer");
await pawl("inbox");
assert.deepEqual(posts, []);
await answer("approve");
await trial;
const forum = await json("connector", "show");
assert.deepEqual(posts, ["Version 2 reads your old files"]);
assert.deepEqual([forum.stopped.by, forum.value, forum.calls, forum.cost], ["target", 15, calls, (calls + 25) / 100]);

await pawl(
  ...["connector", "start", "feed", "--read", `${url}/feed`, "--metric", "leads", "--target", "20"],
  ...["--kill", "below 5 after 2 reads", "--cap", "2", "--price", "0.25", "--cost-metric", "cost", "--every", "1s"],
);
await pawl("connector", "stop");
const feed = await json("connector", "show", "--goal", "feed");
assert.deepEqual([feed.stopped.by, feed.calls, feed.cost], ["kill", 2, 0.6]);
service.close();
