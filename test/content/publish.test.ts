import { once } from "node:events";
import { createServer } from "node:http";
import { text as bodyOf } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { CONTENT } from "../../src/packs/content/table.ts";
import { keyed } from "../capability/rig.ts";
import { eventually, Sandbox, say } from "../support/sandbox.ts";

const FACT = "Imports are 3 times faster.";
const TEXT = "Imports are **3 times** faster, at $(no) cost.";
const REVIEW = { claims: [{ claim: FACT, source: "S1", quote: FACT }], problems: [] };

function writing(env = {}) {
  const box = new Sandbox(undefined, { env });
  box.write("../notes.txt", FACT);
  const [drafter, reviewer] = [box.agent(`env > $ROOT/env; ${say({ text: TEXT })}`), box.agent(say(REVIEW))];
  const start = ["content", "start", "Announce it", ...drafter.flags, "--reviewer-command", reviewer.flags[1]];
  return { box, drafter, reviewer, start };
}

/** Approves the card that a run stopped at, and gives its words. */
async function approve(box, { cards }) {
  expect(cards).toMatchObject([{ cause: "effect" }]);
  await box.ok("inbox", "answer", cards[0].id, "approve");
  return cards[0].must_know;
}

const toFile = (post) => ["--source", "../notes.txt", "--publish", post, "--read-back", "cat ../site"];

test("a runner that is killed once the text is out finds it, and never sends it again", async () => {
  const { box, start } = writing();
  start.push(...toFile("cat >> ../site; sleep 100"));
  await approve(box, await box.exits(3, ...start));
  const runner = box.start(["run"]);
  await eventually("the post", () => box.read("../site"));
  runner.child.kill("SIGKILL");
  await runner.ended;

  expect((await box.exits(1, "content", "edit", "../notes.txt")).error.code).toBe("maybe_published");
  expect(await box.ok(...start)).toMatchObject({ state: "published", turns: [] });
  expect(await box.ok(...start)).toMatchObject({ goal: "content", text: TEXT });
  expect(box.read("../site")).toBe(`${TEXT}\n`);
});

test("an unknown sending is asked about, and cancelling it does not let the same command send again", async () => {
  const { box, start } = writing();
  start.push(...toFile("echo >> ../calls; exit 1"));
  await approve(box, await box.exits(3, ...start));
  expect(await box.exits(3, ...start)).toMatchObject({ state: "maybe_published", cards: [{ cause: "doubt" }] });
  await box.ok("goal", "cancel");
  expect((await box.exits(1, ...start)).error.code).toBe("maybe_published");
  expect(box.read("../calls")).toBe("\n");
});

test("an agent's edit voids the approval and is checked again, and two runners then send the new text once", async () => {
  const { box, reviewer, start } = writing();
  const { twice, expectAll } = keyed(box);
  const { cards } = await twice(3, ...start, ...toFile("cat >> ../site"));
  const eager = ["--agent", "eager"];
  expect((await box.exits(1, "inbox", "answer", cards[0].id, "approve", ...eager)).error.code).toBe("owner_only");
  await box.ok("inbox", "answer", cards[0].id, "approve");

  await twice(0, "content", "edit", box.write("../post", `${FACT}\r\nSee ${box.env.HOME}/plan.`), ...eager);
  expect((await box.exits(3, "run")).cards[0].must_know).toContain("Line 2 holds something private");
  await box.ok("content", "edit", box.write("../post", `${FACT} Enjoy!`), ...eager);
  const offered = await box.exits(3, "run");
  expect(reviewer.calls().map(({ brief }) => brief.content.text)).toEqual([TEXT, `${FACT} Enjoy!`]);
  expect(box.read("../site")).toBeUndefined();

  expect(await approve(box, offered)).toContain("An agent has edited it.");
  await Promise.all([box.text("run"), box.text("run")]);
  expect(box.read("../site")).toBe(`${FACT} Enjoy!\n`);
  expect(await box.ok("content", "show")).toMatchObject({ state: "published", version: 3, author: "agent" });
  await expectAll(CONTENT);
});

test("a page is the source, a refused webhook is corrected, and the post is found where the reply says", async () => {
  const posts: string[] = [];
  const server = createServer(async (request, response) => {
    const { url, headers } = request;
    if (url === "/notes") return response.end(`<html><script>${"x".repeat(300_000)}</script><p>${FACT}</p>`);
    if (url === "/posts/1") return response.end(`<p>${JSON.parse(posts[0]).md.replace(/\*\*(.*)\*\*/, "<b>$1</b>")}`);
    if (url !== "/open-sesame" || headers["x-door"] !== "front-door") return response.writeHead(404).end("No hook");
    response.writeHead(201, { location: `${site}/posts/${posts.push(await bodyOf(request))}` }).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const site = `http://127.0.0.1:${server.address().port}`;
  const { box, drafter, start } = writing({ HOOK: `${site}/open-sesame`, DOOR: "front-door" });
  start.push("--source", `${site}/notes`, "--header", `X-Door: \${DOOR}`);
  start.push("--body", '{"md":"{text}"}', "--read-back", "{location}", "--publish");

  expect((await box.exits(2, ...start, `${site}/?token=a1b2c3d4e5`)).error.message).toContain("a secret");
  await approve(box, await box.exits(3, ...start, `${site}/typo`));
  expect(drafter.calls()[0].brief.content.sources[0].text).toBe(FACT);
  expect(box.read("../env")).not.toContain("front-door");
  expect((await box.exits(3, "run")).cards[0].must_know).toContain("HTTP 404 No hook");

  box.env.PAWL_LANG = "zh";
  const corrected = await box.exits(3, ...start, `\${HOOK}`);
  expect(corrected).toMatchObject({ goal: "content", turns: [] });
  expect((await approve(box, corrected)).split("\n\n", 2)).toEqual([
    expect.stringMatching(/^批准只针对.*\n它会使用 HOOK, DOOR .*\n已通过/),
    TEXT,
  ]);
  expect(await box.ok(...start, `\${HOOK}`)).toMatchObject({ state: "published", url: `${site}/posts/1` });
  expect(posts).toEqual([JSON.stringify({ md: TEXT })]);
  expect((await box.text("export")).stdout).not.toMatch(/open-sesame|front-door/);
});
