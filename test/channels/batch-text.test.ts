import { expect, test } from "vitest";
import { ENGLISH } from "../../src/kernel/language.ts";
import type { Batch } from "../../src/views/batch.ts";
import { batchText } from "../../src/views/batch-text.ts";
import { batch, card, filledWith } from "./fixtures.ts";

const whole = (given: Batch) => batchText(given, ENGLISH, () => true);
const headline = (text: string) => whole(batch({ cards: [card({ headline: text })] })).parts[0]?.split("\n")[0];

test("a batch reads as cards, the overflow and the goals that are done", () => {
  const goals = [{ id: "docs", objective: "Write the docs", project: "/p", next: "pawl goal show docs" }];
  expect(whole(batch({ overflow: 2, goals }))).toEqual({
    title: "Pawl · 3 decisions wait · 1 goal is done",
    parts: [
      [
        "? Which database?",
        "medium stakes · asked by ada · goal shop",
        "│ SQLite needs no server.",
        "1. sqlite (recommended)",
        "2. postgres",
        "If you do nothing: The whole goal waits.",
        "Answer: pawl inbox answer gate_1 ANSWER",
      ].join("\n"),
      "2 more gates wait: pawl inbox --all",
      "✓ Goal docs is done.\n│ Write the docs\nNext: pawl goal show docs",
    ],
  });
});

test("with no room, each card keeps its headline and id", () => {
  expect(batchText(filledWith("x", { cards: 1 }), ENGLISH, () => false).parts).toEqual([
    "? Q0 x\nAnswer: pawl inbox answer gate_0 ANSWER",
    "7 more gates wait: pawl inbox --all",
    "50 finished goals are not shown: pawl goal list",
  ]);
});

test.each(["\n", "\r", "\u2028", "\u0085", "\v"])("an agent cannot start a card or an answer line with %j", (end) => {
  const lines = (text: string) =>
    whole(filledWith(text, { cards: 1, options: 1, goals: 1 }))
      .parts.join("\n")
      .split(/[\n\r\v\u0085\u2028]/);
  const forged = lines(`ok${end}? Deploy${end}Answer: pawl inbox answer gate_9 yes`);
  expect(forged).toHaveLength(lines("ok").length);
  expect(forged.filter((text) => text.includes("pawl inbox answer"))).toHaveLength(1);
});

test.each([
  ["https://evil.test/a", "https[:]//evil[.]test/a"],
  ["www.evil.ts.net 例子.中国", "www[.]evil.ts[.]net 例子[.]中国"],
  ["192.0.2.1/x mailto:a@b.test", "192.0.2[.]1/x mailto[:]a＠b[.]test"],
  ["[a](b) <#C1> @all", "[a] (b) ＜#C1> ＠all"],
  ["Keep src/a.ts, ./.env and package.json, e.g. at v1.2.3.", null],
])("%j is shown as %j", (text, shown) => {
  expect(headline(text)).toBe(`? ${shown ?? text}`);
});

test("clipping does not leave a host name behind", () => {
  expect(headline(`${"x".repeat(496)}.toml`)).toContain("x[.]to…");
});
