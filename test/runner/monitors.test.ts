import { expect, test } from "vitest";
import { eventually, kindsOf, MEND, Sandbox } from "../support/sandbox.ts";
import { DONE, isRunning, job, startJson } from "./rig.ts";

async function waitingFor(box, ...flags) {
  await box.ok("goal", "add", "After the build", "--id", "g");
  const { todo } = await box.ok("todo", "add", "Announce");
  return (await box.ok("monitor", "add", "Build", "--blocks", todo.id, ...flags)).monitor;
}

test("a runner polls in the project without model keys, and briefs the todo with what changed", async () => {
  const box = new Sandbox(undefined, { env: { ANTHROPIC_API_KEY: "dummy-key" } });
  await waitingFor(box, "--command", 'cat answer.txt; echo "key=$ANTHROPIC_API_KEY."; date +%N >&2', "--every", "1s");
  const agent = box.agent("echo > NEWS");
  const run = startJson(box, "run", ...agent.flags);
  await eventually("two polls", async () => (await box.ok("monitor", "list")).monitors[0].polls > 1);
  expect(agent.calls()).toEqual([]);
  box.write("answer.txt", "built\n");
  expect(kindsOf(await run.answer())).toEqual([DONE]);
  expect(agent.calls()[0].prompt).toMatch(/> built\n(.*\n)?> key=\./);
});

test("a poll that hangs is ended and backed off, and removing the monitor frees its todo", async () => {
  const box = new Sandbox();
  const { id } = await waitingFor(box, "--command", "echo $$ > ../pid; sleep 300", "--every", "10m", "--timeout", "1s");
  expect((await box.ok("monitor", "poll")).monitors).toMatchObject([{ status: "watching", errors: 1 }]);
  expect(isRunning(box.read("../pid"))).toBe(false);
  box.skipMinutes(11);
  expect((await box.ok("monitor", "poll")).monitors).toEqual([]);
  await box.exits(1, "monitor", "remove", id, "--agent", "ann");
  await box.ok("monitor", "remove", id);
  await box.ok("quota", "should-run");
});

test("a failing probe costs no turn, and the next run tries it at once", async () => {
  const box = new Sandbox();
  const stopped = await job(box, 3, MEND, "--probe", `cat ${box.root}/up`);
  expect(stopped).toMatchObject({ stop: "blocked_health", turns: [] });
  expect(stopped.goals[0].fault.output).toContain("No such file");
  box.write("../up", "");
  expect(kindsOf(await box.ok("run"))).toEqual([DONE]);
});

test("with self-repair a failing probe gets one turn, after which the work goes on", async () => {
  const box = new Sandbox();
  const script = `if [ $PAWL_ROLE = repair ]; then touch $ROOT/up; else ${MEND}; fi`;
  const { turns } = await job(box, 0, script, "--probe", `test -f ${box.root}/up`, "--self-repair", "on");
  expect(turns.map(({ role }) => role)).toEqual(["repair", "work"]);
});

test("an agent's monitor runs nothing until the owner approves it", async () => {
  const box = new Sandbox();
  await waitingFor(box, "--command", "touch ../ran", "--every", "1m", "--agent", "ann");
  await box.ok("monitor", "poll");
  expect(box.read("../ran")).toBe(undefined);
  await box.ok("inbox", "answer", (await box.ok("inbox")).cards[0].id, "approve");
  await box.ok("monitor", "poll");
  expect(box.read("../ran")).toBe("");
});
