import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { claimNew, open } from "../library/open.ts";
import { CHECK, MEND, Sandbox } from "../support/sandbox.ts";

const RUNS = ".pawl/goals/g/runs";

function reports(box) {
  return readdirSync(join(box.project, RUNS))
    .sort()
    .map((name) => box.read(`${RUNS}/${name}`));
}

async function afterTwoTurns() {
  const box = new Sandbox();
  const pawl = await open(box);
  await pawl.run({ objective: "Mend", id: "g", check: [CHECK], host_command: `test -f tried && ${MEND}; touch tried` });
  return { box, pawl };
}

test("STATE.md has the proof and the next command, and each turn has two reports with its evidence", async () => {
  const { box } = await afterTwoTurns();
  expect(box.read(".pawl/goals/g/STATE.md")).toMatch(
    /^# Mend\n[\s\S]*Next: pawl goal land g[\s\S]*C1 \(fresh\)[\s\S]*- \[x\] Mend/,
  );
  const [failedJson, failed, , accepted] = reports(box);
  expect(JSON.parse(failedJson ?? "")).toMatchObject({
    result_kind: "validation_failed",
    evidence: Array(2).fill({ command: CHECK, exit_code: 1 }),
  });
  expect(failed).toContain("the answer is 41");
  expect(accepted).toContain("Result: validated_completion");
  expect(box.git("status", "--short")).toBe("");
});

test("refresh-state makes the same files again after .pawl/ is deleted", async () => {
  const { box, pawl } = await afterTwoTurns();
  const views = () => [box.read(".pawl/goals/g/STATE.md"), reports(box)];
  const before = views();
  rmSync(join(box.project, ".pawl"), { recursive: true });
  await pawl.refreshState();
  expect(views()).toEqual(before);
  expect(box.git("status", "--short")).toBe("");
});

test("deleted reports come back even when newer turns have written theirs", async () => {
  const { box, pawl } = await afterTwoTurns();
  rmSync(join(box.project, ".pawl"), { recursive: true });
  for (const title of ["Sweep", "Mop"]) await pawl.todoRelease(await claimNew(pawl, { title }));
  await pawl.refreshState();
  expect(reports(box)).toHaveLength(8);
});

test("an agent's text makes no heading, link or tag in STATE.md", async () => {
  const box = new Sandbox();
  const pawl = await open(box);
  await pawl.goalAdd({ objective: "Tidy", id: "g" });
  await pawl.todoAdd({ title: "a\n## Criteria ![b](c) <img>", agent: "me" });
  await pawl.refreshState({ next_action: "```\nrest", agent: "me" });
  const state = box.read(".pawl/goals/g/STATE.md");
  expect(state).toContain("- [ ] a ## Criteria ![b\\](c) \\<img>");
  expect(state).toContain("````\n```\nrest\n````");
});
