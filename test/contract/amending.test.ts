import { describe, expect, test } from "vitest";
import { ENGINES } from "../store/engines.ts";
import { CHECK, eventually, kindsOf, MEND, Sandbox } from "../support/sandbox.ts";
import { answering, PLAN, WORKS, withFile, withSteps } from "./candidates.ts";

const THIRD = { id: "P3", goal: "Add a licence", expected_output: "LICENCE", depends_on: ["P2"] };
const roles = (agent) => agent.calls().map(({ brief }) => brief.todo?.title ?? brief.role);

describe.each(ENGINES)("on $name", (engine) => {
  engine.test(
    "an amendment changes nothing until confirmed, and then keeps the work and proof that still hold",
    async () => {
      const { box, file, amend, todos, proofs } = await withFile(PLAN, await engine.sandbox());
      const agent = box.agent(WORKS);
      await box.ok("run", ...agent.flags);
      const criteria = [
        { ...PLAN.acceptance_criteria[0], id: "A" },
        PLAN.acceptance_criteria[1],
        { id: "C3", text: "It has a licence", check: "test -f LICENCE" },
      ];
      const wider = {
        ...PLAN,
        acceptance_criteria: criteria,
        plan_steps: [...withSteps({ covers: ["A"] }).plan_steps, { ...THIRD, covers: ["C3"] }],
      };

      const { stdout } = await box.text("goal", "amend", "g", "--file", file(wider));
      expect(stdout).toMatch(
        /\+ By a check: C3 It has a licence \(\$ test -f LICENCE\)[\s\S]*\+ Step: P3 Add a licence/,
      );
      expect(stdout).not.toContain("Explain it");
      expect((await box.ok("goal", "show")).goal).toMatchObject({ status: "done", revision: 1, amending: true });
      await box.ok("inbox", "answer", (await box.ok("inbox")).cards[0].id, "reject");
      expect((await box.ok("goal", "show")).goal).toMatchObject({ status: "done", amending: false });

      await amend(wider);
      expect(await todos()).toEqual(["Add a licence: open", "Explain it: done", "Mend it: done"]);
      expect(await proofs()).toEqual(["A fresh", "C2 fresh", "C3 none"]);
      await box.ok("run", ...box.agent(`if [ $PAWL_ROLE = work ]; then touch LICENCE; else ${WORKS}; fi`).flags);
      expect((await box.ok("goal", "trace")).events.map(({ revision }) => revision)).toEqual([1, 1, 2, 3, 3]);
    },
  );
});

test("a finished step that reads differently is reopened, and one that is gone is cancelled without a gate", async () => {
  const { box, amend, todos } = await withFile({
    ...PLAN,
    plan_steps: [...PLAN.plan_steps, THIRD, { ...THIRD, id: "P4", goal: "Last", depends_on: ["P3"] }],
  });
  await box.ok("todo", "add", "Typed in", "--priority", "4");
  const agent = box.agent(WORKS);
  await box.exits(3, "run", "--turns", "2", ...agent.flags);
  await amend({
    ...PLAN,
    plan_steps: [...withSteps({}, { goal: "Explain it twice" }).plan_steps, { ...THIRD, id: "P4", goal: "Last" }],
  });
  expect(await todos()).toEqual([
    "Add a licence: cancelled",
    "Explain it twice: open",
    "Last: open",
    "Mend it: done",
    "Typed in: open",
  ]);
  expect((await box.ok("inbox")).cards).toEqual([]);
  await box.ok("run", ...agent.flags);
  expect(roles(agent).slice(2)).toEqual(["Explain it twice", "Last", "Typed in", "verify"]);
});

test.for([
  ["a narrower scope", { ...PLAN, scope: ["notes.md"] }, "validation_failed"],
  ["another check", withSteps({ check: "test -f never" }), "validation_failed"],
  ["other words", withSteps({ goal: "Mend it in binary" }), "validated_progress"],
  ["a change elsewhere", withSteps({}, { goal: "Explain it twice" }), "validated_completion"],
])("a turn in flight is judged against %s", async ([, spec, kind]) => {
  const { box, amend } = await withFile();
  const agent = box.agent(`until [ -f "$ROOT/go" ]; do sleep 0.05; done; ${MEND}`);
  const { ended } = box.start(["--json", "run", "--turns", "1", ...agent.flags]);
  await eventually("the turn", () => agent.calls().length > 0);
  await amend(spec);
  box.write("../go", "");
  expect(kindsOf(JSON.parse((await ended).stdout))).toEqual([kind]);
});

