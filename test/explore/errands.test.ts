import { expect, test } from "vitest";
import { kindsOf, Sandbox, say } from "../support/sandbox.ts";

/** A module that sends one errand, and is done when that has ended. */
async function sending(role, functions, script) {
  const box = new Sandbox();
  const enable = (more) => {
    const step = `step: ({ ended }) => ended[0] ? { proof: { by: "rule", reason: "So." } } : { errands: [{ role: "${role}", title: "Look" }] }`;
    return box.ok(
      "capability",
      "enable",
      box.write("../m.mjs", `export default { name: "m", summary: "M", ${step}, ${more} }`),
    );
  };
  await enable(functions);
  const agent = box.agent(script);
  return { box, agent, enable, start: (code) => box.exits(code, "capability", "start", "m", ...agent.flags) };
}

test("a brief that throws or is no brief holds no lease, and the goal goes on once it is mended", async () => {
  const { box, agent, enable, start } = await sending("review", "brief() { throw new Error('oops'); }", say({}));
  expect((await start(1)).error).toMatchObject({ code: "capability_failed", message: expect.stringContaining("oops") });
  expect((await box.ok("todo", "list")).todos).toMatchObject([{ status: "open" }]);
  box.skipMinutes(1);
  await enable("brief: () => ({ task: 'Look', sections: ['a'] })");
  expect((await start(1)).error.message).toContain("brief.sections.0");
  box.skipMinutes(1);
  await enable("brief: () => ({ task: 'Look', schema: { required: ['colour'] } })");
  await start(0);
  expect(agent.calls().map(({ prompt }) => prompt)).toEqual([expect.stringContaining('{"required":["colour"]}')]);
});

test("a read that throws fails the turn but swallows no question, and an objection that throws loses no work", async () => {
  const script = `if [ $N = 1 ]; then ${say({ outcome: "ask", summary: "Which?" })}; else echo $N > answer.txt; fi`;
  const { box, agent, enable, start } = await sending(
    "work",
    "brief: () => ({ task: 'Look' }), read: (_, said) => said.a.b, describe: (_, said) => said.a.b",
    script,
  );
  const [card] = (await start(3)).cards;
  await box.ok("inbox", "answer", card.id, "The first one");
  const ran = await start(0);
  expect(kindsOf(ran)).toEqual(["validation_failed"]);
  expect(ran.turns[0].reason).toContain("The capability m failed");

  await enable("brief: () => ({ task: 'Look' }), object() { throw new Error('oops'); }");
  const failed = await box.exits(1, "capability", "start", "m", "--id", "other", ...agent.flags);
  expect(failed.error).toMatchObject({ code: "capability_failed", message: expect.stringContaining("oops") });
  expect((await box.ok("todo", "list", "--goal", "other")).todos).toMatchObject([{ status: "open" }]);
  await enable("brief: () => ({ task: 'Look' })");
  await box.ok("run", "--goal", "other");
  expect([box.onBranch("other", "answer.txt"), agent.calls().length]).toEqual(["3", 3]);
});
