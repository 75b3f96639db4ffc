import { expect, test } from "vitest";
import { CHECK, kindsOf, MEND, Sandbox } from "../support/sandbox.ts";

test("a fix is verified, kept on the goal's branch, and landed only on the owner's word", async () => {
  const box = new Sandbox();
  const run = await box.ok("run", "Mend the answer", "--id", "g", "--check", CHECK, ...box.agent(MEND).flags);
  expect(kindsOf(run)).toEqual(["validated_completion"]);
  expect(run.goals[0].criteria).toMatchObject([{ proof: "fresh", red_at_start: true }]);
  expect(box.onBranch("g", "answer.txt")).toBe("42");
  expect(box.read("answer.txt")).toBe("41\n");

  await box.ok("goal", "land");
  expect(box.read("answer.txt")).toBe("42\n");
  expect(box.git("log", "--format=%s")).toBe("fix: mend the answer\nstart");
});