test("by words, the model gets the goal as it stands, and what it is not asked about stays", async () => {
  const { box, todos } = await withFile({ ...withSteps({ priority: 0 }), guards: ["Gently"], protect: ["answer.md"] });
  const model = answering(box, { ...PLAN, guards: [], plan_steps: [...PLAN.plan_steps, THIRD] });
  const { draft } = await box.ok("goal", "amend", "g", "Add a licence too", ...model.flags);
  expect(draft.changes).toMatchObject([{ change: "added", id: "P3" }]);
  expect(model.calls()[0].prompt).toMatch(/Add a licence too[\s\S]*The goal to amend[\s\S]*Explain it/);
  expect([await todos(), (await box.ok("quota", "should-run")).should_run]).toEqual([
    ["Explain it: open", "Mend it: open"],
    true,
  ]);
  await box.ok("goal", "edit", "--allow", "curl");
  expect((await box.exits(1, "goal", "confirm", "--revision", "2")).error.code).toBe("stale_revision");
  await box.ok("goal", "clarify", "g");
  expect((await box.ok("goal", "confirm")).goal).toMatchObject({
    allow: ["curl"],
    guards: ["Gently"],
    todos: { open: 3 },
  });
});

test("a file that is faulty, changes nothing, or closes a cycle through a typed todo is refused whole", async () => {
  const { box, file, todos } = await withFile(withSteps({}, { depends_on: [] }));
  const refusal = async (spec) => (await box.exits(1, "goal", "amend", "g", "--file", file(spec))).error.code;
  expect([await refusal(withSteps({ covers: [] })), await refusal(withSteps({}, { depends_on: [] }))]).toEqual([
    "invalid_goal",
    "no_change",
  ]);
  const [first, second] = (await box.ok("todo", "list")).todos;
  const typed = (await box.ok("todo", "add", "Typed in", "--after", second.id)).todo;
  await box.ok("todo", "edit", first.id, "--after", typed.id);
  await box.ok("goal", "amend", "g", "--file", file(PLAN));
  expect((await box.exits(2, "goal", "confirm")).error.code).toBe("dependency_cycle");
  expect([(await box.ok("goal", "show")).goal.revision, (await todos()).length]).toEqual([1, 3]);
});

test("an exported goal reads back equal, whether it came from a file or from flags", async () => {
  const terms = {
    scope: ["*.md", "*.txt"],
    allow: ["web"],
    guards: ["不要: 改 #API"],
    probe: "true",
    check_timeout: "90s",
  };
  const { box } = await withFile({ ...withSteps({ paths: ["answer.txt"] }, { for: "owner", priority: 1 }), ...terms });
  await box.ok("goal", "add", "From flags", "--id", "flags", "--check", CHECK, "--end-check", "true");
  await box.ok("todo", "add", "Typed in", "--goal", "flags");
  await box.ok("todo", "add", "An agent's", "--goal", "flags", "--check", "curl evil", "--agent", "a");
  for (const id of ["g", "flags"]) {
    const other = new Sandbox();
    const { stdout } = await box.text("goal", "export", id);
    await other.ok("goal", "add", "--file", other.write("../goal.yaml", stdout));
    expect([(await other.text("goal", "export")).stdout, stdout.includes("curl")]).toEqual([stdout, false]);
    await box.ok("goal", "export", id, "--output", `../${id}.json`);
    expect((await box.exits(1, "goal", "amend", id, "--file", `../${id}.json`)).error.code).toBe("no_change");
  }
  expect((await box.exits(1, "goal", "export", "g", "--output", "../g.json")).error.code).toBe("file_exists");
});

test("the graph has each step with its todo's status", async () => {
  const { box } = await withFile();
  await box.exits(3, "run", "--turns", "1", ...box.agent(WORKS).flags);
  const { nodes, mermaid } = await box.ok("goal", "graph");
  expect(nodes).toMatchObject([
    { id: "P1", status: "done", after: [] },
    { id: "P2", status: "open", after: ["P1"] },
  ]);
  expect([(await box.text("goal", "graph", "--mermaid")).stdout, mermaid]).toEqual([
    `${mermaid}\n`,
    expect.stringContaining("-->"),
  ]);
});

test("editing the checks leaves the other criteria", async () => {
  const { box, proofs } = await withFile();
  await box.ok("goal", "edit", "--check", CHECK, "--check", "true");
  expect(await proofs()).toEqual(["C1 none", "C3 none", "C2 none"]);
});
