import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { DAY, HOUR, MINUTE } from "../../src/kernel/duration.ts";
import { ENGLISH } from "../../src/kernel/language.ts";
import { announce } from "../../src/operations/notify/announce.ts";
import { openStore } from "../../src/store/open-store.ts";
import { OWNER } from "../kernel/facts.ts";
import { SQLITE, withGoal } from "../store/engines.ts";

const anyDecision = fc.record({
  minute: fc.nat(24 * 60 - 1),
  goal: fc.constantFrom("g", "h"),
  stakes: fc.constantFrom("low", "low", "medium", "medium", "high"),
  reversible: fc.boolean(),
  default: fc.constantFrom("a", "a", undefined),
  kind: fc.constantFrom("style", "naming", undefined, undefined, undefined, "publish"),
  no_block: fc.boolean(),
});

const isSafe = (asked) => asked.reversible && asked.default && asked.stakes !== "high" && asked.kind !== "publish";

test.for([
  [1, "working"],
  [2, "blocked"],
  [3, "asked"],
])(
  "100 decisions in a day (seed %i, %s) interrupt at most 6 times, and none is lost or defaulted unsafely",
  async ([seed, haste]) => {
    const start = Date.UTC(2030, 0, 1);
    vi.useFakeTimers({ toFake: ["Date"], now: start });
    onTestFinished(() => void vi.useRealTimers());
    const { box, pawl } = await withGoal(SQLITE);
    await pawl.goalAdd({ objective: "Another", id: "h" });
    await pawl.notifyAdd({ command: "test ! -s ../down && cat >> ../sent.jsonl" });
    const store = await openStore(box.env.PAWL_HOME, undefined);
    onTestFinished(() => store.close());
    const sender = { store, caller: OWNER, t: ENGLISH, env: box.env, home: box.env.PAWL_HOME };

    const decisions = fc
      .sample(fc.noBias(anyDecision), { seed, numRuns: 100 })
      .map((each, i) => ({ ...each, title: `Decision ${i}?` }));
    const [asked, answered, times] = [new Map(), new Set(), []];
    for (let now = 0; now < (2 * DAY) / MINUTE; now += 5) {
      vi.setSystemTime(start + now * MINUTE);
      box.write("../down", now >= 30 && now < 120 ? "down" : "");
      for (const { minute, ...decision } of decisions.filter(({ minute }) => minute >= now && minute < now + 5))
        asked.set((await pawl.ask({ ...decision, option: ["a", "b"], agent: "ann" })).gate.id, decision);
      for (const { batch } of (await announce(sender, haste)).sent.filter(({ delivery }) => delivery.delivered)) {
        times.push(Date.now());
        // The owner answers half of each batch.
        for (const { id } of batch.cards.slice(0, 2))
          answered.add((await pawl.inboxAnswer({ gate: id, value: "b" })).gate.id);
      }
    }

    const batches = box
      .read("../sent.jsonl")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(batches).toHaveLength(times.length);
    const inADay = (from) => times.filter((time) => time >= from && time < from + DAY).length;
    expect(Math.max(...times.map(inADay))).toBeLessThanOrEqual(6);
    expect(inADay(start)).toBeGreaterThanOrEqual(4);
    if (haste !== "asked") expect(times[inADay(start) - 1] - start).toBeGreaterThan(6 * HOUR);
    const carried = batches.flatMap(({ cards }) => cards.map(({ id }) => id));
    expect([new Set(carried).size, Math.max(...batches.map(({ cards }) => cards.length))]).toEqual([carried.length, 4]);

    const ids = (meets) => [...asked].flatMap(([id, decision]) => (meets(decision, id) ? id : [])).sort();
    const { gates } = await pawl.inboxLog({ all: true });
    const logged = (status) => gates.flatMap((gate) => (gate.status === status ? gate.id : [])).sort();
    expect([asked.size, logged("defaulted").length > 10]).toEqual([100, true]);
    expect(logged("defaulted")).toEqual(ids(isSafe));
    expect(logged("answered")).toEqual([...answered].sort());
    const waiting = (await pawl.inbox({ all: true })).cards.map(({ id }) => id).sort();
    expect(waiting).toEqual(ids((decision, id) => !isSafe(decision) && !answered.has(id)));
    expect((await pawl.digest({ since: "3d" })).interruptions).toBe(times.length);
  },
);
