import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { apiFault, apiTarget } from "../../src/hosts/api-target.ts";
import { SIZE } from "../../src/kernel/limits.ts";
import { checkEnv } from "../../src/providers/environment.ts";
import { masked } from "../../src/providers/masking.ts";
import { Sandbox } from "../support/sandbox.ts";
import { API_TOKENS, ApiServer, type Reply } from "./api-server.ts";
import { http, turnOf } from "./real-host.ts";

const KEY = "pawl-key-7";
const VENDOR_KEYS = { ANTHROPIC_API_KEY: "anthropic-key-7", OPENAI_API_KEY: "openai-key-7" };
const schema = { type: "object", properties: { goal: { type: "string" } }, required: ["goal"] };
const value = { goal: "写一份报告" };
const ANSWER = { answer: value };
const malformed = (reason) => ({ kind: "malformed", reason: expect.stringMatching(reason) });
const permanent = (reason) => ({ kind: "failed", permanent: true, reason: expect.stringContaining(reason) });
const OUTAGE = { kind: "failed", permanent: false, outage: true };

async function served(model, ...replies: Reply[]) {
  const server = new ApiServer();
  const url = await server.listen();
  const box = new Sandbox({ a: "" });
  server.plays(...replies);
  const env = { ...VENDOR_KEYS, PAWL_API_KEY: KEY };
  const ask = (job = {}) => turnOf("api", box, { role: "draft", schema, program: `${url}/v1`, model, env, ...job });
  return { server, url, ask, log: () => readFileSync(join(box.root, "turn/host.log"), "utf8") };
}

