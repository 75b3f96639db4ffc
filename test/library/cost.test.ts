import { describe, expect, onTestFinished, test, vi } from "vitest";
import { costText } from "../../src/views/cost-text.ts";
import { ENGINES, SQLITE, withGoal } from "../store/engines.ts";
import { CHECK, MEND, Sandbox, say } from "../support/sandbox.ts";
import { codeOf, open } from "./open.ts";

/** Each is a goal, a host, a time, slots, wasted slots, input tokens, output tokens and dollars. */
function charge(engine, box, charges) {
  const value = (each) => (typeof each === "string" ? `'${each}'` : String(each));
  const rows = charges.map(([goal, host, at, ...rest], i) =>
    [`turn_${i}`, goal, host, +new Date(at), ...rest].map(value),
  );
  const columns = "turn_id, goal_id, host, at, slots, wasted_slots, input_tokens, output_tokens, cost_usd";
  return engine.sql(box, `insert into charges (${columns}) values (${rows.join("), (")})`);
}

function inZone(zone) {
  vi.stubEnv("TZ", zone);
  onTestFinished(() => void vi.unstubAllEnvs());
}

describe.each(ENGINES)("on $name", (engine) => {
  engine.test("turns are summed by goal, host and local day, and what is unknown stays so", async () => {
    const { box, pawl } = await withGoal(engine);
    expect(costText(await pawl.cost())).toBe("No turns yet.");
    await pawl.goalAdd({ objective: "Another", id: "h" });
    inZone("Asia/Kathmandu");
    await charge(engine, box, [
      ["g", "claude", "2025-03-01T18:14:59.999Z", 3, 0, 1000, 200, 0.1],
      ["g", "claude", "2025-03-01T18:15:00Z", 2, 2, 10, null, 0.2],
      ["g", "claude", "2025-03-01T18:16:00Z", 1, 1, null, null, null],
      ["h", "codex", "2025-03-02T10:00:00Z", 3, 0, 5e9, 1, null],
      ["h", null, Date.now() - 60_000, 1, 0, null, null, null],
    ]);
    const report = await pawl.cost();
    expect(report.totals).toEqual({
      ...{ turns: 5, slots: 10, input_tokens: 5e9 + 1010, output_tokens: 201, cost_usd: 0.3 },
      ...{ uncounted_turns: 2, unpriced_turns: 3 },
      ...{ wasted_turns: 2, wasted_slots: 3, wasted_cost_usd: 0.2, wasted_share: 0.3 },
    });
    expect(report.goals).toMatchObject([
      { goal: "g", turns: 3, cost_usd: 0.3, wasted_share: 0.5 },
      { goal: "h", turns: 2, cost_usd: null, wasted_cost_usd: null },
    ]);
    expect(report.hosts.map(({ host }) => host)).toEqual(["claude", "codex", null]);
    expect(report.days.slice(1)).toMatchObject([
      { day: "2025-03-02", turns: 3 },
      { day: "2025-03-01", turns: 1, wasted_cost_usd: 0 },
    ]);
    expect(costText(report)).toMatch(/^All .* \$0\.30 \+ 3 turns unknown +30% \(2 failed turns, \$0\.20\)$/m);
    expect(costText(report)).toMatch(/^ {2}by hand +1 +1 +unknown +unknown +none$/m);
    expect((await pawl.cost({ since: "1h" })).totals).toMatchObject({ turns: 1, cost_usd: null });
    expect((await pawl.cost({ goal: "g" })).totals.turns).toBe(3);
    expect(costText(await pawl.cost({ limit: 2 }))).toContain("1 more");
  });
});

test("a day that changes its clocks is still one day", async () => {
  const { box, pawl } = await withGoal(SQLITE);
  inZone("America/New_York");
  const times = ["2025-11-02T03:59Z", "2025-11-02T04:00Z", "2025-11-03T04:59Z", "2025-11-03T05:00Z"];
  await charge(
    SQLITE,
    box,
    times.map((at) => ["g", "shell", at, 1, 0, null, null, 0]),
  );
  expect((await pawl.cost()).days).toMatchObject([
    { day: "2025-11-03", turns: 1, cost_usd: 0 },
    { day: "2025-11-02", turns: 2 },
    { day: "2025-11-01", turns: 1 },
  ]);
});

test("a real run's failed turn is the wasted one, and other projects count only when asked for", async () => {
  const box = new Sandbox();
  const agent = box.agent(`[ $N = 1 ] || ${MEND}; ${say({ outcome: "done", usage: { cost_usd: 1.5 } })}`);
  await (await open(box)).run({ objective: "Mend", check: [CHECK], host_command: agent.flags[1] });
  const other = await open(new Sandbox(undefined, { env: { PAWL_HOME: box.env.PAWL_HOME } }));
  expect((await other.cost()).totals.turns).toBe(0);
  expect((await other.cost({ all_projects: true })).hosts).toMatchObject([
    { host: "shell", turns: 2, cost_usd: 3, wasted_turns: 1, wasted_cost_usd: 1.5, wasted_share: 0.5 },
  ]);
  expect(await codeOf(other.cost({ goal: "nothing" }))).toBe("unknown_goal");
});
