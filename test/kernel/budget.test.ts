import { expect, test } from "vitest";
import { parseQuietHours, sendingTime } from "../../src/kernel/budget.ts";
import { DAY, HOUR, MINUTE, SECOND } from "../../src/kernel/duration.ts";

const NOON = 10 * DAY + 12 * HOUR;

/** "delay, and for how many minutes". `sent` is how many hours ago each interruption was. */
function when({
  haste = "working",
  waited = 0,
  isHigh = false,
  sent = [],
  quiet = "",
  failure = null,
  perDay = 6,
  trying = [],
}) {
  const interruptions = sent.map((hours) => ({ at: NOON - hours * HOUR, trying, reached: [] }));
  const news = { since: waited === null ? null : NOON - waited * MINUTE, isHigh };
  const budget = { perDay, quiet: parseQuietHours(quiet) ?? null };
  const { at, delay } = sendingTime({ failure }, news, haste, budget, { now: NOON, msOfDay: 12 * HOUR, interruptions });
  return delay === null ? "now" : `${delay} ${(at - NOON) / MINUTE}`;
}

const failed = (count, retryAfterMs = null) => ({ at: NOON, count, retryAfterMs });
const SPENT = [23, 20, 16, 12, 8, 4];

test.for([
  [{}, "gathering 30"],
  [{ waited: 30 }, "now"],
  [{ waited: 30, sent: [1] }, "gathering 180"],
  [{ waited: 30, sent: [20, 16, 12, 8] }, "gathering 240"],
  [{ isHigh: true, sent: [0.1, 0.1] }, "now"],
  [{ isHigh: true, sent: [0] }, "gathering 5"],
  [{ haste: "pausing" }, "now"],
  [{ haste: "pausing", sent: [1] }, "gathering 180"],
  [{ haste: "pausing", isHigh: true, sent: [0] }, "now"],
  [{ haste: "blocked", sent: [0.1, 0.1] }, "now"],
  [{ isHigh: true, sent: [1, 1, 1] }, "gathering 60"],
  [{ haste: "leaving", sent: [0, 0, 0, 0, 0] }, "now"],
  [{ haste: "leaving", waited: null, sent: [1] }, "gathering 180"],
  [{ haste: "blocked", waited: null, sent: [1] }, "gathering 180"],
  [{ haste: "asked", waited: null, sent: [0] }, "now"],
  [{ haste: "asked", isHigh: true, sent: SPENT }, "budget 60"],
  [{ haste: "leaving", sent: SPENT }, "budget 60"],
  [{ haste: "asked", sent: SPENT, perDay: 2 }, "budget 960"],
  [{ haste: "asked", isHigh: true, quiet: "11:30-13:00" }, "quiet_hours 60"],
  [{ haste: "asked", quiet: "12-8" }, "quiet_hours 1200"],
  [{ haste: "asked", quiet: "22-12" }, "now"],
  [{ haste: "asked", sent: SPENT, quiet: "12:30-14" }, "budget 120"],
  [{ failure: failed(3) }, `retry ${(32 * SECOND) / MINUTE}`],
  [{ failure: failed(50) }, "retry 60"],
  [{ haste: "asked", failure: failed(50) }, "now"],
  [{ haste: "asked", failure: failed(1, MINUTE) }, "retry 1"],
  [{ haste: "asked", sent: [0], trying: ["channel"] }, "sending 0.5"],
  [{ haste: "asked", sent: [1], trying: ["channel"] }, "now"],
])("news with %j goes: %s", ([facts, expected]) => {
  expect(when(facts)).toBe(expected);
});

test("quiet hours are two times of day", () => {
  expect(["22:00-08:00", "22 - 8", "２２：００～８：００"].map(parseQuietHours)).toEqual(
    Array(3).fill({ from: 1320, to: 480 }),
  );
  expect(["", "22", "8-8", "0-24", "25-8", "22:60-8", "10pm-8am", "1-2-3", "24:30-8"].filter(parseQuietHours)).toEqual(
    [],
  );
});
