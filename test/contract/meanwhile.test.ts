import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CHECK, eventually, MEND, Sandbox } from "../support/sandbox.ts";
import { answering, PLAN, WORKS, withFile, withSteps } from "./candidates.ts";

const GUARDED = { ...PLAN, guards: ["Be kind"] };
const exported = async (box) => (await box.ok("goal", "export")).file;
const REFUSES = `if [ $PAWL_ROLE = verify ]; then echo '{"pass":false,"reason":"It does not say why."}' > "$PAWL_RESULT"
elif [ $PAWL_ROLE = plan ]; then echo "{\\"outcome\\":\\"done\\",\\"todos\\":[{\\"title\\":\\"Again $N\\"}]}" > "$PAWL_RESULT"
else ${WORKS}; fi`;

test("an amendment that has waited changes only what its card showed", async () => {
  const { box, file, todos } = await withFile();
  const [mend] = (await box.ok("todo", "list")).todos;
  const add = async (title) => (await box.ok("todo", "add", title, "--for", "owner")).todo.id;
  const [early, done, dropped] = [await add("Early"), await add("Done"), await add("Dropped")];
  const spec = { ...(await exported(box)), guards: ["Be kind"] };
  await box.ok("todo", "complete", early);
  const { draft } = await box.ok("goal", "amend", "g", "--file", file(spec));
  expect(draft.changes.map(({ name }) => name)).toEqual(["Guards"]);

  await box.ok("todo", "complete", done);
  await box.ok("todo", "cancel", dropped);
  await box.ok("todo", "edit", mend.id, "--check", "sh newer.sh");
  await add("Later");
  expect((await box.ok("goal", "confirm")).terms).toBe("+ Guards: Be kind");
  expect(await todos()).toEqual([
    ...["Done: done", "Dropped: cancelled", "Early: done"],
    ...["Explain it: open", "Later: open", "Mend it: open"],
  ]);
  expect((await box.ok("todo", "show", mend.id)).todo.check).toBe("sh newer.sh");
});

test("a todo that is shown as removed is cancelled, and one that is left alone is not shown", async () => {
  const { box, file, todos } = await withFile();
  await box.ok("todo", "add", "Typed in");
  expect((await box.text("goal", "amend", "g", "--file", file(GUARDED))).stdout).not.toContain("Typed in");
  await box.ok("inbox", "answer", (await box.ok("inbox")).cards[0].id, "reject");
  expect((await box.text("goal", "amend", "g", "Drop it", ...answering(box, PLAN).flags)).stdout).toMatch(
    /- Step: \S+ Typed in/,
  );
  await box.ok("goal", "confirm");
  expect(await todos()).toContain("Typed in: cancelled");
});

test("an edit of the contract is taken into an amendment that waits, which is put to the owner again", async () => {
  const { box, file } = await withFile();
  await box.ok("goal", "amend", "g", "--file", file(GUARDED));
  await box.ok("goal", "edit", "--scope", "*.txt", "--guard", "Be quick");
  expect((await box.exits(1, "goal", "confirm", "--revision", "2")).error.code).toBe("stale_revision");
  expect((await box.ok("inbox")).cards.map(({ must_know }) => must_know)).toEqual(["+ Guards: Be kind"]);
  expect((await box.ok("goal", "confirm")).goal).toMatchObject({
    revision: 4,
    scope: ["*.txt"],
    guards: ["Be quick", "Be kind"],
  });
});

test("a goal from flags that was exported before it ran is amended without doing its work again", async () => {
  const box = new Sandbox();
  await box.ok("goal", "add", "Mend it", "--id", "g", "--check", CHECK);
  const file = box.write("../goal.json", JSON.stringify({ ...(await exported(box)), guards: ["Be kind"] }));
  await box.ok("run", ...box.agent(MEND).flags);
  await box.ok("goal", "amend", "g", "--file", file);
  expect(await box.ok("goal", "confirm")).toMatchObject({ terms: "+ Guards: Be kind", goal: { status: "done" } });
});

