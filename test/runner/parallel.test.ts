import { expect, test } from "vitest";
import { eventually, kindsOf, Sandbox, say } from "../support/sandbox.ts";
import { DONE, REFUSED, startJson } from "./rig.ts";

/** Shell that sets $T to the todo's title. */
const TITLE = `T=$(sed -n 's/^ *"title": "\\(.*\\)",$/\\1/p' "$PAWL_BRIEF")`;

/** Shell that goes on only once this many different todos have been started. */
const together = (n) =>
  `${TITLE}; mkdir -p $ROOT/in; touch $ROOT/in/$T; while [ -d $ROOT ] && [ $(ls $ROOT/in | wc -l) -lt ${n} ]; do sleep 0.05; done`;

async function withTodos(box, titles, ...goalFlags) {
  await box.ok("goal", "add", "Many", "--id", "g", ...goalFlags);
  for (const title of titles) await box.ok("todo", "add", title, "--check", `test -f ${title}`);
  return box;
}

test("turns run at once in worktrees of their own, land one commit each, and are told apart in the output", async () => {
  const box = await withTodos(new Sandbox(), "abc");
  const { code, stdout } = await box.text("run", "--parallel", "3", ...box.agent(`${together(3)}; pwd > $T`).flags);
  expect([code, box.git("rev-list", "--count", "main..pawl/g")]).toEqual([0, "3"]);
  expect(new Set([..."abc"].map((name) => box.onBranch("g", name))).size).toBe(3);
  expect(stdout).toMatch(/\[g #3\] +✓ validated_completion/);
  expect(stdout).not.toContain("did not move");
});

test("two turns that pass alone and fail together do not both land", async () => {
  const box = await withTodos(new Sandbox(), "ab", "--check", "! test -f a -a -f b");
  const run = await box.exits(
    3,
    "run",
    "--parallel",
    "2",
    "--turns",
    "2",
    ...box.agent(`${together(2)}; echo > $T`).flags,
  );
  expect(kindsOf(run)).toEqual([DONE, REFUSED]);
  expect([..."ab"].filter((name) => box.onBranch("g", name) !== undefined)).toHaveLength(1);
});

test("a cost cap and --turns hold across parallel turns", async () => {
  const box = await withTodos(new Sandbox(), "abcdef", "--max-cost", "5");
  const agent = box.agent(`${TITLE}; echo > $T; ${say({ outcome: "done", usage: { cost_usd: 2 } })}`);
  expect(await box.exits(3, "run", "--parallel", "4", ...agent.flags)).toMatchObject({ stop: "throttled", total: 3 });
  await box.ok("quota", "set", "--max-cost", "none");
  expect(await box.exits(3, "run", "--parallel", "4", "--turns", "2")).toMatchObject({ stop: "turn_limit", total: 2 });
});

test("a watching runner finishes the turn of another that is killed beside it", async () => {
  const box = await withTodos(new Sandbox(), "a");
  const agent = box.agent("echo > a; [ $N -gt 1 ] || sleep 300");
  const first = startJson(box, "run", ...agent.flags);
  await eventually("the first turn", () => agent.calls().length === 1);
  const second = box.start(["run", "--watch"]);
  await eventually("the second runner to wait", () => second.output.stdout.includes("leased"));
  first.child.kill("SIGKILL");
  await eventually("the work to land", () => box.onBranch("g", "a") !== undefined);
  expect(kindsOf(await box.ok("history"))).toEqual([DONE, "host_failure"]);
});