describe.each([
  ["anthropic/claude-sonnet-5-5", "/v1/messages"],
  ["openai/gpt-6.1-sol", "/v1/responses"],
  ["Qwen/Qwen3-32B", "/v1/chat/completions"],
])("%s", (model, path) => {
  test("answers under the schema, and sends a base URL no vendor's key", async () => {
    const { server, ask, log } = await served(model, ANSWER);
    expect(await ask()).toEqual({
      end: { kind: "answer", value },
      usage: { inputTokens: API_TOKENS.input, outputTokens: API_TOKENS.output, costUsd: null },
      responseId: "resp_1",
      denied: [],
    });
    expect(server.requests).toMatchObject([{ path, body: { model: model.replace(/^(anthropic|openai)\//, "") } }]);
    const sent = JSON.stringify(server.requests);
    expect(sent).toContain('"required":["goal"]');
    expect(sent).toContain(KEY);
    expect(sent).not.toMatch(/(anthropic|openai)-key/);
    expect(log()).toMatch(/Mend it.*写一份报告/s);
  });

  test("takes no key from the process's own environment", async () => {
    onTestFinished(() => void vi.unstubAllEnvs());
    for (const name of [...Object.keys(VENDOR_KEYS), "PAWL_API_KEY"]) vi.stubEnv(name, "ambient-key");
    const { server, ask } = await served(model, ANSWER);
    expect((await ask({ env: {} })).end.kind).toBe("answer");
    expect(JSON.stringify(server.requests)).not.toContain("ambient-key");
  });

  test("a key that the server repeats reaches no message or log", async () => {
    const { ask, log } = await served(model, http(401, "authentication_error", "Bad key: short"));
    const report = await ask({ env: { PAWL_API_KEY: "short" } });
    expect(report.end).toMatchObject(permanent("PAWL_API_KEY"));
    expect(JSON.stringify(report) + log()).not.toContain("short");
  });

  test.for([
    ["thinking, then JSON", { prose: `<think>{\n</think>\n${JSON.stringify(value)}` }, { kind: "answer", value }, 1],
    ["a refusal", { prose: "No.", stop: "refusal" }, malformed(/refus/), 1],
    ["the limit of output tokens", { prose: "", stop: "max_tokens" }, malformed(/cut off/), 1],
    ["a fence", { prose: "```json\n{}\n```" }, malformed(/code fence/), 1],
    ["a flood", { raw: "a".repeat(9 * SIZE.resultBytes) }, malformed(/larger/), 1],
    ["a web page", { raw: "<html>" }, permanent("not as a model's API"), 1],
    ["a redirect", http(307, "moved", "", { location: "/v1/elsewhere" }), permanent("not as a model's API"), 1],
    ["400", http(400, "invalid_request_error", "Too long"), permanent("status 400"), 1],
    ["402", http(402, "billing_error", "Pay"), permanent("no credit"), 1],
    ["403", http(403, "permission_error", "No"), permanent("refused access"), 1],
    ["404", http(404, "not_found_error", "No"), permanent("found no model"), 1],
    ["a used-up quota", http(429, "insufficient_quota", "Pay"), permanent("no credit"), 1],
    ["429", http(429, "rate_limit_error", "Slow"), { kind: "rate_limited", retryAt: null }, 1],
    ["529", http(529, "overloaded_error", "Busy"), OUTAGE, 3],
  ] as const)("reads %s", async ([, reply, end, requests]) => {
    const { server, ask } = await served(model, reply);
    expect((await ask()).end).toMatchObject(end);
    expect(server.requests).toHaveLength(requests);
  });
});

test("Anthropic is asked in a way that has no limit on a schema and that every model takes", async () => {
  const { server, ask } = await served("anthropic/claude-sonnet-5-5", ANSWER);
  await ask();
  const { tools, tool_choice, output_config } = server.requests[0].body;
  expect([tools[0].strict, tool_choice, output_config]).toEqual([undefined, undefined, undefined]);
});

test("a server with only JSON mode gets the schema in the prompt", async () => {
  const { server, ask } = await served("deepseek-chat", ANSWER);
  server.hasOnlyJsonMode = true;
  expect((await ask()).end).toEqual({ kind: "answer", value });
  expect(server.requests.map(({ body }) => body.response_format.type)).toEqual(["json_schema", "json_object"]);
  expect(server.requests[1].body.messages[0].content).toContain(JSON.stringify(schema));
});

test("a server that objects to every format is asked three times", async () => {
  const { server, ask } = await served("m", http(422, "invalid", "Unknown field response_format"));
  expect((await ask()).end).toMatchObject(permanent("status 422"));
  expect(server.requests.at(-1)?.body.response_format).toBeUndefined();
  expect(server.requests).toHaveLength(3);
});

test("the vendors' own variables choose the address and the key", async () => {
  const { server, url, ask } = await served(null, ANSWER);
  await ask({ program: "", env: { ANTHROPIC_API_KEY: "a-key", ANTHROPIC_BASE_URL: url } });
  await ask({ program: "", env: { OPENAI_API_KEY: "o-key", OPENAI_BASE_URL: `${url}/v1/` } });
  expect(server.requests).toMatchObject([
    { path: "/v1/messages", headers: { "x-api-key": "a-key" } },
    { path: "/v1/chat/completions", headers: { authorization: "Bearer o-key" } },
  ]);
});

test("a blip is ridden out, and a limit's end is passed on", async () => {
  const after = { "retry-after": "Fri, 01 Jan 2100 00:00:00 GMT" };
  const { ask } = await served("m", http(500, "api_error", "Oops"), ANSWER, http(429, "rate_limit", "Slow", after));
  expect((await ask()).end.kind).toBe("answer");
  expect((await ask()).end).toEqual({ kind: "rate_limited", retryAt: Date.UTC(2100, 0) });
});

test("silence and a refused connection are outages, and a stop is an interruption", async () => {
  const { server, ask } = await served("m", { silence: true });
  expect((await ask({ timeoutMs: 200 })).end).toMatchObject(OUTAGE);
  expect((await ask({ signal: AbortSignal.timeout(200) })).end.kind).toBe("interrupted");
  server.close();
  expect((await ask()).end).toMatchObject(OUTAGE);
});

test("a turn of work is refused with no request", async () => {
  const { server, ask } = await served("m", ANSWER);
  expect((await ask({ role: "work", schema: undefined })).end).toMatchObject(permanent("no tools"));
  expect(server.requests).toEqual([]);
});

test.for([
  [null, VENDOR_KEYS, { protocol: "anthropic", url: "https://api.anthropic.com/v1" }],
  [null, { OPENAI_API_KEY: "k" }, { protocol: "openai", url: "https://api.openai.com/v1" }],
  ["claude-x", VENDOR_KEYS, { protocol: "anthropic", key: VENDOR_KEYS.ANTHROPIC_API_KEY }],
  ["o3", VENDOR_KEYS, { protocol: "openai", key: VENDOR_KEYS.OPENAI_API_KEY }],
] as const)("with no base URL, the model %j finds its vendor", ([model, env, target]) => {
  expect(apiTarget({ program: "", model, args: [] }, env)).toMatchObject(target);
});

test.for([
  ["", null, {}, "ANTHROPIC_API_KEY or OPENAI_API_KEY"],
  ["", "claude-x", { OPENAI_API_KEY: "k", PAWL_API_KEY: "k" }, "Set ANTHROPIC_API_KEY"],
  ["", null, { OPENAI_API_KEY: "密钥" }, "OPENAI_API_KEY holds"],
  ["http://localhost/v1", null, {}, "hosts.api.model"],
  ["localhost:11434", "m", {}, "hosts.api.base_url must"],
  ["http://me:secret@localhost", "m", {}, "hosts.api.base_url must"],
] as const)("the fault of %j with %j says what to set", ([program, model, env, fault]) => {
  expect(apiFault({ program, model, args: [] }, env)).toContain(fault);
});

test("PAWL_API_KEY is kept from checks, and masked", async () => {
  expect(checkEnv({ PAWL_API_KEY: KEY })).toEqual({});
  expect(await masked(`is ${KEY}`, { PAWL_API_KEY: KEY })).not.toContain(KEY);
});
