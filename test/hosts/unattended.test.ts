import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { PATIENCE } from "../../src/kernel/limits.ts";
import { CHECK, eventually, kindsOf, MEND } from "../support/sandbox.ts";
import { binaryOf, CLIS, DONE, FIX, http, realHost, testWith } from "./real-host.ts";
import { TOKENS } from "./scripted-model.ts";

const LIMIT = http(429, "rate_limit_error", "Later.", { "retry-after": "3600" });
const PER_REQUEST = { input_tokens: TOKENS.input + TOKENS.cached };

async function twoGoals(cli) {
  const host = await realHost(cli);
  for (const id of ["a", "b"]) await host.box.ok("goal", "add", `Mend ${id}`, "--id", id, "--check", CHECK);
  return { ...host, run: (code, ...flags) => host.box.exits(code, "run", "--host", cli, ...flags) };
}

describe.each(CLIS)("%s", (cli) => {
  const test = testWith(cli);

  test("a bad key is one gate for two goals in parallel, and its answer releases both", async () => {
    const { box, model, run } = await twoGoals(cli);
    model.plays(http(401, "authentication_error", "Bad key."));
    expect((await run(3, "--parallel", "2")).stop).toBe("operator_gate");
    const { cards } = await box.ok("inbox");
    expect(cards).toMatchObject([{ must_know: expect.stringContaining("key was refused") }]);
    expect((await run(3, "--parallel", "2")).turns).toEqual([]);

    await box.ok("inbox", "answer", cards[0].id, "retry");
    model.plays(FIX, DONE, FIX, DONE);
    expect(kindsOf(await run(0))).toEqual(["validated_completion", "validated_completion"]);
  });

  test("a limit rests the host for all goals and later runs, until its reset time", async () => {
    const { box, model, run } = await twoGoals(cli);
    model.plays(LIMIT);
    expect(kindsOf(await run(3))).toEqual(["wait"]);
    box.skipMinutes(55);
    expect((await run(3)).turns).toEqual([]);
    expect(model.requests).toHaveLength(1);

    box.skipMinutes(25);
    model.plays(FIX, DONE);
    expect(kindsOf(await run(3, "--turns", "1"))).toEqual(["validated_completion"]);
  });

  test("the tokens of a turn count though its runner is killed", async () => {
    const { box, model, command } = await realHost(cli, { files: { "hang.sh": "exec sleep 100\n" } });
    model.plays({ run: "sh hang.sh" });
    const { child, output, ended } = box.start([...command, "--allow", "sh hang.sh"]);
    await eventually("the command", () => /│ (Run|Bash) .*hang/.test(output.stdout + output.stderr));
    child.kill("SIGKILL");
    await ended;
    model.plays(FIX, DONE);
    await box.ok("run");
    expect((await box.ok("history")).turns.at(-1).usage).toMatchObject({ ...PER_REQUEST, cost_usd: null });
  });
});

testWith("codex")("Codex takes over from Claude Code at its limit, by flag or by setting", async () => {
  const [{ box, model, run }, second] = [await realHost("claude"), await realHost("codex")];
  symlinkSync(binaryOf("codex"), join(box.root, "bin/codex"));
  box.write("../home/.codex/config.toml", second.box.read("../home/.codex/config.toml"));
  box.env.SCRIPTED_PASS = second.box.env.SCRIPTED_PASS;
  model.plays(LIMIT);
  second.model.plays(FIX, DONE, FIX, DONE);
  expect((await run(0, "--fallback-host", "codex")).turns).toMatchObject([
    { agent: "claude", result_kind: "wait" },
    { agent: "codex", result_kind: "validated_completion" },
  ]);

  await box.ok("config", "set", "fallback_host", "codex");
  const { turns } = await box.ok("run", "Mend it again", "--check", CHECK, "--host", "claude");
  expect(turns).toMatchObject([{ agent: "codex", result_kind: "validated_completion" }]);
  expect(model.requests).toHaveLength(1);
});

testWith("claude")("a command takes over in an outage, which opens no gate", async () => {
  const { box, model, run } = await realHost("claude");
  box.env.CLAUDE_CODE_MAX_RETRIES = "0";
  model.plays(http(500, "api_error", "Internal server error."));
  expect((await run(0, "--fallback-command", MEND)).turns).toMatchObject([
    { agent: "claude", result_kind: "host_failure" },
    { agent: "shell", result_kind: "validated_completion" },
  ]);
  expect((await box.ok("inbox")).cards).toEqual([]);
});

testWith("codex")("an outage that outlasts a todo's attempts does not park it", async () => {
  const { box, model, run } = await realHost("codex", { provider: "request_max_retries = 0, stream_max_retries = 0," });
  model.plays(...Array(PATIENCE.failuresPerTodo).fill(http(500, "api_error", "Internal server error.")), FIX, DONE);
  expect(kindsOf(await run(3, "--turns", "1"))).toEqual(["host_failure"]);
  for (let outages = 1; outages < PATIENCE.failuresPerTodo; outages++) {
    box.skipMinutes(5);
    expect(kindsOf(await box.exits(3, "run", "--turns", "1"))).toEqual(["host_failure"]);
  }
  box.skipMinutes(5);
  expect(kindsOf(await box.ok("run"))).toEqual(["validated_completion"]);
});

testWith("codex")("a token cap stops Codex before its next turn", async () => {
  const { model, run } = await realHost("codex");
  model.plays({ run: "echo 43 > answer.txt" }, DONE);
  const { stop, turns } = await run(3, "--max-tokens", "3000");
  expect([stop, turns.length, model.requests.length]).toEqual(["throttled", 1, 2]);
});
