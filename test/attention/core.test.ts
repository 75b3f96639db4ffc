import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { classify, compress, route } from "../../src/attention.ts";
import { DAY } from "../../src/kernel/duration.ts";

const SEEDED = { seed: 4, numRuns: 300 };
const SENSITIVE = ["scope", "cost", "write_access", "acceptance", "publish", "Production", "private-data"];
const WAYS = [
  { consumer: "human" },
  { consumer: "human", policy: "any_default" },
  { consumer: "ai" },
  { consumer: "ai", policy: "safe_only" },
  { consumer: "ai", policy: "any_default" },
];

const VALUES = [false, 0, "", "keep"];
const anyItem = fc.record(
  {
    kind: fc.constantFrom("naming", "style", "test", null, ...SENSITIVE),
    options: fc.constantFrom(
      [],
      VALUES.map((value) => ({ value, label: `Say ${value}` })),
    ),
    default: fc.constantFrom(null, ...VALUES),
    reversible: fc.constantFrom(true, true, false),
    stakes: fc.constantFrom("low", "LOW", "medium", "Medium", "high", "HIGH"),
    held: fc.nat(2),
    waited_ms: fc.constantFrom(0, DAY, 3 * DAY),
  },
  { requiredKeys: [] },
);
const anyItems = fc
  .array(anyItem, { maxLength: 30, size: "max" })
  .map((items) => items.map((item, i) => Object.freeze({ ...item, id: `q${i}`, title: `Question ${i}` })));

const ids = (list) => list.map(({ id }) => id);
const isHigh = ({ stakes, kind }) => stakes?.toLowerCase() === "high" || SENSITIVE.includes(kind);
const hasDefault = (item) => (item.default ?? null) !== null;
const isSafe = (item) => item.reversible === true && hasDefault(item) && !isHigh(item);
const forAll = (holds) => fc.assert(fc.property(anyItems, fc.constantFrom(...WAYS), holds), SEEDED);

describe("for any items", () => {
  test("each ends in exactly one of applied, shown, overflow and deferred", () => {
    forAll((items, way) => {
      const { applied, shown, overflow, deferred } = route(items, way);
      expect(ids([...applied, ...shown, ...overflow, ...deferred]).sort()).toEqual(ids(items).sort());
      expect(way.consumer === "ai" ? [...shown, ...overflow] : deferred).toEqual([]);
      expect(shown.length).toBe(overflow.length > 0 ? 4 : Math.min(shown.length, 4));
    });
  });

  test("only what is safe takes its default, unless an AI consumer has any_default", () => {
    let safe = 0;
    forAll((items, way) => {
      const isFree = way.consumer === "ai" && way.policy === "any_default";
      const expected = items.filter(isFree ? hasDefault : isSafe);
      const applied = expected.map((item) => ({
        id: item.id,
        value: item.default,
        via: isSafe(item) ? "default" : "policy",
      }));
      expect(route(items, way).applied).toEqual(applied);
      expect(classify(items)).toEqual({
        autoDefault: items.filter(isSafe),
        mustDecide: items.filter((item) => !isSafe(item)),
      });
      safe += items.filter(isSafe).length;
    });
    expect(safe).toBeGreaterThan(100);
  });

  test("the order is stable: ties keep the order given, and taking an item out moves no other", () => {
    const waiting = (items) => ids(route(items, { consumer: "ai" }).deferred);
    const rank = (item) => {
      const level = isHigh(item) ? 2 : item.stakes?.toLowerCase() === "low" ? 0 : 1;
      const [held, waited] = [item.held ?? 0, item.waited_ms ?? 0];
      return Math.min(2, level + Number(waited >= 3 * DAY)) * 100 + held * 10 + waited / DAY;
    };
    forAll((items) => {
      const order = waiting(items);
      expect(order).toEqual(ids(items.filter((item) => !isSafe(item)).sort((a, b) => rank(b) - rank(a))));
      const { shown, overflow } = route(items, { consumer: "human" });
      expect(ids([...shown, ...overflow])).toEqual(order);
      expect(waiting(items.filter(({ id }) => id !== order[0]))).toEqual(order.slice(1));
    });
  });
});

test("any value is routed, or refused with a clear error", () => {
  const keys = ["id", "title", "detail", "kind", "options", "default", "reversible", "stakes", "held"];
  const odd = fc.dictionary(fc.constantFrom(...keys), fc.anything({ withBigInt: true }), { maxKeys: 2 });
  const item = fc.oneof(
    fc.anything(),
    odd.map((fields) => ({ id: "a", title: "A", ...fields })),
  );
  const ends = new Set();
  const property = fc.property(item, (given) => {
    try {
      ends.add(route([given], { consumer: "human" }).shown.length);
    } catch (error) {
      ends.add(error.code);
    }
  });
  fc.assert(property, { ...SEEDED, numRuns: 2_000 });
  expect(ends).toEqual(new Set([1, "bad_item"]));
});

test("a card has all five parts, and one with no options is an approval", () => {
  const item = {
    id: "a",
    title: "Drop it?",
    detail: "No backup.",
    options: ["keep", { label: "Drop", value: 0 }],
    default: 0,
    kind: "production",
  };
  expect(compress(item)).toEqual({
    ...{ id: "a", headline: "Drop it?", must_know: "No backup.", decision: "Answer keep or 0." },
    options: [
      { value: "keep", label: "keep" },
      { value: 0, label: "Drop" },
    ],
    consequence_if_ignored: "It stays open, and nothing is decided for you.",
    ...{ default_if_ignored: 0, reversible: false, stakes: "high" },
  });
  const [approval] = compress([{ id: "b", title: "Go?" }]);
  expect(approval).toMatchObject({
    must_know: "Go?",
    options: [{ value: "approve" }, { value: "reject" }],
    stakes: "medium",
  });
});

test.for([
  [{ stakes: "critical" }, 'stakes "critical"'],
  [{ reversible: "false" }, "true or false"],
  [{ title: " " }, "title"],
  [{ id: undefined }, "Item 2: id"],
  [{ id: "a" }, 'Two items have the id "a"'],
  [{ options: ["x", "y"], default: "z" }, "not among the options"],
  [{ options: [{ value: 1 }], default: "1" }, "not among the options"],
  [{ options: ["x", "X"] }, "given twice"],
  [{ options: [{ label: "x" }] }, "options"],
  [{ default: Number.NaN }, "default"],
])("an item with %j is refused by all three", ([fault, words]) => {
  const items = [
    { id: "a", title: "A" },
    { id: "b", title: "B", ...fault },
  ];
  for (const call of [classify, compress, (list) => route(list, { consumer: "ai" })])
    expect(() => call(items)).toThrow(words);
});

test("an unknown consumer or policy is refused, not guessed", () => {
  for (const way of [undefined, {}, { consumer: "robot" }, { consumer: "ai", policy: "all" }])
    expect(() => route([], way)).toThrow("is not valid");
});
