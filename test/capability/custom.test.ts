import fs from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { shownProposals } from "../../src/operations/capability/calls.ts";
import { vetProposals } from "../../src/operations/capability/vet.ts";
import { eventually, REPO, Sandbox, say } from "../support/sandbox.ts";
import { answer, cardOf } from "./rig.ts";

const [, MODULE] = /```js\n(.*?)```/s.exec(fs.readFileSync(join(REPO, "docs/capabilities.md"), "utf8"));

async function announcing(post = "cat >> ../news.txt") {
  const box = new Sandbox();
  const file = box.write("../announce.mjs", MODULE);
  const agent = box.agent(`if [ $N = 1 ]; then ${say({ text: "It is $(fast)" })}; else ${say({ text: "Faster" })}; fi`);
  await box.ok("capability", "enable", file);
  const sets = ["version=1.2.0", `post=${post}`, "read=cat ../news.txt"].flatMap((pair) => ["--set", pair]);
  const start = ["capability", "start", "announce", ...sets, ...agent.flags];
  expect(await box.exits(3, ...start)).toMatchObject({ stop: "operator_gate", goal: "announce" });
  return { box, agent, start, file };
}

test("the docs' capability posts what the owner approved, once, and words send it back", async () => {
  const { box, agent, start, file } = await announcing();
  const first = await answer(box, "effect", "Make it shorter, please");
  expect(first).toMatchObject({ stakes: "high", reversible: false });
  expect(first.must_know).toContain("$ cat >> ../news.txt\n\nIt is $(fast)");
  await box.exits(3, "run");
  expect(agent.calls()[1].prompt).toContain("Make it shorter, please");
  expect(box.read("../news.txt")).toBeUndefined();

  await answer(box, "effect", "approve");
  fs.appendFileSync(file, "\n");
  expect((await box.exits(1, "run")).error.code).toBe("capability_changed");
  await box.exits(1, "capability", "enable", file, "--agent", "eager");
  await box.ok("capability", "enable", file);
  expect(await box.ok("run")).toMatchObject({ stop: "done", turns: [] });
  expect((await box.ok(...start)).panels[0].facts).toEqual([["Text", "Faster"]]);
  expect(box.read("../news.txt")).toBe("Faster\n");
  expect(box.read(".pawl/goals/announce/ANNOUNCE.md")).toContain("- Text: Faster");
  expect((await box.ok("capability", "list")).capabilities.map(({ name }) => name)).toEqual(
    "evolve issue experiment benchmark explore content connector announce".split(" "),
  );
});

test("a runner that is killed before its effect shows is not trusted to send it again", async () => {
  const { box } = await announcing("echo >> ../calls; test -e ../go || sleep 100; cat >> ../news.txt");
  await answer(box, "effect", "approve");
  const runner = box.start(["run"]);
  await eventually("the call", () => box.read("../calls"));
  runner.child.kill("SIGKILL");
  await runner.ended;
  box.write("../go", "");

  await box.exits(3, "run");
  expect((await cardOf(box, "doubt")).headline).toContain("Has this happened?");
  expect(box.read("../calls")).toBe("\n");
  await answer(box, "doubt", "again");
  await box.ok("run");
  expect(box.read("../news.txt")).toBe("It is $(fast)\n");
});

test("an approval does not travel in an export", async () => {
  const { box, file } = await announcing();
  await answer(box, "effect", "approve");
  const exported = box.write("../goal.jsonl", (await box.text("export")).stdout);
  box.env.PAWL_HOME = join(box.root, "other");
  await box.ok("import", exported);
  await box.ok("capability", "enable", file);
  expect((await answer(box, "import", "approve")).must_know).toContain("cat >> ../news.txt");
  await box.exits(3, "run");
  await cardOf(box, "doubt");
  expect(box.read("../news.txt")).toBeUndefined();
});

test("a job runs once though its runner is killed, without the goal's credentials", async () => {
  const box = new Sandbox(undefined, { env: { DOOR: "open-sesame" } });
  const command = `echo >> ${box.root}/calls; until test -e ${box.root}/go; do sleep 0.05; done; echo $(cat answer.txt) $DOOR`;
  const module = `export default { name: "long", summary: "Wait",
    start: () => ({ objective: "Wait", criterion: "It ran", data: null, credentials: ["DOOR"], isHostless: true }),
    step: ({ goal, readings: [reading] }) => reading ? { data: reading.value[0].output, proof: { by: "rule", reason: "Seen." } }
      : { monitors: [{ subject: "a", title: "A", call: { via: "job", timeoutMs: 100000, runs: [{ commit: goal.head.commit, command: ${JSON.stringify(command)} }] } }] },
    show: ({ data }) => [{ kind: "text", title: "Output", text: data ?? "" }] }`;
  await box.ok("capability", "enable", box.write("../long.mjs", module));
  const runner = box.start(["capability", "start", "long"]);
  await eventually("the job", () => box.read("../calls"));
  runner.child.kill("SIGKILL");
  await runner.ended;
  box.write("../go", "");
  box.skipMinutes(1);
  expect(await box.ok("run")).toMatchObject({ stop: "done" });
  expect((await box.ok("capability", "show")).panels[0].text).toBe("41\n");
  expect(box.read("../calls")).toBe("\n");
});

test.each([
  ["step: () => ({})", "bad_proposal", "steps on and on"],
  ["step() { throw new Error('oops'); }", "capability_failed", "oops"],
])("a module with %s is told what is wrong", async (step, code, words) => {
  const box = new Sandbox();
  await box.ok("capability", "enable", box.write("../m.mjs", `export default { name: "m", summary: "M", ${step} }`));
  const { error } = await box.exits(1, "capability", "start", "m", "--host-command", "true");
  expect(error).toMatchObject({ code, message: expect.stringContaining(words) });
});

test.each([
  [{ todo: [] }, "proposals.todo (no such key)"],
  [{ proof: { by: "me", reason: "So" } }, 'proposals.proof.by (expected one of "rule"|"review"|"owner")'],
  [{ monitors: [{ subject: "a", title: "A", call: { via: "http" } }] }, "monitors.0.call.url (expected string"],
  [{ monitors: [{ subject: "a", title: "A", call: { via: "mute" } }] }, "describe gives no text"],
  [{ errands: [{ role: "review", title: "A" }] }, "no brief function"],
])("%j is refused with what is wrong", (proposals, words) => {
  expect(() =>
    shownProposals({ name: "m", providers: { mute: { describe() {} } } }, vetProposals("m", proposals)),
  ).toThrow(words);
});

test("a module that fails to show or to hear does not hide that its goal began, or that an answer was taken", async () => {
  const box = new Sandbox();
  const module = (hear) => `const gate = { subject: "a", title: "Go?", detail: "", options: [], holds: "goal" };
    export default { name: "m", summary: "M", show() { throw new Error("oops"); }, hear: ${hear},
      start: async () => ({ objective: "O", criterion: "C", isHostless: true }), step: () => ({ gates: [gate] }) }`;
  await box.ok("capability", "enable", box.write("../m.mjs", module("() => nothing")));
  const { cards, ...started } = await box.exits(3, "capability", "start", "m");
  expect(started).toMatchObject({ goal: "m", panels: [] });
  expect(await box.text("inbox", "answer", cards[0].id, "approve")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("nothing is not defined"),
  });

  const mended = module('({ heard }) => ({ proof: heard[0].answer === "approve" && { by: "owner", reason: "So." } })');
  await box.ok("capability", "enable", box.write("../m.mjs", mended));
  expect(await box.ok("run")).toMatchObject({ stop: "done" });
});
