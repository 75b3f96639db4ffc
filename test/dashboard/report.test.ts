import fs from "node:fs";
import { expect, test } from "vitest";
import { PLAN, WORKS, withFile } from "../contract/candidates.ts";
import { homeOf, privateKey } from "../leaks/secrets.ts";
import { codeOf, open } from "../library/open.ts";
import { CHECK, MEND, Sandbox, say, WRONG_ANSWER } from "../support/sandbox.ts";

test("a report has the goal's own work and notes, masks the owner's patterns, and can leave the code out", async () => {
  const key = privateKey();
  const box = new Sandbox({
    ...WRONG_ANSWER,
    "old.pem": `${key}${homeOf("ann")}/keys\n`,
    "check.sh": `printf '\\033[4m%s/a.js\\n' "$PWD"; ${WRONG_ANSWER["check.sh"]}`,
  });
  const pawl = await open(box);
  await pawl.goalAdd({ objective: "Another", id: "other" });
  await pawl.noteAdd({ text: "Another goal's lesson", goal: "other" });
  const agent = box.agent(
    `${MEND}; rm old.pem; echo zebra > new.txt; ${say({ outcome: "done", notes: ["Ask CUSTOMER-4711 first"] })}`,
  );
  await box.ok("run", "Mend", "--id", "g", "--check", CHECK, ...agent.flags);
  await box.ok("config", "set", "leaks.patterns", "CUSTOMER-\\d+");

  const { file, bytes } = await box.ok("report", "g", "--out", "../sent.html");
  const html = fs.readFileSync(file, "utf8");
  expect(bytes).toBe(Buffer.byteLength(html));
  for (const kept of ["zebra", "old.pem", "Ask [masked] first", "the answer is 42", "Failed before the work"])
    expect(html).toContain(kept);
  for (const hidden of ["Another goal", "4711", homeOf("ann"), key.split("\n")[1], box.root])
    expect(html).not.toContain(hidden);
  expect(fs.readFileSync((await pawl.report({ id: "g", no_diff: true })).file, "utf8")).not.toContain("zebra");
});

test("a sign-off's look at the work is in no report", async () => {
  const { box } = await withFile({
    ...PLAN,
    acceptance_criteria: [PLAN.acceptance_criteria[0], { id: "C2", text: "notes.md has 1 line" }],
  });
  await box.exits(3, "run", ...box.agent(WORKS).flags);
  expect((await box.ok("inbox")).cards[0].must_know).toContain("Because of turn");
  const html = box.read((await box.ok("report", "--no-diff")).file);
  expect([html.includes("Only you can say"), html.includes("Because of turn")]).toEqual([true, false]);
});

test("a report of a goal with nothing yet, or no project, is written where it may be", async () => {
  const box = new Sandbox({}, { git: false });
  const pawl = await open(box, { cwd: box.root });
  await (await open(box)).goalAdd({ objective: "Not begun", id: "g" });
  const { file } = await pawl.report({ id: "g", agent: "me" });
  expect(file).toBe(`${box.project}/.pawl/goals/g/report.html`);
  expect(await codeOf(pawl.report({ id: "g", agent: "me", out: "a.html" }))).toBe("owner_only");
  expect(await codeOf(pawl.report({ id: "g", out: "no/such/folder.html" }))).toBe("cannot_write");
  expect(await codeOf(pawl.report({ id: "h" }))).toBe("unknown_goal");
  fs.rmSync(box.project, { recursive: true });
  expect(await codeOf(pawl.report({ id: "g" }))).toBe("cannot_write");
  const html = fs.readFileSync((await pawl.report({ id: "g", out: "a.html" })).file, "utf8");
  expect([html.includes("Not begun"), html.includes(box.root)]).toEqual([true, false]);
});
