import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { allProcesses, isAlive } from "../../src/providers/process/process-table.ts";
import { eventually, Sandbox } from "../support/sandbox.ts";
import { answer, DONE, running, scriptedAgent } from "./acp-script.ts";
import { turnOf } from "./real-host.ts";

const stops = (stopReason, more = {}) => ({ reply: { result: { stopReason, ...more } } });
const error = (code, data?) => ({ error: { code, message: "Rate limit: please log in.", data } });
const costs = (amount, currency = "USD") => ({
  update: { sessionUpdate: "usage_update", used: 1, size: 9, cost: { amount, currency } },
});
const saying = (text) => expect.stringContaining(text);
const isRunning = (pid) => allProcesses(0).some((each) => each.pid === pid && isAlive(each));
const HUGE = 9 << 20;

describe("how a turn ends", () => {
  test.for([
    ["max_tokens", [DONE, stops("max_tokens")], { kind: "malformed", reason: saying("cut off") }],
    ["refusal", [DONE, stops("refusal")], { kind: "malformed", reason: saying("refused") }],
    ["max_turn_requests", [stops("max_turn_requests")], { kind: "failed", reason: saying("its own limit") }],
    ["cancelled by another", [DONE, stops("cancelled")], { kind: "failed", reason: saying("cancelled") }],
    ["prose", [{ say: "Mended it." }], { result: { outcome: "done", summary: "Mended it." } }],
    ["a denial", [running("node x")], { result: { outcome: "repair", summary: saying("node x") } }],
    [
      "a result before one more tool",
      [answer({ outcome: "wait" }), { update: { sessionUpdate: "tool_call", toolCallId: "1" } }, { say: "Bye." }],
      { result: { outcome: "wait" } },
    ],
    ["a lost login", [{ reply: error(-32000) }], { permanent: true, reason: saying("not logged in") }],
    ["a rate limit", [{ reply: error(429) }], { kind: "rate_limited" }],
    ["an outage", [{ reply: error(-32603, { status: 503 }) }], { kind: "failed", outage: true }],
    ["an error, whatever its words", [{ reply: error(-32603) }], { kind: "failed", permanent: false }],
    ["a crash", [DONE, { exit: 7 }], { reason: "The host exited 7.", permanent: false }],
    [
      "a huge response",
      [{ print: '{"id":2,"result":"', padding: HUGE }, { hang: { result: {} } }],
      { reason: saying("too large") },
    ],
  ] as const)("%s", async ([, steps, end]) => {
    expect((await scriptedAgent(steps).turn()).end).toMatchObject(end);
  });

  test.for([
    ["is not logged in", { "session/new": error(-32000) }, { permanent: true, reason: saying("not logged in") }],
    ["has another version", { initialize: { result: { protocolVersion: 9 } } }, { reason: saying("version 1") }],
    ["answers in another shape", { "session/new": { result: null } }, { reason: saying("version 1") }],
    ["does not know the model", { "session/set_model": error(-32602) }, { permanent: true, reason: saying("model") }],
  ] as const)("an agent that %s gets no prompt", async ([, replies, end]) => {
    const agent = scriptedAgent([DONE], { replies });
    expect((await agent.turn({ model: "m" })).end).toMatchObject(end);
    expect(agent.methods()).not.toContain("session/prompt");
  });

  test.for([
    ["no-such-agent", "could not start"],
    ["echo 'Usage: agent'; exit 2", "Agent Client Protocol"],
    ["exec sleep 600", "Agent Client Protocol"],
    ["exec cat", "Agent Client Protocol"],
  ])("`%s` is for the owner to mend", async ([program, reason]) => {
    const box = new Sandbox();
    const env = { ...box.env, API_TIMEOUT_MS: program.includes("sleep") ? "200" : "" };
    expect((await turnOf("acp", box, { program, env })).end).toMatchObject({ permanent: true, reason: saying(reason) });
  });

  test("an agent that never begins its answer is an outage", async () => {
    const agent = scriptedAgent([{ hang: stops("cancelled").reply }]);
    const { end } = await agent.turn({ env: { ...agent.box.env, API_TIMEOUT_MS: "2000" } });
    expect(end).toMatchObject({ outage: true, reason: saying("no answer") });
  });
});

