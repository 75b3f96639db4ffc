import { expect, test } from "vitest";
import { checkedTarget, shownAddress } from "../../src/channels/target.ts";
import { target } from "./fixtures.ts";

test.each([
  ["ntfy", "my_topic-1", "https://ntfy.sh/my_topic-1"],
  ["ntfy", "http://ada:pw@n.test:8080/topic/?auth=x", "http://ada:pw@n.test:8080/topic?auth=x"],
  ["slack", " HTTPS://Hooks.test/a/B#c\n", "https://hooks.test/a/B"],
  ["command", " cat >>log ", "cat >>log"],
  ["desktop", "", ""],
] as const)("a %s address %j is kept as %j", (kind, given, address) => {
  const checked = checkedTarget(target(kind, given));
  expect(checked).toEqual(target(kind, address));
  expect(checkedTarget(checked)).toEqual(checked);
});

test.each([
  ["webhook", "file:///HIDDEN", null],
  ["webhook", "h.test/HIDDEN", null],
  ["webhook", "https://h.test:port/HIDDEN", null],
  ["webhook", "https://h.test/HIDDEN", "whsec_HIDDEN!"],
  ["feishu", "https://h.test/HID DEN", null],
  ["feishu", "https://h.test/HIDDEN", " "],
  ["slack", "https://h.test/HIDDEN", "HIDDEN"],
  ["ntfy", "ntfy.sh/HIDDEN", null],
  ["ntfy", "HIDDEN".repeat(11), null],
  ["ntfy", "https://n.test/?HIDDEN", null],
  ["ntfy", "https://n.test/HIDDEN.x", null],
  ["ntfy", "https://a:HIDDEN@n.test/t", "tk_HIDDEN"],
  ["ntfy", "topic", "tk_HIDDEN\nx"],
  ["command", " ", null],
  ["command", "cat", "HIDDEN"],
  ["desktop", "", "HIDDEN"],
] as const)("%s %j with the secret %j is refused, and not repeated", (kind, address, secret) => {
  const discreet = expect.stringMatching(/^(?!.*HID).+\.$/);
  expect(() => checkedTarget(target(kind, address, secret))).toThrow(
    expect.objectContaining({ code: "bad_value", exitCode: 2, message: discreet, hint: discreet }),
  );
});

test("of a URL only the origin is shown", () => {
  expect(shownAddress(target("webhook", "https://ada:pw@h.test:8443/a?b"))).toBe("https://h.test:8443/…");
  expect(shownAddress(target("command", "cat >>log"))).toBe("cat >>log");
});
