import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CONNECTOR } from "../../src/packs/connector/table.ts";
import { answer, keyed } from "../capability/rig.ts";
import { serve } from "../capability/service.ts";
import { eventually, Sandbox } from "../support/sandbox.ts";

const TERMS = ["--metric", "signups", "--target", "10", "--cap", "5", "--price", "0.1"];

function filesUnder(...folders) {
  const paths = folders.flatMap((folder) =>
    fs.readdirSync(folder, { recursive: true }).map((name) => join(folder, name)),
  );
  return paths.filter((path) => fs.statSync(path).isFile()).map((path) => fs.readFileSync(path, "latin1"));
}

test("a write is sent once though its runner is killed, and the credential that the service echoes is kept nowhere", async () => {
  const DOOR = "open/sesame+please";
  const box = new Sandbox(undefined, { env: { DOOR } });
  const posts = [];
  const { url, seen } = await serve(({ method, url, headers, body }, response) => {
    const echo = [url, headers["x-door"], btoa(headers["x-door"])];
    if (method === "POST") posts.push(JSON.parse(body).text);
    else response.end(JSON.stringify({ signups: 3 + 10 * posts.length, posts, echo }).replaceAll("/", "\\/"));
  });
  const door = `\${${"DOOR"}}`;
  const ways = ["--read", `${url}?door=${door}`, "--header", `X-Door: ${door}`, "--write", url];
  const outputs = [await box.text("connector", "start", "forum", ...ways, ...TERMS, "--kill", "flat for 2d")];
  const write = 'It is "$(out)"';
  expect((await box.exits(2, "connector", "write", `Use ${DOOR}`)).error.code).toBe("literal_secret");
  const { gate } = await box.ok("connector", "write", write, "--agent", "ann");
  expect(await answer(box, "effect", "approve")).toMatchObject({
    id: gate,
    consequence_if_ignored: "Nothing is sent.",
    must_know: expect.stringContaining('"ann"'),
  });

  const runner = box.start(["run"]);
  await eventually("the post", () => posts.length);
  runner.child.kill("SIGKILL");
  outputs.push(await runner.ended, await box.text("run"));
  box.skipMinutes(61);
  const without = await box.start(["run", "--json"], { env: { DOOR: "" } }).ended;
  expect(JSON.parse(without.stdout)).toMatchObject({
    stop: "blocked_health",
    goals: [{ reason: expect.stringContaining("DOOR is not set") }],
  });
  box.skipMinutes(1);
  expect(await box.ok("run")).toMatchObject({ stop: "done", turns: [] });

  const shown = await box.ok("connector", "show", "--limit", "2");
  expect(shown).toMatchObject({ stopped: { by: "target" }, value: 13, calls: 5, cost: 0.5, total: 3 });
  expect(shown.ledger).toMatchObject([{ value: 13 }, { kind: "write", outcome: "done", calls: 3, gate }]);
  expect([posts, seen.map(({ headers }) => headers["x-door"])]).toEqual([[write], Array(5).fill(DOOR)]);
  expect(JSON.parse(shown.latest.output).echo).toEqual(["/?door=[masked]", "[masked]", "[masked]"]);
  outputs.push(await box.text("export"));
  const kept = [JSON.stringify(outputs), ...filesUnder(box.env.PAWL_HOME, join(box.project, ".pawl"))].join("\n");
  expect(kept).toContain("[masked]");
  expect(kept).not.toMatch(new RegExp(`sesame|${btoa(DOOR)}`));
});

test("a read whose runner is killed is paid for once, the kill condition stops the connector, and stop closes its goal", async () => {
  const box = new Sandbox();
  const { twice, expectAll } = keyed(box);
  const read = "echo >> ../calls; test -e ../go || exec sleep 100; printf 'a\\nb\\n'";
  const start = ["connector", "start", "feed", "--read", read, "--measure", "wc -l", "--write", "cat", ...TERMS];
  start.push("--max-calls", "5", "--write-price", "0.5", "--kill", "below 3");
  const runner = box.start(start);
  await eventually("the read", () => box.read("../calls"));
  runner.child.kill("SIGKILL");
  await runner.ended;
  box.write("../go", "");
  await twice(0, "connector", "write", "Hello");
  expect((await box.exits(2, ...start, "--add-up")).error.hint).toContain("pawl connector stop --goal feed");
  box.skipMinutes(1);

  const { cards } = await twice(3, ...start);
  expect(cards).toMatchObject([{ headline: expect.stringContaining("stopped short of its target") }]);
  const stopped = await twice(0, "connector", "stop");
  expect(stopped).toMatchObject({ stopped: { by: "kill" }, value: 2, calls: 2, cost: 0.2 });
  expect(stopped.ledger.map(({ outcome }) => outcome)).toEqual(["void", "measured", "failed"]);
  expect([box.read("../calls"), (await box.ok("goal", "show", "feed")).goal.status]).toEqual(["\n\n", "cancelled"]);
  await expectAll(CONNECTOR);
});
