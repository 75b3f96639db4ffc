import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { shellWord } from "../../src/kernel/text.ts";
import { REPO, Sandbox } from "../support/sandbox.ts";

function example(name) {
  const path = (file) => join(REPO, "examples", name, file);
  const box = new Sandbox({});
  cpSync(path("project"), box.project, { recursive: true });
  box.commit("Add the example");
  const model = ["--host-command", `node ${shellWord(path("scripted-model.mjs"))}`];
  return { box, path, model, read: (file) => readFileSync(path(file), "utf8") };
}

async function expectItsGoalFile({ box, read }) {
  expect((await box.text("goal", "export")).stdout).toBe(read("goal.yaml"));
}

/** Runs to the sign-off, which must show the deliverable, then approves and lands. Gives the roles of the turns. */
async function finish({ box, model }, deliverable) {
  const { turns } = await box.exits(3, "run", ...model);
  expect((await box.text("goal", "show")).stdout).toMatch(/C3 .*still to be judged by you/);
  const { cards } = await box.ok("inbox");
  expect(cards).toMatchObject([{ cause: "sign_off", must_know: expect.stringContaining(deliverable) }]);
  await box.ok("inbox", "answer", cards[0].id, "approve");

  const { goal } = await box.ok("goal", "show");
  expect(goal.status).toBe("done");
  expect(goal.criteria).toMatchObject(["check", "review", "owner"].map((verify) => ({ verify, proof: "fresh" })));
  expect((await box.text("goal", "show")).stdout).toMatch(
    /C1 .*failed before the work, passes now\n.*C2 .*accepted by a reviewer\n.*C3 .*accepted by you\n/,
  );
  await box.ok("goal", "land");
  expect(box.git("status", "--porcelain")).toBe("");
  return turns.map(({ role }) => role);
}

test("the coding example goes from words to landed work, past a review that fails", async () => {
  const coding = example("coding");
  const { box, model, read } = coding;
  await box.ok("goal", "draft", read("words.txt"), "--id", "slug", ...model);
  await box.ok("goal", "confirm", "slug");
  await expectItsGoalFile(coding);

  expect(await finish(coding, "the empty string")).toEqual(["work", "work", "verify", "plan", "work", "verify"]);
  expect(box.read("src/slug.js")).toContain("normalize");
  expect(box.read("README.md")).toContain("the empty string");
});

const CLARIFYING = {
  "in one go": ({ box, read }) => box.ok("goal", "clarify", "backups", read("clarification.txt")),
  async "card by card"({ box }, cards) {
    for (const { id, options } of cards) await box.ok("inbox", "answer", id, options[0].value);
  },
};

for (const [how, clarify] of Object.entries(CLARIFYING)) {
  test(`the research example, clarified ${how}, goes from words to a landed report`, async () => {
    const research = example("research");
    const { box, model, read } = research;
    const { errors, cards } = await box.exits(3, "goal", "draft", read("words.txt"), "--id", "backups", ...model);
    expect(new Set(errors.map(({ code }) => code))).toEqual(new Set(["missing_field", "vague_criterion"]));
    await clarify(research, cards);
    await box.ok("goal", "confirm", "backups");
    await expectItsGoalFile(research);
    expect((await box.ok("goal", "trace")).events).toMatchObject([
      { event: "contract.extracted", revision: 1, status: "needs_clarification" },
      { event: "contract.revised", revision: 2, status: "ready" },
      { event: "contract.confirmed", revision: 2, status: "ready" },
    ]);

    expect(await finish(research, "推荐方案甲")).toEqual(["work", "verify"]);
    expect(box.read("report.md")).toMatch(/示例数据.*\| 方案甲 \| 900 元 \| 40 分钟 \| notes\/a\.md \|/s);
  });
}

test.each(["coding", "research"])("the goal file of the %s example is added as it is", async (name) => {
  const added = example(name);
  expect((await added.box.ok("goal", "add", "--file", added.path("goal.yaml"))).goal.status).toBe("active");
  await expectItsGoalFile(added);
});
