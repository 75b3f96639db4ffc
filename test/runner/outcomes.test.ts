import { expect, test } from "vitest";
import { CHECK, kindsOf, MEND, Sandbox, say } from "../support/sandbox.ts";
import { DONE, JOB, job, PROGRESS, REFUSED } from "./rig.ts";

const plan = (script, work) => `if [ "$PAWL_ROLE" = plan ]; then ${script}; else ${work}; fi`;
const PARTS = say({ outcome: "done", todos: [{ title: "Mend it" }] });

test("a false done is refused, and the next attempt gets its edits and the check's output", async () => {
  const box = new Sandbox();
  const agent = box.agent("echo $(($(cat answer.txt) * $N - 1 - ($N - 1) * 37)) > answer.txt");
  expect(kindsOf(await box.ok(...JOB, ...agent.flags))).toEqual([REFUSED, DONE]);
  expect(agent.calls()[1].brief.attempt).toBe(2);
  expect(agent.calls()[1].prompt).toContain("the answer is 40");
  expect(box.git("rev-list", "--count", "main..pawl/g")).toBe("1");
});

test.each([
  ["retry", ["work"]],
  ["It should say forty-two", ["work"]],
  ["replan", ["plan", "work", "work"]],
  ["drop", ["plan", "work"]],
])("three failures park a todo, and the answer %j moves the goal on", async (answer, roles) => {
  const box = new Sandbox();
  const stuck = await job(box, 3, "true");
  expect([stuck.stop, ...kindsOf(stuck)]).toEqual(["operator_gate", REFUSED, REFUSED, REFUSED]);
  expect(box.git("rev-parse", "pawl/g")).toBe(box.git("rev-parse", "main"));
  await box.ok("inbox", "answer", stuck.cards[0].id, answer);
  const agent = box.agent(plan(`touch stray; ${PARTS}`, MEND));
  const { turns } = await box.ok("run", ...agent.flags);
  expect(turns.map(({ role }) => role)).toEqual(roles);
  expect(box.onBranch("g", "stray")).toBeUndefined();
  if (answer.includes(" ")) expect(agent.calls()[0].prompt).toContain(answer);
});

test("progress lands as a commit of its own, and hands over to the next turn", async () => {
  const box = new Sandbox();
  const half = say({ outcome: "progress", handoff: "Only the answer is left", notes: ["Mind the newline"] });
  const agent = box.agent(`if [ $N = 1 ]; then touch half; ${half}; else ${MEND}; fi`);
  expect(kindsOf(await box.ok(...JOB, ...agent.flags))).toEqual([PROGRESS, DONE]);
  expect(agent.calls()[1].prompt).toMatch(/Only the answer is left[\s\S]*Mind the newline/);
  expect(box.git("rev-list", "--count", "main..pawl/g")).toBe("2");
});

test("a question holds its todo, and the answer reaches the next brief", async () => {
  const box = new Sandbox();
  const asked = await job(box, 3, say({ outcome: "ask", questions: [{ title: "Which?", options: ["小", "大"] }] }));
  expect(kindsOf(asked)).toEqual(["user_action_required"]);
  await box.ok("inbox", "answer", asked.cards[0].id, "大");
  const agent = box.agent(MEND);
  await box.ok("run", ...agent.flags);
  expect(agent.calls()[0].prompt).toContain("The owner answered: 大");
  expect(agent.calls()[0].brief.answers).toEqual([{ question: "Which?", answer: "大" }]);
});

test("a long wait stops the run, and the todo goes on when it is over", async () => {
  const box = new Sandbox();
  const waited = await job(box, 3, say({ outcome: "wait" }));
  expect([waited.stop, ...kindsOf(waited)]).toEqual(["waiting", "wait"]);
  box.skipMinutes(16);
  expect(kindsOf(await job(box, 0, MEND))).toEqual([DONE]);
});

test.each([
  ["a crash", "exit 1", "host_failure"],
  ["a malformed result", 'echo "{" > "$PAWL_RESULT"', REFUSED],
  ["progress with no change", say({ outcome: "progress" }), REFUSED],
  ["a wait that is already over", say({ outcome: "wait", retry_at: "2001-01-01T00:00:00Z" }), "wait"],
])("the run goes on after %s", async (_what, first, kind) => {
  const run = await job(new Sandbox(), 0, `if [ $N = 1 ]; then ${first}; else ${MEND}; fi`);
  expect(kindsOf(run)).toEqual([kind, DONE]);
});

test.each([
  ["cannot start", "exit 127", ["host_failure"]],
  ["reports something broken", say({ outcome: "repair" }), ["repair_required"]],
  ["only ever asks for a plan", say({ outcome: "replan" }), ["replan_required", REFUSED]],
  [
    "plans and replans without end",
    plan(PARTS, say({ outcome: "replan" })),
    ["replan_required", DONE, "replan_required", DONE, "replan_required"],
  ],
])("a host that %s ends at one gate", async (_what, script, kinds) => {
  const run = await job(new Sandbox(), 3, script);
  expect([run.stop, run.cards.length, kindsOf(run)]).toEqual(["operator_gate", 1, kinds]);
});

test("endless progress is split after ten turns, and stopped by the goal's limit", async () => {
  const script = plan(PARTS, `touch $N; ${say({ outcome: "progress" })}`);
  const { stop, turns } = await job(new Sandbox(), 3, script, "--max-turns", "11");
  expect([stop, ...turns.map(({ role }) => role)]).toEqual(["throttled", ...Array(10).fill("work"), "plan"]);
});

test("self-repair gives a broken setup one turn, and then a gate", async () => {
  const flags = ["--setup", "test -e ready", "--self-repair", "on"];
  const mended = await job(
    new Sandbox(),
    3,
    `if [ $PAWL_ROLE = repair ]; then touch ready; else ${MEND}; fi`,
    ...flags,
  );
  expect(mended.turns.map(({ role }) => role)).toEqual(["repair", "work"]);
  // The check could not be tried on the start, so it was never seen red and the owner must sign off.
  expect(mended.goals[0].criteria).toMatchObject([{ proof: "fresh", red_at_start: false }]);
  const stuck = await job(new Sandbox(), 3, "touch other", ...flags);
  expect([kindsOf(stuck), stuck.cards.length]).toEqual([[REFUSED], 1]);
});

test("a brief stays within 8 KB, keeps the end of the output, and names the file with the rest", async () => {
  const box = new Sandbox();
  box.write("check.sh", "seq 20000; echo the last line; false");
  box.commit("a loud check");
  const agent = box.agent(say({ outcome: "done", handoff: "交".repeat(9000), notes: ["记".repeat(9000)] }));
  const terms = ["--check", CHECK, "--guard", "Keep the API", "--turns", "2"];
  expect((await box.exits(3, "run", "目标".repeat(1900), ...terms, ...agent.flags)).stop).toBe("turn_limit");
  const { prompt } = agent.calls()[1];
  expect(Buffer.byteLength(prompt)).toBeLessThanOrEqual(8192);
  for (const part of [CHECK, "Keep the API", "the last line", "$PAWL_RESULT"]) expect(prompt).toContain(part);
  expect(box.read(/whole brief is in (.+)/.exec(prompt)?.[1])).toContain("交".repeat(9000));
});
