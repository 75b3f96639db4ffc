import { describe, expect, test } from "vitest";
import { sourceOf } from "../../src/kernel/spec/sources.ts";
import { ENGINES } from "../store/engines.ts";
import { CHECK, Sandbox, WRONG_ANSWER } from "../support/sandbox.ts";
import { answering, PLAN, WORKS, withSteps } from "./candidates.ts";

const STUDY = {
  ...{ goal: "Compare two queues", targets: ["Kafka", "NATS"], dimensions: ["latency"], as_of: "2030-01-01" },
  ...{ source_requirements: ["official docs"], deliverable_format: "Markdown", audience: "the platform team" },
  acceptance_criteria: ["Each figure links to its source"],
  plan_steps: [{ id: "P1", goal: "Write it", expected_output: "report.md", covers: ["C1"] }],
};
const UNSAID = {
  targets: [],
  dimensions: [],
  as_of: "",
  source_requirements: [],
  deliverable_format: "",
  audience: "",
};
const EMPTY = { goal: STUDY.goal, ...UNSAID, acceptance_criteria: [], plan_steps: [] };
const CYCLE = withSteps({ depends_on: ["P2"] });

const draft = (box, code, model, words = "Mend it") =>
  box.exits(code, "goal", "draft", words, "--id", "g", ...model.flags);
const traceOf = async (box) =>
  (await box.ok("goal", "trace")).events.map(({ event, revision, status }) => `${event} ${revision} ${status}`);

describe.each(ENGINES)("on $name", (engine) => {
  engine.test("eight empty fields are one batch of cards, and answering them makes the next revision", async () => {
    const box = await engine.sandbox();
    const questions = [{ field: "targets", question: "Which queues?", answers: ["Kafka and NATS", "kafka and nats"] }];
    const usage = { input_tokens: 10, output_tokens: 5, cost_usd: 0.5 };
    const model = answering(box, { ...EMPTY, missing: [], questions, usage, response_id: "first" }, STUDY);
    const { cards, errors } = await draft(box, 3, model, "Compare two queues");
    expect([errors.length, cards.length, (await box.ok("inbox")).overflow]).toEqual([8, 4, 0]);
    expect(cards[0]).toMatchObject({
      must_know: expect.stringContaining("Which queues?"),
      options: [{ value: "Kafka and NATS" }, { value: "assume" }],
    });
    expect((await box.exits(1, "goal", "confirm")).error.code).toBe("needs_clarification");

    for (const [i, answer] of ["1", "latency", "assume"].entries())
      await box.ok("inbox", "answer", cards[i].id, answer);
    expect(model.calls()).toHaveLength(1);
    expect((await box.ok("inbox", "answer", cards[3].id, "For the platform team")).goal).toMatchObject({
      status: "ready",
      revision: 2,
    });
    expect(model.calls()[1].prompt).toMatch(
      /> Compare two queues[\s\S]*> Kafka and NATS[\s\S]*> latency[\s\S]*leave this to you[\s\S]*> For the platform team/,
    );

    const confirmed = await box.ok("goal", "confirm", "--revision", "2");
    expect(confirmed.draft).toMatchObject({
      allow: ["web"],
      sources: { targets: "owner", audience: "owner", as_of: "assumed", allow: "assumed" },
    });
    expect(confirmed.terms).toMatch(/- Hosts may use: web[\s\S]*- Assumed, not said: as_of, /);
    const { events } = await box.ok("goal", "trace");
    expect(events).toMatchObject([
      { response_id: "first", usage, errors },
      { response_id: null, errors: [] },
      { event: "contract.confirmed", revision: 2 },
    ]);
  });
});

