import { describe, expect, onTestFinished, test, vi } from "vitest";
import { batch, card, filledWith, send, target } from "./fixtures.ts";
import { feishu, listen, ntfy, PATH_SECRET, slack, webhook } from "./services.ts";

const FOR_PEOPLE = [
  ["ntfy", ntfy()],
  ["slack", slack],
  ["feishu", feishu()],
] as const;

describe.each(FOR_PEOPLE)("%s", (kind, service) => {
  test.each(["数据库", "😀", "&", '"\\', "a.bc", "\ud83d"])(
    "keeps to its limits with any amount of %j",
    async (unit) => {
      const { url, received } = await listen(service);
      for (const [times, cards, goals] of [
        [5, 4, 50],
        [40, 4, 50],
        [150, 4, 3],
        [600, 1, 0],
        [600, 4, 50],
      ] as const) {
        expect(await send(target(kind, url), filledWith(unit.repeat(times), { cards, goals }))).toBeNull();
        const body = received.at(-1)?.body;
        for (let i = 0; i < cards; i++) expect(body).toMatch(new RegExp(`Q${i} .*answer gate_${i} ANSWER`, "s"));
        if (unit.isWellFormed()) expect(body).not.toMatch(/\ufffd|\\ud[89a-f]/);
      }
    },
  );

  test("carries no mention and no link of an agent's", async () => {
    const { url, received } = await listen(service);
    const hostile = ["<!channel> @here <@U1>", '<at user_id="all">', "<https://evil.test|a>", "[a](b) evil.test"];
    for (const text of hostile) await send(target(kind, url), filledWith(text, { cards: 1, options: 1, goals: 1 }));
    expect(received).toHaveLength(hostile.length);
    for (const { body } of received) expect(body).not.toMatch(/<|&lt;|@|:\/\/|\]\(|evil\.test/);
  });

  test("sends a test batch and an empty one", async () => {
    const { url } = await listen(service);
    for (const test of [true, false]) expect(await send(target(kind, url), batch({ cards: [], test }))).toBeNull();
  });

  test.each(["<!doctype html><p>Sign in", "", "null", "{}"])(
    "does not take a 200 with %j for success",
    async (body) => {
      const { url } = await listen(() => [200, body]);
      expect((await send(target(kind, url)))?.reason).toContain("answered 200 but did not confirm the message");
    },
  );
});

describe("webhook", () => {
  test.each([
    [`whsec_${Buffer.alloc(24, 250).toString("base64")}`, Buffer.alloc(24, 250)],
    ["plain 密钥", Buffer.from("plain 密钥")],
  ])("signs the batch with %s", async (secret, key) => {
    const { url, received } = await listen(webhook(key));
    const sent = batch({ cards: [card({ headline: "数据库 <b> https://a.test\n😀" })] });
    expect(await send(target("webhook", url, secret), sent)).toBeNull();
    expect(JSON.parse(received[0]?.body ?? "")).toEqual(sent);
    expect(received[0]?.headers["webhook-id"]).toBe(sent.id);
    expect((await send(target("webhook", url, "another")))?.reason).toBe("The webhook answered 401: bad signature");
  });

  test("masks a card's secrets, and the channel's own", async () => {
    const { url, received } = await listen(() => [200, ""]);
    const sent = batch({ cards: [card({ must_know: "Use Xy7-from-env-9 or Qr5-signing-8" })] });
    await send(target("webhook", url, "Qr5-signing-8"), sent, { env: { DEPLOY_TOKEN: "Xy7-from-env-9" } });
    expect(received[0]?.body).toContain("Use [masked] or [masked]");
  });

  test("needs only the status", async () => {
    const { url } = await listen((_, response) => void response.writeHead(202).write("never ends"));
    expect(await send(target("webhook", url))).toBeNull();
  });
});

describe("ntfy", () => {
  test("sends its token, keeps the URL's query and raises the priority for high stakes", async () => {
    const { url, received } = await listen(ntfy("Bearer tk_abc"));
    for (const stakes of ["medium", "high"] as const) {
      expect(await send(target("ntfy", `${url}?tags=a`, "tk_abc"), batch({ cards: [card({ stakes })] }))).toBeNull();
    }
    expect(received.map((got) => Object.fromEntries(got.url.searchParams))).toEqual(
      ["3", "4"].map((priority) => ({ tags: "a", title: "Pawl · 1 decision waits", priority })),
    );
  });

  test("turns a login in the URL into Basic authentication", async () => {
    const { url } = await listen(ntfy(`Basic ${Buffer.from("ada:p@ss 密%").toString("base64")}`));
    expect(await send(target("ntfy", url.replace("//", "//ada:p%40ss%20密%25@")))).toBeNull();
  });
});

