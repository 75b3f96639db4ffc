import { execFileSync } from "node:child_process";
import { describe, expect } from "vitest";
import { eventually, kindsOf, MEND } from "../support/sandbox.ts";
import { CLIS, DONE, FIX, http, realHost, testWith } from "./real-host.ts";

const REFUSALS = {
  claude: {
    "key was refused": http(401, "authentication_error", "invalid x-api-key"),
    "no credit": http(400, "invalid_request_error", "Your credit balance is too low to access the Anthropic API."),
    "does not know the model": http(404, "not_found_error", "model: nope"),
  },
  codex: {
    "key was refused": http(401, "invalid_api_key", "Incorrect API key provided."),
    "no credit": http(429, "insufficient_quota", "You exceeded your current quota."),
    "does not know the model": http(404, "model_not_found", "The model `nope` does not exist."),
  },
};
const LIMITS = {
  claude: [
    http(429, "rate_limit_error", "Slow down."),
    http(429, "rate_limit_error", "Later.", { "retry-after": "3600" }),
  ],
  codex: [http(429, "rate_limit_exceeded", "Slow down."), http(429, "usage_limit_reached", "Later.")],
};

/** The command lines of the processes that name a sandbox. */
const processesOf = (box) =>
  execFileSync("ps", ["-Aww", "-o", "args="], { encoding: "utf8" })
    .split("\n")
    .filter((line) => line.includes(box.root));

describe.each(CLIS)("%s", (cli) => {
  const test = testWith(cli);

  async function expectOneGate({ box, run }, words) {
    const { turns, stop } = await run(3);
    expect(stop).toBe("operator_gate");
    expect(turns).toMatchObject([{ result_kind: "host_failure", reason: expect.stringContaining(words) }]);
    expect((await box.ok("inbox")).cards).toHaveLength(1);
  }

  test.for(Object.entries(REFUSALS[cli]))("a refusal is one gate, and is not retried: %s", async ([words, refusal]) => {
    const host = await realHost(cli);
    host.model.plays(refusal);
    await expectOneGate(host, words);
    // Left alone, Codex sends a refused key 6 times and Claude Code 11.
    expect(host.model.requests.length).toBeLessThan(6);
  });

  test("no login is one gate", async () => {
    const host = await realHost(cli);
    delete host.box.env.ANTHROPIC_API_KEY;
    delete host.box.env.SCRIPTED_PASS;
    await expectOneGate(host, "not logged in");
  });

  test.for(LIMITS[cli])("a rate limit is a wait, and opens no gate: $error.message", async (limit) => {
    const { box, model, run } = await realHost(cli);
    model.plays(limit);
    expect(kindsOf(await run(3))).toEqual(["wait"]);
    expect((await box.ok("inbox")).cards).toEqual([]);
  });

  test("words of failure in the agent's prose and output are no failure", async () => {
    const { model, run } = await realHost(cli);
    const words = "unexpected status 401, rate limit, usage limit, Quota exceeded, authentication_failed";
    model.plays({ run: `echo '${words}'` }, FIX, { answer: { ...DONE.answer, summary: words } });
    expect(kindsOf(await run(0))).toEqual(["validated_completion"]);
  });

  test.for(["Ctrl-C", "a timeout"])("%s stops the host and its command, and keeps the edits", async (cause) => {
    const { box, model, command } = await realHost(cli, { files: { "hang.sh": `${MEND}\nexec tail -f "$1"\n` } });
    const hang = `sh hang.sh ${box.write("../held", "")}`;
    model.plays({ run: hang });
    const limit = cause === "Ctrl-C" ? [] : ["--turn-timeout", "20s"];
    const { child, ended } = box.start(["--json", ...command, "--allow", hang, "--turns", "1", ...limit]);
    await eventually("the command", () => processesOf(box).some((line) => line.startsWith("tail")));
    if (cause === "Ctrl-C") child.kill("SIGINT");

    const { code, stdout } = await ended;
    const [turn] = JSON.parse(stdout).turns;
    expect([code, turn.result_kind]).toEqual([3, "host_failure"]);
    expect(turn.reason).toContain(cause === "Ctrl-C" ? "stopped" : "timed out");
    await eventually("its processes to end", () => processesOf(box).length === 0);
    expect(box.git("show", `${turn.commit}:answer.txt`)).toBe("42");
  });
});

testWith("codex")("Codex gives up on a refused connection, and does not wait for the turn to time out", async () => {
  const { model, run } = await realHost("codex", { provider: "request_max_retries = 0, stream_max_retries = 0," });
  model.close();
  const { turns } = await run(3, "--turns", "1", "--turn-timeout", "60s");
  expect(turns).toMatchObject([{ result_kind: "host_failure", reason: expect.stringContaining("Connection failed") }]);
});
