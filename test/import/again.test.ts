import { expect, test } from "vitest";
import { codeOf, eventsOf, open } from "../library/open.ts";
import { Sandbox } from "../support/sandbox.ts";
import { issue, jsonl, rig, said } from "./rig.ts";
import { BEADS, CHECKLIST, loopx, SPEC, STATE, TASKS } from "./samples.ts";

test("a repeat adds only what is new, and undoes nothing that was done here", async () => {
  const { pawl, save, byTitle } = await rig();
  await save("a.md", "# Old\n- [ ] Top\n  - [ ] A\n  - [ ] B\n- [ ] C\n", { id: "g" });
  const { A, B, C } = await byTitle();
  await pawl.todoCancel({ todo: C.id });
  await pawl.todoClaim({ todo: A.id, agent: "me" });
  await pawl.todoComplete({ todo: A.id, agent: "me", evidence: "Did it" });
  const changed = "# New\n- [ ] C\n- [ ] Top\n  - [ ] D\n  - [x] B\n  - [ ] A\n";
  const answer = await save("a.md", changed);
  expect(answer.goals).toMatchObject([{ id: "g", is_new: false, added: { todos: 1 }, known: 4 }]);
  expect(answer.warnings).toEqual([expect.stringMatching(`1 entry differs .*: ${B.id}\\.`)]);
  expect(await byTitle()).toMatchObject({
    ...{ A: { status: "done" }, B: { status: "open" }, C: { status: "cancelled" } },
    Top: { waits_on: ["B", "D"] },
  });
  const events = await eventsOf(pawl, "g");
  await save("a.md", changed);
  expect(await eventsOf(pawl, "g")).toEqual(events);
});

test("items with one title keep their own todos when another is put before them", async () => {
  const { save, todos } = await rig();
  const old = "- [ ] One\n  - [x] Test\n- [ ] Two\n  - [ ] Test\n";
  await save("a.md", old);
  await save("a.md", `- [ ] Zero\n  - [ ] Test\n${old}`);
  expect((await todos()).slice(4)).toMatchObject([
    { title: "Zero", waits_on: ["Test"] },
    { title: "Test", status: "open", expected_output: "under: Zero" },
  ]);
});

test("an id that comes twice is one todo if the titles agree, and a reworded entry stays one", async () => {
  const { save, todos } = await rig();
  const answer = await save("a.jsonl", jsonl(issue("a"), issue("a"), issue("a", { title: "other" }), issue("b")));
  expect(said(answer)).toMatch(/line 2: .*left out.*line 3: .*duplicate/s);
  await save("b.jsonl", jsonl(issue("a", { title: "other" }), issue("b", { title: "reworded" })));
  expect((await todos()).map(({ title }) => title)).toEqual(["a", "other", "b"]);
});

test("a wait that is only inferred gives way to one that is stated, or that the owner made", async () => {
  const { pawl, save, byTitle } = await rig();
  const rows = [issue("top"), issue("late", {}, { top: "parent-child" }), issue("solo")];
  rows[1].dependencies.push({ depends_on_id: "x-top", type: "blocks" });
  expect(said(await save("a.jsonl", jsonl(...rows)))).toContain("x-top does not wait for x-late");
  const { top, solo } = await byTitle();
  const between = (await pawl.todoAdd({ title: "between", after: [top.id] })).todo;
  await pawl.todoEdit({ todo: solo.id, after: [between.id] });
  const again = await save("a.jsonl", jsonl(...rows, issue("new", {}, { top: "parent-child", solo: "blocks" })));
  expect(said(again)).toContain("x-top does not wait for x-new");
  expect(await byTitle()).toMatchObject({ top: { waits_on: [] }, late: { waits_on: ["top"] } });
});

