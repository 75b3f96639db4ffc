import { expect, test } from "vitest";
import { ClaudeEvents } from "../../src/hosts/claude-events.ts";
import { CodexEvents } from "../../src/hosts/codex-events.ts";
import { SILENCE_MS } from "../../src/hosts/retries.ts";
import { HOUR, MINUTE, SECOND } from "../../src/kernel/duration.ts";
import { NO_USAGE } from "../../src/kernel/turn.ts";

const NOW = new Date(2026, 11, 25, 3, 0).getTime();

/** Feeds a reader events, or lines of Codex's log. A number lets that much time pass. */
function fed(reader, ...steps) {
  let now = NOW;
  for (const step of steps) {
    if (typeof step === "number") now += step;
    else if (typeof step === "string")
      reader.takeTrace(`2026-12-25T03:00:00.0Z  INFO codex_otel.trace_safe: ${step}`, now);
    else reader.take(JSON.stringify(step), now);
  }
  return reader;
}
const claude = (...steps) => fed(new ClaudeEvents(NOW, false), ...steps);
const codex = (...steps) => fed(new CodexEvents(NOW, undefined), ...steps);

const retry = { type: "system", subtype: "api_retry", attempt: 1, retry_delay_ms: 500, error_status: null };
const reply = (id, usage = {}) => ({ type: "assistant", message: { id, usage, content: [] } });
const failure = (message) => ({ type: "turn.failed", error: { message } });

test.for([
  ["blips far apart", [retry, reply("a"), HOUR, retry, 5 * SECOND, retry], false],
  ["failures that go on", [reply("a"), retry, 20 * SECOND, retry], true],
  ["silence before any work", [SILENCE_MS, retry], true],
  ["one silence after some work", [reply("a"), SILENCE_MS, retry], false],
  ["two of them", [reply("a"), SILENCE_MS, retry, SILENCE_MS, retry], true],
])("whether Claude Code is stopped after %s", ([, steps, isHopeless]) => {
  expect(claude(...steps).isHopeless).toBe(isHopeless);
});

test("a subscription's limit lasts until the time in its event", () => {
  const limit = { type: "rate_limit_event", rate_limit_info: { status: "rejected", resetsAt: (NOW + HOUR) / SECOND } };
  const events = claude(limit, { ...retry, error: "rate_limit", error_status: 429, retry_delay_ms: 2 * HOUR });
  expect([events.isHopeless, events.end()]).toEqual([true, { kind: "rate_limited", retryAt: NOW + HOUR }]);
});

test("a message's tokens count once, however many blocks it has", () => {
  const usage = { input_tokens: 10, cache_read_input_tokens: 5, output_tokens: 1 };
  const events = claude(reply("a", usage), reply("a", usage), reply("b", usage));
  expect(events.usage).toEqual({ inputTokens: 30, outputTokens: 2, costUsd: null });
});

test("the zeros of a gateway that counts nothing are unknown", () => {
  const result = { type: "result", total_cost_usd: 0, modelUsage: { m: { inputTokens: 0, outputTokens: 0 } } };
  expect(claude(reply("a"), result).usage).toEqual(NO_USAGE);
  expect(codex({ type: "turn.completed", usage: { input_tokens: 0, output_tokens: 0 } }).usage).toEqual(NO_USAGE);
});

test.for([
  ["or try again at 5:17 AM.", new Date(2026, 11, 25, 5, 18)],
  ["Try again at 12:05 PM.", new Date(2026, 11, 25, 12, 6)],
  ["Try again at Jan 1st, 2027 12:00 AM.", new Date(2027, 0, 1, 0, 1)],
  ["Try again at 1:00 AM.", null],
  ["Try again at Nonember 3rd, 2026 25:99 AM.", null],
  ["Try again later.", null],
])("Codex's reset time is read from %j", ([words, at]) => {
  const end = codex(failure(`You’ve hit your usage limit. ${words}`)).end(null);
  expect(end).toEqual({ kind: "rate_limited", retryAt: at?.getTime() ?? null });
});

test.for([
  ["unexpected status 502 Bad Gateway", { outage: true }],
  ["stream disconnected before completion: idle timeout waiting for SSE", { outage: true }],
  ["unexpected status 403 Forbidden", { permanent: true }],
  ["unexpected status 402 Payment Required", { permanent: true }],
  ["Codex ran out of room in the model's context window.", {}],
])("Codex's failure %j is classed", ([message, flags]) => {
  const { permanent, outage } = codex(failure(message)).end(null);
  expect({ permanent, outage }).toEqual({ permanent: false, ...flags });
});

test("Codex is left to fall back from a blocked WebSocket, and is stopped when HTTP fails too", () => {
  const thrice = (cause) =>
    [1, 2, 3].flatMap(() => [cause, "delay=190ms", { type: "error", message: "" }, 15 * SECOND]);
  const events = codex(...thrice('event.name="codex.websocket_connect" success="false"'));
  expect(events.isHopeless).toBe(false);
  expect(fed(events, ...thrice('event.name="codex.api_request"')).isHopeless).toBe(true);
});

test("Codex is held to a time only while it waits for an answer to begin", () => {
  const steps = [
    [{ type: "turn.started" }, null],
    ['event.name="codex.user_prompt"', SILENCE_MS],
    ['event.name="codex.api_request" http.response.status_code=500', SILENCE_MS],
    ['event.name="codex.api_request" http.response.status_code=200', null],
    ['event.name="codex.tool_call_received" call_id="a"', null],
    ['event.name="codex.tool_result" call_id=a', null],
    ['event.name="codex.tool_call_received" call_id="b"', null],
    ['event.name="codex.sse_event" event.kind=response.completed input_token_count=5', null],
    ['event.name="codex.tool_result" call_id=b', 5 * MINUTE],
  ];
  const events = codex();
  expect(steps.map(([step]) => [step, fed(events, step).silenceMs])).toEqual(steps);
});
