import { expect, test } from "vitest";
import { http, replyToError } from "../../src/capabilities/calls/http.ts";
import { SIZE } from "../../src/kernel/limits.ts";
import { serve } from "./service.ts";

function call(url, { writes = false, secrets = {}, signal = new AbortController().signal, ...more } = {}) {
  return http.call(
    { via: "http", url, ...(writes && { body: "text" }), ...more },
    { writes, secrets, signal, key: "k1" },
  );
}

/** How a read and then a write went. */
const both = async (url) => [(await call(url)).status, (await call(url, { writes: true })).status];

test.each([
  [200, "ok", "ok"],
  [404, "failed", "failed"],
  [429, "away", "away"],
  [503, "away", "away"],
  [500, "away", "unknown"],
  [504, "away", "unknown"],
])("HTTP %i is %s for a read and %s for a write", async (status, ...expected) => {
  const { url, seen } = await serve((_, response) => response.writeHead(status).end());
  expect(await both(url)).toEqual(expected);
  expect(seen.map(({ method, headers }) => [method, headers["idempotency-key"]])).toEqual([
    ["GET", undefined],
    ["POST", "k1"],
  ]);
});

test("a refused connection has reached nothing, and one that is reset may have", async () => {
  const { url, close } = await serve((_, response) => response.socket.resetAndDestroy());
  expect(await both(url)).toEqual(["away", "unknown"]);
  expect((await call(url)).value).toBeUndefined();
  await close();
  expect(await call(url, { writes: true })).toMatchObject({ status: "away", value: { isReached: false } });
});

test.each([
  [false, "away"],
  [true, "unknown"],
])("a service that hangs, with writes %s, is %s", async (writes, status) => {
  const patience = new AbortController();
  const { url } = await serve(() => patience.abort());
  expect((await call(url, { writes, signal: patience.signal })).status).toBe(status);
});

test("a body that breaks off is no answer to a read, but its status and Retry-After hold", async () => {
  const date = "Wed, 01 Jan 2020 00:00:00 GMT";
  const { url } = await serve((request, response) => {
    response.writeHead(request.url === "/busy" ? 429 : 200, { "content-length": 99, "retry-after": date });
    response.write("12", () => response.socket.end());
  });
  expect(await both(url)).toEqual(["away", "ok"]);
  expect(await call(`${url}/busy`)).toMatchObject({ status: "away", retryAt: expect.any(Number) });
});

test("a redirect is followed only for a read, with a credential only within its origin, and never in circles", async () => {
  const other = await serve((_, response) => response.end());
  const moves = { "/": "/there", "/loop": "/loop", "/out": other.url };
  const { url, seen } = await serve(({ url }, response) =>
    response.writeHead(moves[url] ? 307 : 200, moves[url] ? { location: moves[url] } : {}).end(),
  );
  expect(await both(url)).toEqual(["ok", "unknown"]);
  expect(seen.map((request) => request.url)).toEqual(["/", "/there", "/"]);

  const withKey = { secrets: { A: "secret" }, headers: { "x-key": `\${A}` } };
  expect((await call(url, withKey)).status).toBe("ok");
  expect(seen.at(-1)).toMatchObject({ url: "/there", headers: { "x-key": "secret" } });
  expect(await call(`${url}/out`, withKey)).toMatchObject({ status: "failed", output: `HTTP 307 → ${other.url}\n` });
  expect(other.seen).toEqual([]);
  for (const more of [{}, withKey]) expect((await call(`${url}/loop`, more)).status).toBe("failed");
});

test("only the start of an endless body is read", async () => {
  const { url } = await serve((_, response) => {
    const more = () => response.write("x".repeat(2 ** 20));
    response.on("drain", more);
    more();
  });
  expect((await call(url)).output.length).toBe(SIZE.readBytes);
});

test("a credential fills the address and headers, is escaped in a query, and never fills the body", async () => {
  const { url, seen } = await serve((_, response) => response.end());
  const [hook, key] = ["HOOK", "KEY"].map((name) => `\${${name}}`);
  const secrets = { HOOK: `${url}/hook`, KEY: "a+b&c#" };
  await call(`${hook}?key=${key}`, { secrets, headers: { "x-key": key }, body: key });
  expect(seen).toMatchObject([{ url: "/hook?key=a%2Bb%26c%23", headers: { "x-key": "a+b&c#" }, body: key }]);
});

test.each([
  ["EHOSTUNREACH", "connect EHOSTUNREACH", "away"],
  ["EHOSTUNREACH", "read EHOSTUNREACH", "unknown"],
  ["CERT_HAS_EXPIRED", "certificate has expired", "failed"],
  ["ERR_SSL_DECRYPTION_FAILED_OR_BAD_RECORD_MAC", "bad record", "unknown"],
])("a write that meets %s (%s) is %s", (code, message, status) => {
  const cause = Object.assign(new Error(message), { code });
  expect(replyToError(new Error("fetch failed", { cause }), true).status).toBe(status);
});