test("no command of a draft runs before it is confirmed, and the model's edits go nowhere", async () => {
  const box = new Sandbox();
  const marks = (name) => `touch '${box.root}/${name}'`;
  const spec = { ...withSteps({ check: marks("step") }), setup: marks("setup"), probe: marks("probe") };
  const model = box.agent(
    `cat answer.txt > "$ROOT/seen"; echo 0 > answer.txt; cp '${box.write("../spec", JSON.stringify(spec))}' "$PAWL_RESULT"`,
  );
  expect((await draft(box, 0, model)).draft.commands).toEqual([spec.setup, spec.probe, CHECK, marks("step")]);
  expect((await box.exits(3, "run")).stop).toBe("operator_gate");
  await box.exits(1, "todo", "claim", "--agent", "a");
  await box.ok("monitor", "poll");
  expect(["step", "setup", "probe", "seen"].map((name) => box.read(`../${name}`))).toEqual([
    undefined,
    undefined,
    undefined,
    "41\n",
  ]);
  expect([model.calls().length, box.read("answer.txt"), (await box.ok("todo", "list")).total]).toEqual([1, "41\n", 0]);
});

test("the model is told of the project, and a confirmed goal's terms reach the briefs", async () => {
  const box = new Sandbox({ ...WRONG_ANSWER, "package.json": '{"scripts":{"test":"x"}}', "src/deep/a.js": "" });
  const model = answering(box, { ...STUDY, guards: ["Quote no blog"], authority_sources: ["docs/rfc.md"] });
  await draft(box, 0, model);
  expect(model.calls()[0].prompt).toMatch(/tests run with: npm test[\s\S]*src\/deep\/a\.js/);
  await box.ok("inbox", "answer", (await box.ok("inbox")).cards[0].id, "approve");
  const agent = box.agent("touch report.md");
  await box.exits(3, "run", ...agent.flags);
  expect(agent.calls()[0].prompt).toMatch(
    /Targets: Kafka; NATS[\s\S]*links to its source[\s\S]*Quote no blog[\s\S]*docs\/rfc\.md[\s\S]*Expected output: report\.md/,
  );
});

test("what the model drops is kept, unless the owner took it back", async () => {
  const box = new Sandbox();
  const model = answering(
    box,
    { ...STUDY, audience: "", guards: ["No blogs"], scope: ["docs"] },
    { ...EMPTY, audience: "Me", removed: ["scope"] },
  );
  await draft(box, 3, model);
  const { file } = (await box.ok("goal", "clarify", "g", "For me, and anywhere")).draft;
  expect([file.audience, file.targets, file.guards, file.scope, file.plan_steps.length]).toEqual([
    "Me",
    STUDY.targets,
    ["No blogs"],
    undefined,
    1,
  ]);
  expect((await box.ok("inbox")).cards.map(({ cause }) => cause)).toEqual(["proposal"]);
});

test("a faulty plan goes back to the model twice, cannot shed its criteria there, and then asks", async () => {
  const box = new Sandbox();
  const shed = { ...withSteps({}, { covers: [] }), acceptance_criteria: PLAN.acceptance_criteria.slice(0, 1) };
  const model = answering(box, CYCLE, shed, shed, PLAN);
  const { errors, cards } = await draft(box, 3, model);
  expect([model.calls().length, errors.map(({ code }) => code), cards.length]).toEqual([3, ["uncovered_criterion"], 1]);
  expect(model.calls()[1].prompt).toMatch(/dependency_cycle: .*P1 → P2 → P1/);
  expect((await box.ok("inbox", "answer", cards[0].id, "assume")).goal.status).toBe("ready");
  expect((await traceOf(box)).at(-1)).toBe("contract.revised 4 ready");
});

test("while a question of intent is open, a faulty plan does not go back", async () => {
  const box = new Sandbox();
  const model = answering(box, {
    ...CYCLE,
    acceptance_criteria: [PLAN.acceptance_criteria[0], { id: "C2", text: "Looks professional" }],
  });
  const { cards } = await draft(box, 3, model);
  expect([model.calls().length, cards.map(({ must_know }) => must_know)]).toEqual([
    1,
    [expect.stringContaining("Looks professional")],
  ]);
});

