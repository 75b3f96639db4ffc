// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are what an owner types
import { expect, test } from "vitest";
import { parseKill } from "../../src/capabilities/connector/kill.ts";
import { termsOf } from "../../src/packs/connector/terms.ts";
import { FLAGS } from "./bench.ts";

const [ENV, URL] = [{ DOOR: "opensesame" }, "https://service.invalid/stats"];
const termsWith = (flags) => termsOf({ ...FLAGS, ...flags }, ENV);

test.each([
  { read: `${URL}?api_key=opensesame` },
  { read: `${URL}?key=opensesame` },
  { read: "https://ann:opensesame@service.invalid" },
  { read: URL, header: ["Authorization: Bearer opensesame"] },
  { read: URL, header: ["X-Api-Key: opensesame"] },
  { read: URL, header: ["Cookie: id=opensesame"] },
  { read: URL, header: ["X-Door: opensesame"], credential: ["DOOR"] },
  { write: "post --token opensesame" },
  { write: "post", read_back: `curl -u ann:opensesame ${URL}` },
  { measure: "PASSWORD=opensesame count" },
])("%j is refused for its secret, which is not said back", (flags) => {
  const silent = expect.not.stringContaining("opensesame");
  const error = { code: "literal_secret", message: silent, hint: expect.stringContaining("${NAME}") };
  expect(() => termsWith(flags)).toThrow(expect.objectContaining(error));
});

test.each([
  { read: `${URL}?token=\${DOOR}&max_tokens=1000` },
  { read: "${DOOR}" },
  { read: URL, header: ["Authorization: Bearer ${DOOR}", "Cookie: session=${DOOR}"] },
  { read: `curl -u "ann:$DOOR" -H "Authorization: token $DOOR" ${URL}`, credential: ["DOOR"] },
  { read: 'stats --token "$DOOR" --password $(cat file)', credential: ["DOOR"] },
])("%j names its credential", (flags) => {
  expect(termsWith(flags).read.credentials).toEqual(["DOOR"]);
});

test.each([
  [{ kill: undefined }, "needs a kill condition"],
  [{ cap: 0.5 }, "does not cover one call"],
  [{ price: 0, cost_metric: "cost" }, "count as free"],
  [{ read_back: "list" }, "--read-back needs --write"],
  [{ header: ["A: b"] }, "is for an address"],
  [{ read: "ftp://service.invalid" }, "--read is not an address"],
  [{ read: URL, header: ["Authorization"] }, "a colon"],
  [{ read: URL, header: ["X-Door: $DOOR"] }, "needs braces"],
  [{ credential: ["open-1"] }, "not its value"],
  [{ read: `${URL}?q=\${GONE}` }, "GONE is not set"],
])("%j is refused: %s", (flags, words) => {
  expect(() => termsWith(flags)).toThrow(words);
});

test("the owner's content type takes the place of Pawl's", () => {
  const { write } = termsWith({ write: URL, write_field: "text", header: ["content-type: a/b"] });
  expect(write.send.headers).toEqual({ "content-type": "a/b" });
});

test("a kill condition that could be misread is not taken", () => {
  const wrong = ["below", "below 1,5", "below NaN", "below 5 after 3", "below 5 after 0 reads", "flat", "flat for 0s"];
  expect(wrong.filter(parseKill)).toEqual([]);
});
