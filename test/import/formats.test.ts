import { expect, test } from "vitest";
import { refused } from "../library/open.ts";
import { issue, jsonl, rig, said } from "./rig.ts";
import { BACKLOG, BEADS, CHECKLIST, loopx, SPEC, TASK_MASTER, TASKS } from "./samples.ts";

test("a checklist's parents wait for their children, and what is fenced or commented out is no todo", async () => {
  const { pawl, todos } = await rig({ "TODO.md": CHECKLIST });
  const answer = await pawl.import({ path: "." });
  expect(answer).toMatchObject({ format: "markdown", goals: [{ objective: "Move house 搬家" }], warnings: [] });
  expect(await todos()).toMatchObject([
    { title: "Pack", priority: 1, after: ["Buy boxes", "Kitchen"], waits_on: ["Kitchen"] },
    { title: "Buy boxes", status: "done", verified: false },
    { title: "Kitchen", waits_on: ["包好盘子"] },
    { title: "包好盘子", priority: 2, after: [] },
    { title: "Book the van", status: "done", priority: 0 },
    { title: "Hand in the keys", expected_output: "under: Afterwards" },
  ]);
});

test("a checklist names each line that looks like work and is left out", async () => {
  const { save, todos } = await rig();
  const lines = ["- [ ] Keep `<!--` as text", "- [-] Odd", "- Plain", "- [x](a.md) Link", "- [ ]", "```", "- [ ] Lost"];
  const { warnings } = await save("a.md", lines.join("\n"));
  expect(warnings.map((warning) => /line (\d)/.exec(warning)[1])).toEqual(["2", "3", "4", "5", "6"]);
  expect(await todos()).toMatchObject([{ title: "Keep `<!--` as text" }]);
});

test("Spec Kit's order comes from its phases, [P] marks, subheadings and shared files", async () => {
  const { pawl, todos } = await rig({ "specs/001-box/tasks.md": TASKS });
  await pawl.import({ path: "." });
  const first = (title) => title.split(" ")[0];
  const order = (await todos("001-box")).map(({ title, waits_on }) => `${first(title)}: ${waits_on.map(first).sort()}`);
  expect(order).toEqual([
    ...["Layout: ", "Lint: ", "CI: ", "Schema: CI,Lint", "Seeds: ", "Test: Schema", "Model: Test", "Photo: Test"],
    ...["Names: Model,Test", "Service: Model,Names,Photo", "Links: Model,Photo,Schema", "Guide: Links,Service"],
    "Limit: Guide",
  ]);
});

test("a Spec Kit spec gives criteria, guards and a gate for what is unclear", async () => {
  const { pawl, byTitle, cards } = await rig({ "specs/001-box/tasks.md": TASKS, "specs/001-box/spec.md": SPEC });
  const answer = await pawl.import({ path: "specs/001-box/spec.md" });
  expect(said(answer)).toMatch(/TXXX.*"- \[ \] T001 comes first" is left out.*inferred.*no task cites: FR-002\./s);
  const { goal } = await pawl.goalShow();
  expect(goal.criteria.map(({ id }) => id).join()).toBe("US1/AC1,FR-001,FR-002,SC-001,Phase-2/checkpoint,US1/test");
  expect(goal.criteria[0].text).toBe("Given no recipe, When I save one, Then it is listed");
  expect(goal.criteria.at(-1).text).toBe("Save one, and see: its name;");
  expect(goal.guards).toEqual(["Q: May recipes nest? → A: No", "Assumption: Photos are local"]);
  expect(await byTitle()).toMatchObject({
    "CI in ci/run.sh.": { paths: ["ci/run.sh"] },
    Schema: { expected_output: expect.stringMatching(/^Use plain SQL\..*inferred to come after: T002, T003/s) },
    Service: { priority: 1, covers: ["US1/AC1", "US1/test"] },
    "Limit names per FR-001 (missing)": { covers: ["FR-001"] },
  });
  expect(await cards()).toMatchObject([{ headline: "how long?", todos: [{ title: "Links (依赖 T007-T008)" }] }]);
});

