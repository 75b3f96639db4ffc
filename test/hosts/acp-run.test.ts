import { expect, test } from "vitest";
import { reviewersNamed } from "../../src/operations/runner-fields.ts";
import { CHECK, eventually, kindsOf } from "../support/sandbox.ts";
import { DONE, FIX, running, scriptedAgent } from "./acp-script.ts";
import { realHost, testWith } from "./real-host.ts";
import { TOKENS } from "./scripted-model.ts";

const JOB = ["run", "Mend the answer", "--id", "g", "--check", CHECK];

testWith("opencode")("the real opencode finishes a todo, and asks though its owner allows everything", async () => {
  const { box, model, run } = await realHost("opencode");
  const stray = `${box.project}/stray.txt`;
  const bash = (command) => ({ tool: "bash", input: { command, description: "Run it" } });
  const write = (filePath) => ({ tool: "write", input: { filePath, content: "42\n" } });
  const refused = [write(stray), bash(`> ${stray}`), bash("node -v")];
  model.plays(...refused, write("answer.txt"), bash(`${CHECK} 2>&1`), { prose: 'Mended.\n{"outcome": "done"}' });
  const { turns } = await run(0, "--model", "anthropic/priced-model", "--max-cost", "1");

  expect(box.onBranch("g", "answer.txt")).toBe("42");
  expect(box.git("status", "--short")).toBe("");
  const outputs = [...Array(3).fill("rejected"), "Wrote", "the answer is 42"];
  expect(model.toolOutputs()).toEqual(outputs.map((text) => expect.stringContaining(text)));
  expect(model.toolNames()).not.toContain("webfetch");
  const usage = { input_tokens: 6 * (TOKENS.input + TOKENS.cached), output_tokens: 6 * TOKENS.output };
  expect(turns).toMatchObject([{ host: "opencode", usage: { ...usage, cost_usd: expect.closeTo(0.012, 6) } }]);
});

test("a denial that stops the agent opens one gate, and the goal remembers the agent's command", async () => {
  const { box, command, heard } = scriptedAgent([running("node gen.js"), FIX, DONE]);
  box.env.PAWL_DATABASE_URL = "";
  await box.exits(3, ...JOB, "--host", "acp", "--host-command", command);
  const { cards } = await box.ok("inbox");
  expect(cards.map((card) => JSON.stringify(card))).toEqual([expect.stringContaining("node gen.js")]);
  await box.ok("inbox", "answer", cards[0].id, "approve");
  expect(kindsOf(await box.ok("run"))).toEqual(["validated_completion"]);
  expect(heard()[0].env).not.toHaveProperty("PAWL_DATABASE_URL");
  expect((await box.exits(2, ...JOB.with(3, "h"), "--host", "acp")).error.message).toContain("acp host has no command");
});

test("after the runner is killed, the next run ends the agent and counts what it cost", async () => {
  const cost = { update: { sessionUpdate: "usage_update", used: 1, size: 9, cost: { amount: 0.5, currency: "USD" } } };
  const { box, command, heard } = scriptedAgent([cost, FIX, { daemon: true }, { hang: {} }]);
  const { child, ended } = box.start([...JOB, "--host", "acp", "--host-command", command]);
  const { daemon } = await eventually("the agent", () => heard().find(({ daemon }) => daemon));
  child.kill("SIGKILL");
  await ended;
  scriptedAgent([DONE], {}, box);
  await box.ok("run");
  expect(box.onBranch("g", "answer.txt")).toBe("42");
  expect(box.read(`/proc/${daemon}/cmdline`) ?? "").toBe("");
  expect(JSON.stringify(await box.ok("cost"))).toContain('"cost_usd":0.5');
});

test("a preset works only where it is named, and not under a cap that it could not hold", async () => {
  const { box, command } = scriptedAgent([FIX, DONE]);
  box.program("gemini", `test "$1" = --version || ${command}`);
  expect((await box.exits(1, ...JOB)).error.hint).toContain("--host gemini");
  expect((await box.exits(2, ...JOB, "--host", "gemini", "--max-cost", "1")).error.code).toBe("no_cost_reported");
  expect((await box.text("doctor")).stdout).toMatch(/gemini +\//);
  expect(kindsOf(await box.ok(...JOB, "--host", "gemini"))).toEqual(["validated_completion"]);
});

test("beside --reviewer acp, a reviewer's command is an ACP agent", () => {
  expect(reviewersNamed({ reviewer: ["codex", "acp"], reviewer_command: ["x"] })).toEqual([
    { name: "codex", command: null },
    { name: "acp", command: "x" },
  ]);
});
