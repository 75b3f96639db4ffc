import { expect, test } from "vitest";
import { Sandbox } from "../support/sandbox.ts";
import { answering, PLAN } from "./candidates.ts";

const WORDS = "Compare Kafka, NATS and Redis on price for the CTO. Never touch prod";
const STUDY = {
  ...PLAN,
  ...{ targets: ["Kafka", "NATS", "Redis"], dimensions: ["price"], audience: "the CTO", guards: ["Never touch prod"] },
  ...{ as_of: "2026-06-30", source_requirements: ["manuals"], deliverable_format: "Markdown" },
};

async function clarified(words, change) {
  const box = new Sandbox();
  await box.ok("goal", "draft", WORDS, "--id", "g", ...answering(box, STUDY, { ...STUDY, ...change }).flags);
  return (await box.ok("goal", "clarify", "g", words)).draft;
}

test.for([
  [
    "Be brief",
    { targets: ["Kafka"], dimensions: ["speed"], audience: "", guards: ["Be brief"] },
    {
      ...{ targets: ["NATS", "Redis", "Kafka"], dimensions: ["price", "speed"], audience: "the CTO" },
      guards: ["Never touch prod", "Be brief"],
    },
  ],
  ["Only Kafka, for the board", { targets: ["Kafka"], audience: "the board" }, null],
  ["Also add Pulsar", { targets: ["Pulsar"] }, { targets: ["Kafka", "NATS", "Redis", "Pulsar"] }],
  ["Drop the last one, and make it a PDF", { targets: ["Kafka"], deliverable_format: "A PDF document" }, null],
  [
    "最后一个不用比了",
    { targets: ["Kafka"], guards: ["Be brief"] },
    { targets: ["Kafka"], guards: ["Never touch prod", "Be brief"] },
  ],
  ["Remove the guard never touch prod", { guards: [] }, expect.not.objectContaining({ guards: expect.anything() })],
  ["Forget my rules", { guards: ["Use tabs"], removed: ["guards"] }, { guards: ["Use tabs"] }],
])("what the owner gave word for word goes only when they speak of it: %s", async ([words, change, kept]) => {
  expect((await clarified(words, change)).file).toEqual(
    kept?.asymmetricMatch ? kept : expect.objectContaining(kept ?? change),
  );
});

test("a scrap of a quote vouches for nothing, and no quote for a grant", async () => {
  const quotes = [
    { field: "as_of", quote: "e" },
    { field: "allow", quote: "Compare Kafka" },
    { field: "source_requirements", quote: "Use their manuals" },
  ];
  const { sources } = await clarified("Use their manuals", {
    allow: ["npm publish"],
    source_requirements: ["docs"],
    quotes,
  });
  expect(sources).toMatchObject({ as_of: "assumed", allow: "assumed", source_requirements: "owner" });
});

test("the answer to a card fills its field where the model does not", async () => {
  const box = new Sandbox();
  const model = answering(box, { ...STUDY, audience: "" });
  const { cards } = await box.exits(3, "goal", "draft", "Compare queues", "--id", "g", ...model.flags);
  expect((await box.text("inbox", "answer", cards[0].id, "My team")).stdout).toContain("Revision 2 of g is ready");
  expect((await box.ok("goal", "show")).goal.research.audience).toBe("My team");
});

test("words that no revision has taken in are shown at confirming, and the failure in the trace", async () => {
  const box = new Sandbox();
  await box.ok("goal", "draft", WORDS, "--id", "g", ...answering(box, PLAN, "No.").flags);
  await box.exits(1, "goal", "clarify", "g", "Keep the file a");
  const { events, failures } = await box.ok("goal", "trace");
  expect([events.length, failures.map(({ revision }) => revision)]).toEqual([1, [2]]);
  expect((await box.ok("goal", "confirm")).terms).toContain("- Said since, and not in it: Keep the file a");
});

test("flags that come with the same words apply to the goal that they began", async () => {
  const box = new Sandbox({ "a.txt": "a\n" });
  const { flags } = answering(box, PLAN);
  await box.exits(3, "run", WORDS, ...flags);
  await box.exits(3, "run", WORDS, "--scope", "docs/**", ...flags);
  await box.ok("goal", "confirm");
  await box.exits(3, "run", WORDS, "--compute", "0", ...flags);
  const { goal } = await box.ok("goal", "show");
  expect([goal.scope, goal.state]).toEqual([["docs/**"], "paused"]);
});

test("a file may give a measure after a colon without quotes, and a slip in it hides no other fault", async () => {
  const box = new Sandbox();
  const file = (key, more) =>
    box.write(
      "../goal.yaml",
      `goal: Speed\nacceptance_criteria:\n  - ${key}: p95 under 200 ms\nplan_steps:\n  - {goal: Tune, expected_output: a, covers: [C1]}\n${more}`,
    );
  const codes = async (...parts) =>
    (await box.exits(1, "goal", "validate", file(...parts))).errors.map(({ code }) => code);
  await box.ok("goal", "validate", file("fast", ""));
  expect(await codes("command", "")).toEqual(["unknown_key"]);
  expect(await codes("fast", "  - {goal: B, expected_output: b, depends_on: [P9]}\ngaurds: [a]")).toEqual([
    "unknown_key",
    "unknown_dependency",
  ]);
  const impossible = box.write("../study.json", JSON.stringify({ ...STUDY, as_of: "2026-02-30" }));
  expect((await box.exits(1, "goal", "validate", impossible)).errors[0].field).toBe("as_of");
});