test("Beads issues keep their text and links, and a child waits for what blocks its parent", async () => {
  const { save, byTitle } = await rig();
  expect(await save("any name", BEADS)).toMatchObject({ format: "beads", goals: [{ id: "x" }], warnings: [] });
  expect(await byTitle()).toMatchObject({
    epic: { priority: 0, waits_on: ["first", "child"] },
    child: {
      after: ["first"],
      expected_output: "第一步\n\ndesign: Small\nnovel: a: 1\nlinks: related x-old\nid: x-child",
    },
    first: { after: ["old"], waits_on: [], expected_output: expect.stringContaining("ann: Soon") },
    old: { status: "done", verified: false, closed_at: "2020-01-02T00:00:00.000Z" },
  });
});

test("what is not ordinary work in Beads becomes a gate, a wait or a warning", async () => {
  const { save, todos, cards } = await rig();
  const rows = jsonl(
    { _type: "memory", key: "tabs", value: "Use them" },
    issue("mail", { issue_type: "message" }),
    issue("gone", { status: "tombstone" }),
    issue("Merged?", { issue_type: "gate", await_type: "gh:pr" }),
    issue("ship", { status: "in_review" }, { "Merged?": "blocks", gone: "blocks", ship: "blocks" }),
    issue("undo", {}, { ship: "conditional-blocks" }),
    issue("later", { status: "deferred", defer_until: "2999-01-01T00:00:00Z" }, { ship: "waits-for" }),
  );
  const warnings = said(await save("issues.jsonl", rows));
  for (const named of ["a memory", "a message", "gh:pr", '"in_review"', '"x-gone"', "itself", "only if x-ship fails"])
    expect(warnings).toContain(named);
  expect(await todos()).toMatchObject([
    { title: "ship", after: [], gates: [expect.any(String)] },
    { title: "undo", status: "blocked", after: ["ship"] },
    { title: "later", status: "open", retry_at: "2999-01-01T00:00:00.000Z", after: ["ship"] },
  ]);
  expect((await cards()).map(({ cause }) => cause).sort()).toEqual(["question", "stuck"]);
});

test("Task Master's ids are read as numbers or text, and a bare one as a sibling's", async () => {
  const { pawl, byTitle, cards } = await rig({ ".taskmaster/tasks/tasks.json": TASK_MASTER });
  expect((await pawl.import({ path: "." })).warnings).toEqual([expect.stringMatching(/line \d\d: .* read as 2\.1/)]);
  expect(await byTitle()).toMatchObject({
    Dig: { priority: 1, check: null, expected_output: "挖地\n\ndetails: Two spades deep\ntestStrategy: Look\nid: 1" },
    Plant: { priority: 3, after: ["Dig", "Sow", "Water"] },
    Sow: { priority: 3, after: ["Dig"] },
    Water: { after: ["Sow"] },
    Fence: { status: "cancelled" },
    Paint: { after: ["Fence", "Water"] },
    Plan: { status: "done" },
    Pond: { status: "blocked" },
    Fish: { status: "blocked" },
  });
  expect((await cards()).map(({ cause }) => cause).sort()).toEqual(["dependency", "stuck", "stuck"]);
});

test("each Task Master tag is a goal, and a file with no tags is master", async () => {
  const { save, todos } = await rig();
  const tag = (title) => ({ tasks: [{ id: 1, title }] });
  await save("tasks.json", JSON.stringify(tag("A")), { id: "g" });
  const { goals } = await save("tasks.json", JSON.stringify({ next: tag("B"), master: tag("A") }), { id: "g" });
  expect(goals).toMatchObject([{ id: "g-next" }, { id: "g", known: 1 }]);
  expect(await todos("g-next")).toMatchObject([{ title: "B" }]);
});