test("Slack gets plain text, with formatting and previews off", async () => {
  const { url, received } = await listen(slack);
  await send(target("slack", url), batch({ cards: [card({ headline: "a > b & c" })] }));
  expect(JSON.parse(received[0]?.body ?? "")).toMatchObject({
    text: "Pawl · 1 decision waits\n? a &gt; b &amp; c",
    blocks: [{ text: { type: "plain_text" } }, { text: { type: "plain_text", emoji: false } }],
    ...{ mrkdwn: false, unfurl_links: false, unfurl_media: false },
  });
});

describe("Feishu", () => {
  test("signs, and finds a refusal inside a 200", async () => {
    const { url } = await listen(feishu("right"));
    expect(await send(target("feishu", url, "right"))).toBeNull();
    expect((await send(target("feishu", url, "wrong")))?.reason).toMatch(/19021.*sign match fail/);
  });

  test("gives the known signature for a known time and secret", async () => {
    const { url, received } = await listen(feishu());
    vi.setSystemTime(1_599_360_473_000);
    onTestFinished(() => void vi.useRealTimers());
    await send(target("feishu", url, "demo"));
    expect(received[0]?.body).toContain(
      '"timestamp":"1599360473","sign":"l1N0gAcBjdwBvGm1xMjOF0XSyaLRpR7tuO5dHfhAYc8="',
    );
  });

  test.each([
    ['{"StatusCode":0}', true],
    ['{"StatusCode":1}', false],
    ['{"code":11232,"StatusCode":0}', false],
  ])("reads %s", async (reply, isSuccess) => {
    const { url } = await listen(() => [200, reply]);
    expect((await send(target("feishu", url))) === null).toBe(isSuccess);
  });
});

describe("a failed request", () => {
  test.each([
    ["30", 30_000],
    ["99999999999", 86_400_000],
    ["Wed, 01 Jan 2200 00:00:00 GMT", 86_400_000],
    ["Sat, 01 Jan 2000 00:00:00 GMT", 0],
    ["-5", null],
    ["soon", null],
  ])("reads Retry-After: %s", async (value, retryAfterMs) => {
    const { url } = await listen((_, response) => void response.writeHead(429, { "retry-after": value }).end());
    expect(await send(target("slack", url))).toEqual({ reason: "Slack answered 429.", retryAfterMs });
  });

  test("follows no redirect", async () => {
    const elsewhere = await listen(() => [200, "ok"]);
    const { url } = await listen((_, response) => void response.writeHead(307, { location: elsewhere.url }).end());
    expect((await send(target("webhook", url)))?.reason).toContain("a redirect");
    expect(elsewhere.received).toEqual([]);
  });

  test("repeats a reply on one short line, without the URL's or the channel's secrets", async () => {
    const { url } = await listen(({ url, headers }) => [
      500,
      `No ${url.pathname}${url.search}\n\u001b[31m${headers.authorization} pw1 sig/ning sig%2Fning ${"x".repeat(900)}`,
    ]);
    const failure = await send(target("webhook", `${url.replace("//", "//ada:pw1@")}?key=q7`, "sig/ning"));
    expect(failure?.reason).toMatch(/^The webhook answered 500: No \/\[masked\].{100,200}…$/);
    expect(failure?.reason).not.toMatch(new RegExp(`${PATH_SECRET}|q7|pw1|ning|${btoa("ada:pw1")}|31m`));
  });

  test("reads only the start of an endless reply", async () => {
    const { url } = await listen((_, response) => void response.writeHead(500).write("x".repeat(200_000)));
    expect((await send(target("slack", url)))?.reason).toContain("Slack answered 500: xxx");
  });

  test.each(["head", "body"])("gives up on a reply whose %s never comes", async (part) => {
    const { url } = await listen((_, response) => void (part === "body" && response.write("o")));
    expect((await send(target("slack", url), batch(), { timeoutMs: 200 }))?.reason).toBe("Slack took more than 0.2s.");
  });

  test("stops on the signal", async () => {
    const stop = new AbortController();
    const { url } = await listen(() => void stop.abort());
    const failure = await send(target("ntfy", url), batch(), { signal: stop.signal, timeoutMs: 3_600_000 });
    expect(failure?.reason).toBe("The delivery was stopped.");
  });

  test("names a refused connection", async () => {
    const { url, close } = await listen(slack);
    await close();
    expect((await send(target("slack", url)))?.reason).toMatch(/^Slack could not be reached: .*ECONNREFUSED[^/]*$/);
  });

  test("does not throw over an address that was never checked", async () => {
    expect((await send(target("slack", PATH_SECRET)))?.reason).toBe("The batch could not be sent: Invalid URL");
  });
});