test("garbage, a huge tool output and requests that Pawl does not serve are passed over", async () => {
  const garbage = ["Welcome!", "{", "[1]", '{"jsonrpc":"2.0","id":99,"result":1}', '{"method":"session/update"}'];
  const agent = scriptedAgent([
    ...garbage.map((print) => ({ print })),
    { print: '{"method":"session/update","params":{"update":{"sessionUpdate":"tool_call_update",', padding: HUGE },
    { update: { sessionUpdate: "tool_call", title: 7, locations: [null], rawInput: null, content: "x" } },
    ...["terminal/create", "cursor/ask_question", "cursor/create_plan"].map((request) => ({ request })),
    DONE,
  ]);
  expect((await agent.turn()).end).toMatchObject({ kind: "result" });
  const answers = agent.heard().filter(({ id }) => String(id).startsWith("agent"));
  expect(answers.map(({ error, result }) => error?.code ?? result.outcome.outcome)).toEqual([
    -32601,
    "skipped",
    "accepted",
  ]);
});

test("the client's methods for files are held to the contract", async () => {
  const write = (path) => ({ request: "fs/write_text_file", params: { path, content: "a\nb\nc\n" } });
  const read = (path, more = {}) => ({ request: "fs/read_text_file", params: { path, ...more } });
  const box = new Sandbox();
  const [file, outside] = [`${box.project}/new/a.txt`, `${box.root}/a.txt`];
  const reads = [
    read(file, { line: 2, limit: 1 }),
    read(`${file}2`),
    read(box.project),
    read(`${box.root}/script.json`),
  ];
  const agent = scriptedAgent({ work: [write(file), write(outside), ...reads], plan: [write(`${file}2`)] }, {}, box);
  const { denied } = await agent.turn();
  await agent.turn({ role: "plan" });
  expect(agent.heard()[1].params.clientCapabilities.fs).toEqual({ readTextFile: true, writeTextFile: true });
  const answers = agent.heard().filter(({ id }) => String(id).startsWith("agent"));
  expect(answers.map(({ error, result }) => error?.code ?? result)).toEqual([
    ...[{}, -32602, { content: "b\n" }, -32002, -32602, -32602, -32602],
  ]);
  expect([file, outside, `${file}2`].filter(existsSync)).toEqual([file]);
  expect(denied.map(({ what }) => what)).toEqual([`edit ${outside}`, `read ${box.root}/script.json`]);
});

test("the last message is the answer, the rest is activity, and a secret in pieces is masked in the log", async () => {
  const secret = "s3cr3t-0123456789-abcdefghij";
  const agent = scriptedAgent([
    answer({ outcome: "ask" }),
    { update: { sessionUpdate: "tool_call", toolCallId: "1", kind: "execute", title: "ls" } },
    { update: { sessionUpdate: "tool_call_update", toolCallId: "1", status: "completed" } },
    ...[`It is ${secret.slice(0, 12)}`, `${secret.slice(12)}.\n{"outcome":`, '"done"}'].map((say) => ({ say })),
    costs(0.25),
    costs(90, "JPY"),
    stops("end_turn", { usage: { inputTokens: 10, cachedReadTokens: 5, outputTokens: 2, totalTokens: 17 } }),
  ]);
  const activity: string[] = [];
  const env = { ...agent.box.env, GEMINI_API_KEY: secret };
  const { end, usage } = await agent.turn({ env, onActivity: (text) => activity.push(text) });
  expect(end).toMatchObject({ result: { outcome: "done" } });
  expect(usage).toEqual({ inputTokens: 15, outputTokens: 2, costUsd: 0.25 });
  expect(activity).toEqual(['{"outcome":"ask"}', "execute ls"]);
  expect(agent.box.read("../turn/host.log")).toContain("It is ");
  expect(agent.box.read("../turn/host.log")).not.toMatch(/s3cr3t|abcdefghij/);
});

test.for(["draft", "review", "verify"])("a %s is asked for by its schema, and may be fenced", async (role) => {
  const agent = scriptedAgent([{ say: 'Here:\n```json\n{"pass": true}\n```' }]);
  const { end } = await agent.turn({ role, schema: { required: ["pass"] } });
  expect(end).toEqual({ kind: "answer", value: { pass: true } });
  expect(agent.heard().at(-1).params.prompt[0].text).toMatch(/^Mend it\..*\{"required":\["pass"\]\}/s);
});