test.for([
  ["a refusal", "I cannot help with that."],
  ["truncated JSON", JSON.stringify(PLAN).slice(0, 60)],
  ["fenced JSON", `\`\`\`json\n${JSON.stringify(PLAN)}\n\`\`\``],
  ["a turn's result", { outcome: "done" }],
  ["a wrong type", { ...PLAN, plan_steps: [{ id: "P1", goal: { nested: true } }] }],
])("%s gets one retry and then an error, and loses nothing", async ([, bad]) => {
  const box = new Sandbox();
  const model = answering(box, bad, bad, bad, EMPTY, bad, bad, STUDY);
  expect((await draft(box, 1, model, "My own words")).error).toMatchObject({
    code: "bad_draft",
    hint: expect.stringContaining("goal clarify g"),
  });
  expect([model.calls().length, model.calls()[1].prompt.includes("could not be read")]).toEqual([2, true]);
  expect((await draft(box, 3, model, "My own words")).goal.revision).toBe(1);

  await box.exits(1, "goal", "clarify", "g", "More of my words");
  expect([await traceOf(box), (await box.ok("inbox")).cards.length]).toEqual([
    ["contract.extracted 1 needs_clarification"],
    4,
  ]);
  await box.ok("goal", "clarify", "g");
  expect(model.calls()[6].prompt).toMatch(/My own words[\s\S]*More of my words/);
});

test("confirming binds to a revision, and an edit of a draft makes a new one", async () => {
  const box = new Sandbox();
  const { cards } = await draft(box, 0, answering(box, STUDY));
  await box.ok("goal", "edit", "--allow", "none");
  expect((await box.exits(1, "goal", "confirm", "--revision", "1")).error.code).toBe("stale_revision");
  expect((await box.exits(1, "inbox", "answer", cards[0].id, "approve")).error.code).toBe("gate_closed");
  expect((await box.ok("goal", "confirm")).goal).toMatchObject({ status: "active", revision: 2, allow: [] });
  expect((await box.exits(1, "goal", "confirm")).error.code).toBe("nothing_to_confirm");
});

test("an agent's file waits for the owner, and an agent can neither draft, amend nor confirm", async () => {
  const box = new Sandbox();
  const file = box.write("../goal.json", JSON.stringify({ id: "g", ...PLAN }));
  expect((await box.ok("goal", "add", "--file", file, "--agent", "a")).goal).toMatchObject({
    status: "ready",
    todos: { open: 0 },
  });
  for (const words of [["draft", "More"], ["clarify", "g", "More"], ["amend", "g", "--file", file], ["confirm"]])
    expect((await box.exits(1, "goal", ...words, "--agent", "a")).error.code).toBe("owner_only");
  expect((await box.ok("inbox")).cards[0].headline).toMatch(/An agent proposes/);
  expect((await box.ok("goal", "confirm")).goal.todos.open).toBe(2);
});

test("a run of words with no check to propose leads into a draft, and the same words go on with it", async () => {
  const box = new Sandbox();
  const plan = box.write("../plan", JSON.stringify(PLAN));
  const agent = box.agent(`if [ $PAWL_ROLE = draft ]; then cp '${plan}' "$PAWL_RESULT"; exit; fi\n${WORKS}`);
  const run = (code) => box.exits(code, "run", "Sort it out", "--guard", "Gently", "--yes", ...agent.flags);
  for (let i = 0; i < 2; i++)
    expect(await run(3)).toMatchObject({ stop: "operator_gate", turns: [], cards: [{ cause: "proposal" }] });
  await box.ok("goal", "confirm");
  expect((await run(0)).goals).toMatchObject([{ status: "done", guards: ["Gently"] }]);
  expect(agent.calls().map(({ brief }) => brief.role)).toEqual(["draft", "work", "work", "verify"]);
});

test("with no host and no key, a draft is refused before any goal is made", async () => {
  const box = new Sandbox();
  expect((await box.exits(1, "goal", "draft", "Mend it")).error.code).toBe("no_host");
  expect((await box.ok("status")).goals).toEqual([]);
});

test.for([
  [["Kafka", "NATS"], undefined, "owner"],
  [["Kafka", "Pulsar"], undefined, "assumed"],
  ["Our engineers", "for the team", "owner"],
  ["Our engineers", "the owner told me so", "assumed"],
  [[{ id: "C9", check: "npm test" }], undefined, "project"],
  [true, "", "assumed"],
])("the field %j with the quote %j is %s", ([value, quote, source]) => {
  expect(sourceOf(value, quote, "Compare kafka and ＮＡＴＳ, for the team", "Its tests run with: npm test")).toBe(
    source,
  );
});