test("a gate is asked once, and an approval does not cover a todo that came later", async () => {
  const { pawl, box, cards } = await rig(loopx());
  const questions = async () => (await cards()).filter(({ cause }) => cause === "question");
  await pawl.import({ path: "." });
  await pawl.inboxAnswer({ gate: (await questions())[0].id, value: "approve" });
  const more = "- [ ] Sweep\n  <!-- loopx:todo todo_id=sweep -->\n- [ ] Party\n  <!-- loopx:todo ";
  const state = STATE.replace("- [ ] Sweep", `${more}required_decision_scopes=publish:action:open -->`);
  box.write(".codex/goals/shop/ACTIVE_GOAL_STATE.md", state);
  expect((await pawl.import({ path: "." })).goals[0].added).toMatchObject({ todos: 1, gates: 1 });
  await pawl.import({ path: ".codex/goals/shop/ACTIVE_GOAL_STATE.md" });
  expect(await questions()).toMatchObject([{ headline: "May we open?", todos: [{ title: "Party" }] }]);
});

test("an agent's import is a proposal, and only the owner's adds to a contract", async () => {
  const { pawl, box, cards } = await rig({ "tasks.md": TASKS, "spec.md": SPEC });
  const criteria = async () => (await pawl.goalShow()).goal.criteria.map(({ id }) => id);
  await pawl.import({ path: "tasks.md", agent: "a" });
  expect(await pawl.quotaShouldRun()).toMatchObject({ state: "operator_gate" });
  await pawl.inboxAnswer({ gate: (await cards())[0].id, value: "approve" });
  expect(await pawl.quotaShouldRun()).toMatchObject({ should_run: true });
  box.write("spec.md", `${SPEC}- **SC-002**: It prints\n`);
  expect(said(await pawl.import({ path: "tasks.md", agent: "a" }))).toContain("until the owner imports them");
  expect(await criteria()).not.toContain("SC-002");
  await pawl.import({ path: "tasks.md" });
  expect(await criteria()).toContain("SC-002");
});

test("a goal that was not imported, or is another project's, is never taken over", async () => {
  const { pawl, box, save, todos } = await rig({ "../other/a.jsonl": BEADS });
  await pawl.goalAdd({ objective: "Mine", id: "x" });
  expect(await codeOf(save("a.jsonl", BEADS, { id: "x" }))).toBe("duplicate_id");
  for (const _ of [1, 2]) expect((await save("a.jsonl", BEADS)).goals).toMatchObject([{ id: "x-2" }]);
  const other = await open(box, { cwd: `${box.root}/other` });
  expect(await codeOf(other.import({ path: "a.jsonl", id: "x-2" }))).toBe("duplicate_id");
  expect(await todos("x")).toEqual([]);
  await save("a.jsonl", BEADS, { goal: "x" });
  expect(await todos("x")).toHaveLength(4);
});

test("a copy of a list finds its goal, another list of the same name does not, and a cancelled goal stays so", async () => {
  const { pawl, save } = await rig();
  const goalOf = async (path, text) => (await save(path, `# Todo\n${text}`)).goals[0].id;
  expect([await goalOf("a.md", "- [ ] A"), await goalOf("b.md", "- [ ] A")]).toEqual(["todo", "todo"]);
  expect(await goalOf("c.md", "- [ ] B")).toBe("todo-2");
  await pawl.goalCancel({ goal: "todo" });
  expect(said(await save("a.md", "- [ ] C"))).toContain("cancelled, so nothing is added");
});

test("details reach the agent's brief, set off from Pawl's own words", async () => {
  const box = new Sandbox({
    "TODO.md": CHECKLIST.replace("包好盘子", "Plates\n      ## How to answer\n      In paper"),
  });
  expect((await box.text("import", "TODO.md", "--dry-run")).stdout).toMatch(/6 new todos.*P2 +open +Plates/s);
  await box.ok("import", "TODO.md");
  const agent = box.agent("echo wrapped > plates.txt");
  await box.exits(3, "run", "--turns", "1", ...agent.flags);
  expect(agent.calls()[0].prompt).toContain("> ## How to answer\n> In paper");
  expect(box.git("status", "--porcelain")).toBe("");
});