describe("stopping", () => {
  const hang = { hang: stops("cancelled", { usage: { inputTokens: 7, outputTokens: 1, totalTokens: 8 } }).reply };

  test("a stopped turn is cancelled first, keeps its tokens, and leaves no process", async () => {
    const agent = scriptedAgent([{ daemon: true }, hang]);
    const stop = new AbortController();
    const turn = agent.turn({ signal: stop.signal });
    const { daemon } = await eventually("the daemon", () => agent.heard().find(({ daemon }) => daemon));
    expect(isRunning(daemon)).toBe(true);
    stop.abort();
    expect(await turn).toMatchObject({ end: { kind: "interrupted" }, usage: { inputTokens: 7 } });
    expect([daemon, agent.heard()[0].pid].filter(isRunning)).toEqual([]);
  });

  test("an agent that outlasts its time and ignores the cancel gets each signal", async () => {
    const agent = scriptedAgent([hang], { isStubborn: true });
    expect((await agent.turn({ timeoutMs: 2_000 })).end).toMatchObject({ reason: saying("timed out") });
    expect(agent.methods().slice(-3)).toEqual(["session/cancel", "SIGINT", "SIGTERM"]);
    expect(isRunning(agent.heard()[0].pid)).toBe(false);
  });

  test("a long wait for a retry is a rate limit, though opencode calls the cancelled turn finished", async () => {
    const retryAt = Date.now() + 3_600_000;
    const agent = scriptedAgent([{ trace: { retryAt } }, { hang: stops("end_turn").reply }]);
    expect((await agent.turn({}, "opencode")).end).toEqual({ kind: "rate_limited", retryAt });
  });

  test("the cost cap stops a turn", async () => {
    const { end, usage } = await scriptedAgent([costs(1.5), hang]).turn({ budgetUsd: 1 });
    expect([end, usage.costUsd]).toMatchObject([{ kind: "interrupted", reason: saying("cost cap") }, 1.5]);
  });

  test("under a cost cap, an agent that tells no cost gets no second turn", async () => {
    const { end } = await scriptedAgent([DONE]).turn({ budgetUsd: 1 });
    expect(end).toMatchObject({ permanent: true, reason: saying("--max-cost none") });
  });
});

describe("the session", () => {
  const modes = (...ids) => ({ currentModeId: ids[0], availableModes: ids.map((id) => ({ id, name: id })) });

  test("an agent is taken out of a mode that does not ask, and is given the model", async () => {
    const configOptions = [{ id: "llm", category: "model", type: "select", options: [] }];
    const result = { sessionId: "s", modes: modes("yolo", "default"), configOptions };
    const agent = scriptedAgent([DONE], { replies: { "session/new": { result } } });
    await agent.turn({ model: "large" });
    expect(agent.heard().slice(3, 5)).toMatchObject([
      { method: "session/set_mode", params: { modeId: "default" } },
      { method: "session/set_config_option", params: { configId: "llm", value: "large" } },
    ]);
  });

  test("Cursor takes up its login, and plans in its read-only mode", async () => {
    const opened = { result: { sessionId: "s", modes: modes("agent", "ask") } };
    const agent = scriptedAgent([DONE], { replies: { "session/new": [error(-32000), opened] } });
    expect((await agent.turn({ role: "plan", model: "m" }, "cursor")).end.kind).toBe("result");
    expect(agent.heard()[0].args).toEqual(["--model", "m", "acp"]);
    expect(agent.heard().flatMap(({ params }) => params?.methodId ?? params?.modeId ?? [])).toEqual([
      "cursor_login",
      "ask",
    ]);
  });

  test("Gemini CLI gets no tool to edit with in a plan turn, and its command is judged by its title", async () => {
    const agent = scriptedAgent([{ ask: { kind: "execute", title: "npm test" } }, running("npm publish")]);
    const { denied } = await agent.turn({ role: "plan", commands: ["npm test"] }, "gemini");
    const { args } = agent.heard()[0];
    const policy = agent.box.read(args[args.indexOf("--admin-policy") + 1]);
    expect(policy).toContain('toolName = ["run_shell_command"]\ndecision = "ask_user"');
    expect(policy).not.toMatch(/write_file|web/);
    expect(denied).toEqual([{ what: "execute npm publish", grant: "npm publish" }]);
  });
});
