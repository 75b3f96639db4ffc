import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { eventually, kindsOf, MEND, Sandbox, say } from "../support/sandbox.ts";
import { DONE, JOB } from "./rig.ts";

const GIT = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();

/** Has git kill the runner that calls it, at the first call after the host's end whose arguments match. */
function killAt(box, pattern, when) {
  const { root } = box;
  const kill = `rm ${root}/armed; kill -9 $PPID`;
  const act = when === "before" ? `${kill}; exit 1` : `${GIT} "$@"; ${kill}; exit`;
  box.program("git", `if [ -e ${root}/armed ]; then case "$*" in ${pattern}) ${act};; esac; fi\nexec ${GIT} "$@"`);
}

test.each([
  ["before the snapshot", "*write-tree*", "before"],
  ["before the candidate is kept", "*commit-tree*", "after"],
  ["after the candidate is kept", "*diff-tree*", "before"],
  ["while the checkout for the checks is filled", "*read-tree*", "after"],
  ["between the store and the branch", "*update-ref*refs/heads/pawl/*", "before"],
  ["after the branch has moved", "*update-ref*refs/heads/pawl/*", "after"],
])("after kill -9 %s, the work lands once, is charged once, and is not done again", async (_phase, pattern, when) => {
  const box = new Sandbox();
  killAt(box, pattern, when);
  const agent = box.agent(`${MEND}; touch $ROOT/armed; ${say({ outcome: "done", usage: { cost_usd: 2 } })}`);
  expect((await box.text(...JOB, ...agent.flags)).code).toBe(null);
  await box.ok("run");
  expect([kindsOf(await box.ok("history")), agent.calls().length]).toEqual([[DONE], 1]);
  expect([box.onBranch("g", "answer.txt"), box.git("rev-list", "--count", "main..pawl/g")]).toEqual(["42", "1"]);
  expect((await box.ok("quota", "status")).quota).toMatchObject({ turns: 1, spent_slots: 1, cost_usd: 2 });
});

test("after kill -9 with several hosts running, each turn's edits and reported cost are kept", async () => {
  const box = new Sandbox();
  await box.ok("goal", "add", "Two", "--id", "g");
  for (const title of "ab") await box.ok("todo", "add", title);
  const first = `echo > $PAWL_TURN; ${say({ outcome: "done", usage: { cost_usd: 1 } })}; touch $ROOT/$PAWL_TURN.up; sleep 300`;
  const run = box.start(["run", "--parallel", "2", ...box.agent(first).flags]);
  await eventually("both hosts", () => readdirSync(box.root).filter((name) => name.endsWith(".up")).length === 2);
  run.child.kill("SIGKILL");
  await run.ended;
  const next = await box.ok("run", ...box.agent("true").flags);
  expect([kindsOf(next), next.usage.cost_usd]).toEqual([["host_failure", "host_failure", DONE, DONE], 2]);
  expect((await box.ok("goal", "diff")).files).toHaveLength(2);
});

test("a runner for all projects moves the branch of a goal that was done just before a crash", async () => {
  const box = new Sandbox();
  await box.ok(...JOB, ...box.agent(MEND).flags);
  box.git("branch", "-f", "pawl/g", "main");
  await box.ok("run", "--all-projects");
  expect(box.onBranch("g", "answer.txt")).toBe("42");
});