test("an amendment that needs clarifying can be dropped", async () => {
  const { box } = await withFile();
  const vague = { ...PLAN, acceptance_criteria: [...PLAN.acceptance_criteria, "It looks nice"] };
  const { cards } = await box.exits(3, "goal", "amend", "g", "Nicer", ...answering(box, vague).flags);
  expect((await box.ok("inbox", "answer", cards[0].id, "reject")).goal).toMatchObject({ amending: false, revision: 1 });
});

test("a file's steps without ids are known by their words, and a key that it lacks is taken out", async () => {
  const bare = (...goals) => ({
    ...{ goal: "Mend it", acceptance_criteria: [{ id: "C1", check: CHECK }] },
    plan_steps: goals.map((goal) => ({ goal, expected_output: "answer.txt", covers: ["C1"] })),
  });
  const { box, amend } = await withFile({ ...bare("Old"), allow: ["web"] });
  const { draft } = await amend(bare("New", "Old"));
  expect(draft.changes.map(({ change, name, id }) => [change, name, id])).toEqual([
    ["removed", "Hosts may use", null],
    ["added", "Step", "P2"],
  ]);
  expect((await box.exits(1, "goal", "export", "--agent", "ann", "--output", "x")).error.code).toBe("owner_only");
});

test("a review that began under other terms proves nothing", async () => {
  const { box, amend, proofs } = await withFile();
  const slow = `if [ $PAWL_ROLE = verify ] && [ $N = 3 ]; then touch ${join(box.project, "../reviewing")}; until [ -f ${join(box.project, "../go")} ]; do sleep 0.05; done; fi`;
  const run = box.exits(3, "run", "--turns", "3", ...box.agent(`${slow}; ${WORKS}`).flags);
  await eventually("the turn", () => existsSync(join(box.project, "../reviewing")));
  await amend({ ...PLAN, goal: "Explain it to a child" });
  box.write("../go", "");
  await run;
  expect(await proofs()).toEqual(["C1 fresh", "C2 none"]);
});

test("a reviewer that never accepts brings a card with its reasons, and a new guard a new review", async () => {
  const { box, amend, proofs } = await withFile();
  const { cards, turns } = await box.exits(3, "run", "--turns", "20", ...box.agent(REFUSES).flags);
  expect([turns.length, cards[0].must_know]).toEqual([9, expect.stringMatching(/3 reviews in a row.*not say why/)]);
  await amend(GUARDED);
  expect(await proofs()).toEqual(["C1 fresh", "C2 none"]);
});

test("without git, the owner's word does not cover a step that is done again", async () => {
  const plan = (goal) => ({
    ...{ goal: "Write it", acceptance_criteria: ["I would send it"] },
    plan_steps: [{ id: "P1", goal, expected_output: "a letter", covers: ["C1"] }],
  });
  const { box, amend } = await withFile(plan("In English"), new Sandbox({}, { git: false }));
  const work = async () => {
    const { todo } = await box.ok("todo", "claim", "--agent", "ann");
    await box.ok("todo", "complete", todo.id, "--agent", "ann", "--evidence", "Written");
    await box.ok("quota", "spend-slot", "--agent", "ann");
    return (await box.ok("inbox")).cards;
  };
  await box.ok("inbox", "answer", (await work())[0].id, "approve");
  await amend(plan("In French"));
  expect((await work()).map(({ cause }) => cause)).toEqual(["sign_off"]);
});

test("a claim that was cut off from its verdict does not finish a step that reads differently", async () => {
  const [checking, go] = ["../checking", "../go"];
  const box = new Sandbox();
  const check = `grep -qx 42 answer.txt && { [ -f ${join(box.project, go)} ] || { touch ${join(box.project, checking)}; sleep 30; }; }`;
  const { amend } = await withFile(withSteps({ check }), box);
  const agent = box.agent(`echo 42 > answer.txt`);
  const running = box.start(["run", ...agent.flags]);
  await eventually("the turn", () => existsSync(join(box.project, checking)));
  running.child.kill("SIGTERM");
  await running.ended;
  box.write(go, "");
  await amend(withSteps({ check, goal: "Mend it in French" }));
  await box.exits(3, "run", "--turns", "1", ...agent.flags);
  expect(agent.calls().map(({ brief }) => brief.todo.title)).toEqual(["Mend it", "Mend it in French"]);
});
