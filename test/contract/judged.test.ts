import { expect, test } from "vitest";
import { kindsOf, Sandbox, say, WRONG_ANSWER } from "../support/sandbox.ts";
import { answering, PLAN, WORKS, withFile, withSteps } from "./candidates.ts";

const PASS = { pass: true, reason: "It says why." };
const OWNERS = {
  ...PLAN,
  acceptance_criteria: [PLAN.acceptance_criteria[0], { id: "C2", text: "notes.md is ready to send" }],
};
const reviewedBy = ({ flags }) => ["--reviewer-command", flags[1]];

test("a reviewer's refusal reaches a plan, and only its word on the newest tree finishes the goal", async () => {
  const { box, proofs } = await withFile();
  const plan = say({ outcome: "done", todos: [{ title: "Say more" }] });
  const agent = box.agent(
    `if [ $PAWL_ROLE = plan ]; then ${plan}; else ${WORKS}; ${say({ outcome: "done", summary: "Trust me" })}; fi`,
  );
  const reviewer = answering(box, { pass: false, reason: "It gives no reason for 42." }, PASS);
  const first = await box.exits(3, "run", "--turns", "3", ...agent.flags, ...reviewedBy(reviewer));
  expect([kindsOf(first).at(-1), await proofs()]).toEqual(["replan_required", ["C1 fresh", "C2 failing"]]);
  await box.exits(3, "run", "--turns", "2");
  expect(agent.calls()[2].prompt).toContain("It gives no reason for 42.");

  expect((await box.ok("run")).goals[0].status).toBe("done");
  const { prompt, brief } = reviewer.calls()[1];
  expect([brief.role, brief.criterion.id, prompt.includes("Trust me")]).toEqual(["verify", "C2", false]);
  expect(prompt).toMatch(/notes\.md says why it is 42[\s\S]*> Because of turn 4/);
  const { evidence } = await box.ok("goal", "show");
  expect(evidence[1]).toMatchObject({
    purpose: "review",
    passed: true,
    output: PASS.reason,
    tree: box.git("rev-parse", "pawl/g^{tree}"),
  });

  await box.ok("todo", "add", "One more thing");
  await box.exits(3, "run", "--turns", "1");
  expect(await proofs()).toEqual(["C1 fresh", "C2 stale"]);
});

test("no review is paid for while a check fails", async () => {
  const { box } = await withFile(withSteps({ check: null }));
  const agent = box.agent(`if [ $PAWL_ROLE = work ]; then touch $N; else ${say({ outcome: "done" })}; fi`);
  await box.exits(3, "run", ...agent.flags);
  expect(agent.calls().map(({ brief }) => brief.role)).toEqual(["work", "work", "plan"]);
});

test("a reviewer's edits are thrown away, and its silence or nonsense is never a pass", async () => {
  const { box, proofs } = await withFile();
  const reviewer = box.agent(
    `echo forged > notes.md; case $N in 1) ;; 2) ${say({ pass: "yes", reason: "x" })} ;; *) ${say({ pass: true })} ;; esac`,
  );
  const run = await box.exits(3, "run", ...box.agent(WORKS).flags, ...reviewedBy(reviewer));
  expect([kindsOf(run).slice(2), run.cards[0].cause]).toEqual([Array(3).fill("validation_failed"), "stalled"]);
  expect([await proofs(), box.onBranch("g", "notes.md")]).toEqual([["C1 fresh", "C2 none"], "Because of turn 2"]);
});

test("a reviewed goal whose checks were green before needs no sign-off, and its receipt says whose word that is", async () => {
  const { box } = await withFile(PLAN, new Sandbox({ ...WRONG_ANSWER, "answer.txt": "42\n" }));
  await box.ok("run", ...box.agent(`${WORKS}; touch $N`).flags);
  expect((await box.text("goal", "show")).stdout).toMatch(
    /C1 .* passes, as it did before[\s\S]*C2 .* accepted by a reviewer/,
  );
  expect((await box.ok("digest")).done.rows[0].by).toBe("review");
  const { stdout } = await box.text("goal", "receipt");
  expect(stdout).toContain("C2 was accepted by a reviewing model, and has no check");
  expect((await box.ok("verify", box.write("../receipt.md", stdout), "--yes")).verdict).toBe("verified");
});

test("the owner's card shows the deliverable, and their word is tied to its tree", async () => {
  const { box, proofs } = await withFile(OWNERS);
  const agent = box.agent(WORKS);
  const [card] = (await box.exits(3, "run", ...agent.flags)).cards;
  expect(card.must_know).toMatch(/C2: notes\.md is ready to send[\s\S]*==> notes\.md <==\nBecause of turn 2/);
  expect(card.must_know).not.toContain("+Because of turn 2");
  await box.ok("inbox", "answer", card.id, "Say it again");
  const [next] = (await box.exits(3, "run")).cards;
  expect([next.id === card.id, next.must_know]).toEqual([false, expect.stringContaining("Because of turn 3")]);

  expect((await box.ok("inbox", "answer", next.id, "approve")).goal.status).toBe("done");
  expect((await box.text("goal", "show")).stdout).toMatch(/C2 .* accepted by you/);
  await box.ok("inbox", "undo", next.id);
  expect(await proofs()).toEqual(["C1 fresh", "C2 none"]);
});

async function byHand(box) {
  for (const [file, text] of [
    ["answer.txt", "42\n"],
    ["notes.md", "By hand\n"],
  ]) {
    const { todo } = await box.ok("todo", "claim", "--agent", "a");
    box.write(file, text);
    await box.ok("todo", "complete", todo.id, "--agent", "a", "--evidence", "Done");
  }
}

test("by hand, the owner is shown the deliverable, and a review waits for a runner", async () => {
  const owners = await withFile(OWNERS);
  await byHand(owners.box);
  expect((await owners.box.ok("inbox")).cards[0].must_know).toContain("By hand");

  const { box } = await withFile();
  await byHand(box);
  expect(await box.exits(3, "quota", "should-run", "--agent", "a")).toMatchObject({ route: "user_action_required" });
  expect(kindsOf(await box.ok("run", ...answering(box, PASS).flags))).toEqual(["validated_completion"]);
});

test("a goal that only the owner judges needs no git", async () => {
  const spec = { ...withSteps({ check: null, covers: [] }), acceptance_criteria: OWNERS.acceptance_criteria.slice(1) };
  const { box } = await withFile(spec, new Sandbox({}, { git: false }));
  await byHand(box);
  expect((await box.ok("inbox", "answer", (await box.ok("inbox")).cards[0].id, "approve")).goal.status).toBe("done");
});
