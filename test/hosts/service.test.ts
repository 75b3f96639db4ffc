import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { salvageUsage } from "../../src/hosts/salvage.ts";
import { DAY, HOUR, MINUTE } from "../../src/kernel/duration.ts";
import { eventually } from "../support/sandbox.ts";
import { CLIS, DONE, FIX, http, realHost, testWith, turnOf } from "./real-host.ts";
import { TOKENS } from "./scripted-model.ts";

const SERVER_ERROR = http(500, "api_error", "Internal server error.");
const SILENCE = { silence: true };
const IMPATIENT = { API_TIMEOUT_MS: "4000" };
const INPUT = TOKENS.input + TOKENS.cached;

/** Plays each case to a host of its own, all at once, because they mostly wait. No steps is a refused connection. */
async function endsOf(cli, cases, env = {}) {
  const play = async ([name, steps]) => {
    const { box, model } = await realHost(cli);
    if (steps.length === 0) model.close();
    model.plays(...steps);
    const commands = steps.flatMap((step) => step.run ?? []);
    return [name, (await turnOf(cli, box, { commands, env: { ...box.env, ...env } })).end];
  };
  return Object.fromEntries(await Promise.all(Object.entries(cases).map(play)));
}

const outage = (words) => ({ kind: "failed", permanent: false, outage: true, reason: expect.stringMatching(words) });
const restsUntil = (earliest, latest) => ({
  kind: "rate_limited",
  retryAt: expect.toSatisfy((at) => at >= earliest && at <= latest),
});

describe.each(CLIS)("%s", (cli) => {
  const test = testWith(cli);

  test("a service that fails or never answers is an outage; a blip, long thinking and a long command are not", async () => {
    const cases = {
      failing: [SERVER_ERROR],
      overloaded: [cli === "claude" ? http(529, "overloaded_error", "Busy.") : http(503, "server_is_overloaded", "")],
      refused: [],
      silent: [SILENCE],
      silentLater: [FIX, SILENCE],
      healthy: [SERVER_ERROR, SERVER_ERROR, { run: "sleep 6" }, { ...DONE, thinkMs: 6_000 }],
    };
    expect(await endsOf(cli, cases, IMPATIENT)).toMatchObject({
      failing: outage(/status 500|high demand/),
      overloaded: outage(/status 529|at capacity/),
      refused: outage(/cannot be reached|Connection failed/),
      silent: outage(/API_TIMEOUT_MS/),
      silentLater: outage(/API_TIMEOUT_MS/),
      healthy: { kind: "result" },
    });
  });

  test("a limit ends the turn at once, with the time that the service named", async () => {
    const now = Date.now();
    const until = (ms) => http(429, "usage_limit_reached", "Later.", {}, { resets_at: Math.ceil((now + ms) / 1000) });
    const plans = cli === "codex" ? { soon: [until(10 * MINUTE)], days: [until(3 * DAY)] } : {};
    const ends = await endsOf(cli, {
      hour: [http(429, "rate_limit_error", "Later.", { "retry-after": "3600" })],
      ...plans,
    });
    // Claude Code adds up to a quarter, so that its users do not all come back at once.
    expect(ends.hour).toEqual(restsUntil(now + HOUR, Date.now() + (cli === "claude" ? 1.25 : 1) * HOUR));
    if (cli === "claude") return;
    expect(ends.soon).toEqual(restsUntil(now + 10 * MINUTE, now + 12 * MINUTE));
    expect(ends.days).toEqual(restsUntil(now + 3 * DAY, now + 3 * DAY + 2 * MINUTE));
  });

  test.for(["SIGTERM", "SIGINT"])("%s during a command is a failure that keeps its tokens", async (signal) => {
    const { box, model } = await realHost(cli, { files: { "hang.sh": "echo > started; exec sleep 100\n" } });
    model.plays({ run: "sh hang.sh" });
    const turn = turnOf(cli, box, { commands: ["sh hang.sh"] });
    await eventually("the command", () => box.read("started"));
    await eventually(
      "the tokens",
      async () => (await salvageUsage(cli, join(box.root, "turn"), {})).inputTokens === INPUT,
    );
    process.kill(Number(readdirSync(join(box.env.PAWL_HOME, "children"))[0]), signal);

    const { end, usage } = await turn;
    expect(end).toEqual({ kind: "failed", permanent: false, reason: expect.any(String), output: expect.any(String) });
    expect(end.output).not.toContain("codex_otel");
    const hasCost = cli === "claude" && signal === "SIGINT";
    expect(usage).toMatchObject({ inputTokens: INPUT, costUsd: hasCost ? expect.toSatisfy((usd) => usd > 0) : null });
    expect(readdirSync(box.project).filter((name) => name.startsWith("."))).toEqual([".git"]);
  });
});

testWith("claude")(
  "a model that Claude Code has no price for has an unknown cost, unless a cap needs the guess",
  async () => {
    const costWith = async (budgetUsd) => {
      const { box, model } = await realHost("claude");
      model.plays(DONE);
      return (await turnOf("claude", box, { model: "house-model", budgetUsd })).usage;
    };
    const [free, capped] = await Promise.all([costWith(null), costWith(5)]);
    expect(free).toEqual({ inputTokens: INPUT, outputTokens: TOKENS.output, costUsd: null });
    expect(capped.costUsd).toBeGreaterThan(0);
  },
);
