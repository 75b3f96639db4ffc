import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { serving } from "../dashboard/rig.ts";
import { kindsOf } from "../support/sandbox.ts";
import { binaryOf, CLIS, DONE, FIX, realHost, testWith } from "./real-host.ts";
import { TOKENS } from "./scripted-model.ts";

const [claude, codex] = CLIS.map(testWith);
const tokensOf = (replies) => ({
  input_tokens: replies * (TOKENS.input + TOKENS.cached),
  output_tokens: replies * TOKENS.output,
});

/** What the dashboard makes of a host's log. */
const activitiesOf = async (box, { id }) => (await (await serving(box)).get(`turns/${id}/files/output`)).activities;

claude("Claude Code's edit lands, with its exact tokens and cost", async () => {
  const { box, model, run } = await realHost("claude");
  const edit = { file_path: "answer.txt", old_string: "41", new_string: "42" };
  model.plays({ tool: "Read", input: { file_path: "answer.txt" } }, { tool: "Edit", input: edit }, DONE);
  const { turns } = await run(0, "--model", "claude-sonnet-4-5");
  // Dollars per million tokens: 3 for input, 0.3 for cached input, 15 for output.
  const cost = (3 * (3 * TOKENS.input + 0.3 * TOKENS.cached + 15 * TOKENS.output)) / 1e6;
  expect(turns).toMatchObject([{ result_kind: "validated_completion", summary: "Mended it.", usage: tokensOf(3) }]);
  expect(turns[0].usage.cost_usd).toBeCloseTo(cost, 6);
  expect(box.onBranch("g", "answer.txt")).toBe("42");
  expect((await activitiesOf(box, turns[0])).join("\n")).toMatch(/^Read \S*answer.txt\nEdit \S*answer.txt$/);
});

codex("Codex's patch lands, with its exact tokens and an unknown cost", async () => {
  const { box, model, run } = await realHost("codex");
  const input = "*** Begin Patch\n*** Update File: answer.txt\n@@\n-41\n+42\n*** End Patch\n";
  model.plays({ tool: "apply_patch", input }, DONE);
  const { turns } = await run(0);
  expect(turns).toMatchObject([{ result_kind: "validated_completion", usage: { ...tokensOf(2), cost_usd: null } }]);
  expect(box.git("diff", "--name-only", "main", "pawl/g")).toBe("answer.txt");
  expect(readdirSync(box.env.TMPDIR).filter((name) => name.startsWith("pawl-"))).toEqual([]);
  expect(await activitiesOf(box, turns[0])).toEqual([expect.stringMatching(/^Edit \S*answer.txt$/)]);
});

claude("a cost cap stops Claude Code within a turn, and keeps its edits", async () => {
  const { model, run } = await realHost("claude");
  model.plays(FIX, { run: "ls" });
  const { turns } = await run(3, "--max-cost", "0.01");
  expect(turns).toMatchObject([{ reason: expect.stringContaining("cost cap"), commit: expect.any(String) }]);
  expect(turns[0].usage).toMatchObject(tokensOf(model.requests.length));
});

codex("a cost cap on Codex is refused before any request", async () => {
  const { model, run } = await realHost("codex");
  expect((await run(2, "--max-cost", "1")).error.code).toBe("no_cost_reported");
  expect(model.requests).toEqual([]);
});

codex("the schema that Codex sends keeps to the rules of strict mode", async () => {
  const { model, run } = await realHost("codex");
  const nulls = { summary: null, handoff: null, todos: null, questions: null, notes: null, retry_at: null };
  model.plays(FIX, { answer: { outcome: "done", ...nulls } });
  await run(0);
  const { strict, schema } = model.requests[0].text.format;
  const inspect = ({ type, description, enum: values, anyOf = [], items, properties, ...rest }) => {
    expect(rest).toEqual(type === "object" ? { required: Object.keys(properties), additionalProperties: false } : {});
    for (const inner of [...anyOf, ...(items ? [items] : []), ...Object.values(properties ?? {})]) inspect(inner);
  };
  expect([strict, schema.type]).toEqual([true, "object"]);
  expect(schema.required).toEqual(["outcome", ...Object.keys(nulls)]);
  inspect(schema);
});

claude("Claude Code's answer that never fits the schema is a failed turn", async () => {
  const { model, run } = await realHost("claude");
  model.plays(FIX, { answer: { outcome: "finished" } });
  expect(kindsOf(await run(3, "--turns", "1"))).toEqual(["validation_failed"]);
});

describe.each(CLIS)("%s", (cli) => {
  const test = testWith(cli);

  test("a false done is caught, and the next turn is told why", async () => {
    const { model, run } = await realHost(cli);
    model.plays({ run: "echo 43 > answer.txt" }, DONE, FIX, DONE);
    expect(kindsOf(await run(0))).toEqual(["validation_failed", "validated_completion"]);
    expect(JSON.stringify(model.requests[2])).toContain("the answer is 43");
  });

  test.for(["All done!", ""])("the answer %j is a failed turn, and nothing lands", async (prose) => {
    const { box, model, run } = await realHost(cli);
    model.plays(FIX, { prose });
    const { turns } = await run(3, "--turns", "1");
    expect(turns).toMatchObject([{ result_kind: "validation_failed", reason: expect.stringContaining("malformed") }]);
    expect(box.onBranch("g", "answer.txt")).not.toBe("42");
  });

  test("the owner's path, model and arguments reach the host, and nothing skips its permissions", async () => {
    const { box, model, run } = await realHost(cli);
    const wrapper = box.program("my agent", `printf '%s\\n' "$@" > "$HOME/argv"; exec '${binaryOf(cli)}' "$@"`);
    const flag = cli === "claude" ? "--append-system-prompt " : "-c developer_instructions=";
    await box.ok("config", "set", `hosts.${cli}.path`, wrapper);
    await box.ok("config", "set", `hosts.${cli}.model`, "house-model");
    await box.ok("config", "set", `hosts.${cli}.args`, "--", `${flag}"Mind the gap"`);
    for (const skip of [
      "--dangerously-skip-permissions",
      "--permission-mode=bypassPermissions",
      "-s danger-full-access",
    ]) {
      await box.exits(2, "config", "set", `hosts.${cli}.args`, "--", skip);
    }
    model.plays(FIX, DONE);
    await run(0);
    expect(model.requests[0].model).toBe("house-model");
    expect(JSON.stringify(model.requests[0])).toContain("Mind the gap");
    expect(box.read(join(box.env.HOME, "argv"))).not.toMatch(/danger|bypass|yolo/i);
  });
});
