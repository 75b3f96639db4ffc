// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are what an owner types
import { expect, test } from "vitest";
import { carrying } from "../../src/capabilities/calls/owners-call.ts";
import { callsOf, requireCallable } from "../../src/packs/call-flags.ts";
import { destinationOf } from "../../src/packs/content/destination-flags.ts";
import { contextWith } from "./rig.ts";

const URL = "https://service.invalid/stats";
const context = contextWith({ DOOR: "opensesame", HOOK: "https://hook.invalid", TOOLS: "/opt/tools" });

async function calls({ read = "stats", write, ...flags }) {
  await requireCallable(context, { read, write }, flags);
  return callsOf(write, [read], flags);
}

test.each([
  { read: `${URL}?api_key=opensesame` },
  { read: `${URL}?key=opensesame` },
  { read: "https://ann:opensesame@service.invalid" },
  { read: URL, header: ["Authorization: Bearer opensesame"] },
  { read: URL, read_header: ["X-Api-Key: opensesame"] },
  { read: URL, header: ["Cookie: id=opensesame"] },
  { read: URL, header: ["X-Door: opensesame"], credential: ["DOOR"] },
  { write: "post --token opensesame" },
  { write: `curl -u ann:opensesame ${URL}` },
  { write: "PASSWORD=opensesame post" },
  { write: URL, body: '{"token":"opensesame","text":"{text}"}' },
])("%j is refused for its secret, which is not said back", async (flags) => {
  const silent = expect.not.stringContaining("opensesame");
  const error = { code: "literal_secret", message: silent, hint: expect.stringContaining("${NAME}") };
  await expect(calls(flags)).rejects.toMatchObject(error);
});

test.each([
  { read: `${URL}?token=\${DOOR}&max_tokens=1000` },
  { read: URL, header: ["Authorization: Bearer ${DOOR}", "Cookie: session=${DOOR}"] },
  { read: `curl -u "ann:$DOOR" -H "Authorization: token $DOOR" ${URL}`, credential: ["DOOR"] },
  { read: 'stats --token "$DOOR" --password $(cat file)', credential: ["DOOR"] },
])("%j names its credential", async (flags) => {
  expect((await calls(flags)).reads[0].credentials).toEqual(["DOOR"]);
});

test.each([
  [{ header: ["A: b"] }, "--header is for an address"],
  [{ write: URL, read_header: ["A: b"] }, "--read-header is for an address"],
  [{ write: "post", body: "{text}" }, "--body is for an address"],
  ...["ftp://a.invalid", "a.invalid/hook", "localhost:80/a", "https://{host}/x", "${HOOK}{path}", "${TOOLS}/post"].map(
    (write) => [{ write }, "--write is not an address"],
  ),
  ...['{"text":{text}}', '{"text":"fixed"}', '{"a":"${DOOR}","b":"{text}"}'].map((body) => [{ body }, "not a body"]),
  [{ read: URL, header: ["Authorization"] }, "a colon"],
  [{ read: URL, header: ["A: b\nC: d"] }, "a colon"],
  [{ read: URL, header: ["X-Door: $DOOR"] }, "needs braces"],
  [{ credential: ["open-1"] }, "not its value"],
  [{ read: `${URL}?q=\${GONE}` }, "GONE is not set"],
])("%j is refused: %s", async (flags, words) => {
  await expect(calls(flags)).rejects.toThrow(words);
});

test("the headers of an address that is sent to reach no other host", () => {
  const flags = { header: ["A: 1", "Content-Type: a/b"], read_header: ["B: 2"] };
  const { send, reads } = callsOf(URL, [`${URL}/all`, "https://service.invalid.other.invalid", "${HOOK}"], flags);
  const own = { a: "1", "content-type": "a/b" };
  expect([send, ...reads].map(({ headers }) => headers)).toEqual([own, { ...own, b: "2" }, { b: "2" }, { b: "2" }]);
  expect(destinationOf({ publish: URL, read_back: "{url}", header: ["A: 1"] }).read.headers).toEqual({});
  expect(() => destinationOf({ publish: URL, read_back: "{url}", ...flags })).toThrow("--read-header is for");
});

test("a field that nothing would fill is refused, and the braces of a shell, jq or a query are not", () => {
  const to = (publish, read_back) => () => destinationOf({ publish, read_back });
  expect(to(`${URL}?say={text}`, "cat")).toThrow("--publish holds {text}");
  expect(to(`${URL}/{id}`, "cat")).toThrow("--publish holds {id}");
  expect(to("post", "{site}/posts")).toThrow("--read-back holds {site}");
  expect(to('text=$(cat); post "${text}" | jq {id}', "list | jq {text}")).not.toThrow();
  expect(to(`${URL}?query={me}`, `${URL}/{id}`)).not.toThrow();
});

test.each([
  [undefined, "application/json", '{"text":"a \\"b\\""}'],
  ["{text}", "text/plain;charset=utf-8", 'a "b"'],
])("the body %s is sent as %s", async (template, type, body) => {
  const { send } = await calls({ write: "${HOOK}", body: template });
  expect(carrying(send, 'a "b"')).toMatchObject({ headers: { "content-type": type }, body, credentials: ["HOOK"] });
});