test("Backlog.md goes by its own folder, prefix and statuses, and its command is never run", async () => {
  const { pawl, box, todos } = await rig(BACKLOG);
  const answer = await pawl.import({ path: "." });
  expect(said(answer)).toMatch(/onStatusChange.*JOB-3 is done, though.*drafts is left out/s);
  expect(await todos("Garden")).toMatchObject([
    { title: "Dig", status: "done" },
    {
      ...{ title: "Plant: 种", priority: 1, after: ["Dig", "Buy", "Sow"], check: null },
      expected_output: expect.stringMatching(/^## Description\n\nIn rows.*Not too deep.*assignee: @ann, @bo\nid/s),
    },
    { title: "Sow", status: "open", expected_output: expect.stringContaining("Thinly") },
    { title: "Buy", status: "done", verified: false },
  ]);
  expect(box.read("ran")).toBeUndefined();
});

test("a LoopX goal keeps its todos, gate and contract, and takes no command", async () => {
  const { pawl, box, byTitle, cards } = await rig({ ...loopx(), ".codex/goals/shop/events.jsonl": "" });
  const answer = await pawl.import({ path: "." });
  expect(answer.goals).toMatchObject([{ id: "shop", objective: 'Run the "shop" 商店', agents: ["ann"] }]);
  expect(said(answer)).toMatch(/next_probe.*monitor has no command.*events\.jsonl/s);
  expect(await byTitle()).toMatchObject({
    "Read the lease": { for: "owner" },
    "Stock the shelves": { priority: 1, paths: ["src/**"], expected_output: expect.stringContaining("novel: a b+c") },
    Prices: { status: "open", waits_on: ["Stock the shelves"] },
    Till: { status: "blocked" },
    Watch: { retry_at: "2999-01-01T00:00:00.000Z" },
    Sweep: { status: "open", gates: [] },
    Rent: { status: "done", verified: false },
  });
  expect(await cards()).toMatchObject([
    { headline: "May we open?", stakes: "high", todos: [{ title: "Sign" }, { title: "Doors" }] },
    { cause: "stuck", must_know: expect.stringContaining("No power") },
  ]);
  const { goal } = await pawl.goalShow();
  expect(goal).toMatchObject({ guards: ["Be kind", "Non-goal: No refunds"], authority_sources: ["PLAN.md"] });
  expect(await pawl.todoClaim({ agent: "stranger" })).toMatchObject({ handoff: "Stock first" });
  await pawl.monitorPoll();
  expect(box.read("ran")).toBeUndefined();
});

test("LoopX's spent slots count once, less what was voided before or since", async () => {
  const [now, old] = [new Date(Date.now() - 60_000).toISOString(), "2020-01-01T00:00:00+00:00"];
  const spend = (name, slots, at = now) => [name, "quota_slot_spent", at, { slots }];
  const voided = (name, slots) => [name, "quota_slot_voided", now, { slots, voided_run_generated_at: now }];
  const runs = [spend("a", 3), spend("a", 3), spend("b", 5), spend("c", 7), voided("d", 5), spend("e", 100, old)];
  const { pawl, box } = await rig(loopx(runs));
  const imported = async () => (await pawl.import({ path: "." })) && (await pawl.quotaStatus()).quota;
  expect(await imported()).toMatchObject({ allowed_slots: 360, spent_slots: 10 });
  expect(await imported()).toMatchObject({ spent_slots: 10 });
  for (const [path, text] of Object.entries(loopx([...runs, voided("f", 7), spend("g", 1)]))) box.write(path, text);
  expect(await imported()).toMatchObject({ spent_slots: 4 });
});

test("a folder with two tools' files is not guessed at", async () => {
  const { pawl } = await rig({ ".beads/issues.jsonl": BEADS, "tasks.json": TASK_MASTER, "TODO.md": CHECKLIST });
  const error = await refused(pawl.import({ path: "." }));
  expect(error).toMatchObject({ code: "ambiguous_format", message: ". holds several formats: beads, taskmaster." });
  expect((await pawl.import({ path: ".", from: "markdown" })).goals[0].added.todos).toBe(6);
});
