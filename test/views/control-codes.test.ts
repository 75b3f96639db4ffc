import { readdirSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { line, plain, safeJson } from "../../src/views/plain.ts";
import { Sandbox, say } from "../support/sandbox.ts";

const NOISY = "seen\u001b[2J\u001b]0;title\u0007\u009b1m\r\b\u007f\u202eend";
const CONTROL = /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/u;

test("any text is made plain, and JSON loses none of it", () => {
  const text = fc.string({
    unit: fc.oneof(fc.constantFrom(...NOISY, "\n"), fc.string({ unit: "binary", maxLength: 1 })),
  });
  const property = fc.property(text, (given) => {
    expect(plain(given) + safeJson(given)).not.toMatch(CONTROL);
    expect(line(given)).not.toContain("\n");
    expect(JSON.parse(safeJson(given))).toBe(given);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("an agent's control codes reach no command's output, no view and no commit", async () => {
  const box = new Sandbox({ "check.sh": "cat out.txt; test -f ok\n" });
  const noisy = box.write("../noisy", NOISY);
  const question = { title: NOISY, detail: NOISY, options: [NOISY, "b"] };
  const result = {
    outcome: "done",
    summary: NOISY,
    handoff: NOISY,
    notes: [NOISY],
    todos: [{ title: NOISY }],
    questions: [question],
  };
  const agent = box.agent(
    `cat '${noisy}' | tee out.txt "$N$(cat '${noisy}')"; if [ $N -gt 1 ]; then touch ok; ${say(result)}; fi`,
  );
  const run = await box.text("run", "Mend", "--id", "g", "--check", "sh check.sh", "--turns", "3", ...agent.flags);
  const { turns } = await box.ok("history");
  expect(turns.map((turn) => turn.result_kind)).toEqual([
    "validated_completion",
    "validated_completion",
    "validation_failed",
  ]);
  const commands = [
    ...["status", "goal show", "goal diff", "todo list", "inbox", "inbox --json", "history", "refresh-state"],
    ...[
      "quota should-run",
      "note list",
      `todo show ${turns[0].todo}`,
      `turn show ${turns[2].id}`,
      `turn show ${turns[2].id} --json`,
    ],
  ].map((command) => command.split(" "));
  const outputs = [run];
  for (const args of [...commands, ["todo", "show", NOISY], [NOISY, "--debug"]]) outputs.push(await box.text(...args));
  const views = readdirSync(join(box.project, ".pawl"), { recursive: true, encoding: "utf8" })
    .filter((path) => /\.(md|json)$/.test(path))
    .map((path) => box.read(`.pawl/${path}`));
  const commits = box.git("log", "--format=%B", "pawl/g");
  for (const text of [run.stdout, views.join(), commits]) expect(text).toContain("seen");
  for (const text of [...outputs.map(({ stdout, stderr }) => stdout + stderr), ...views, commits])
    expect(text).not.toMatch(CONTROL);
});
