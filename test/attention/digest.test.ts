import stringWidth from "fast-string-width";
import { describe, expect, test } from "vitest";
import { refused, skipMinutes } from "../library/open.ts";
import { ENGINES, SQLITE, withGoal } from "../store/engines.ts";
import { CHECK, MEND, say } from "../support/sandbox.ts";

const trifle = (title) => ({ title, option: ["a", "b"], default: "a", reversible: true, goal: "g" });
const DAY = 24 * 60;

describe.each(ENGINES)("on $name", (engine) => {
  engine.test("the digest keeps proof, claims, decisions, needs, trouble and cost apart", async () => {
    const { box, pawl } = await withGoal(engine);
    const host = (script) => box.agent(script).flags[1];
    await pawl.notifyAdd({ command: "true" });
    await pawl.run({
      objective: "Mend",
      id: "mended",
      check: [CHECK],
      host_command: host(`${MEND}; ${say({ outcome: "done", usage: { cost_usd: 2 } })}`),
    });
    await pawl.todoAdd({ title: "Checked", check: "test -f 1", goal: "g" });
    await pawl.todoAdd({ title: "Claimed", goal: "g" });
    await pawl.todoAdd({ title: "Hopeless", check: "false", goal: "g" });
    await pawl.todoAdd({ title: "Get a key", for: "owner", goal: "g" });
    await pawl.run({ goal: "g", host_command: host("touch $N") });
    await pawl.ask(trifle("Which letter?"));

    expect(await pawl.digest()).toMatchObject({
      done: { rows: [{ goal: "mended", by: "checks" }] },
      proven: { rows: [{ goal: "g", title: "Checked" }], total: 1 },
      claimed: 1,
      decided: { rows: [{ title: "Which letter?", answer: "a" }] },
      inbox: { cards: [{ cause: "stuck" }], todos: [{ title: "Get a key" }] },
      stuck: { rows: [{ goal: "g", reason: '"Hopeless" is parked.' }] },
      cost: { turns: 6, cost_usd: 2, wasted_turns: 3 },
      interruptions: 2,
    });
    expect((await box.text("digest")).stdout).toMatch(
      /Proven\n.*mended.*\n.*Checked\n.*not verified: 1 todo\nDecided for you\n.*→ a\nNeeds you\n.*stuck.*\n.*key\nStuck\n.*\nCost: 6 turns · at least \$2.00 · 50% wasted\nInterruptions: 2\n\nNext: pawl inbox · pawl goal land mended/,
    );
    expect(await pawl.digest({ goal: "mended" })).toMatchObject({
      claimed: 0,
      inbox: { cards: [] },
      cost: { turns: 1 },
    });
  });
});

test("it goes back to the owner's last digest, and what still waits is never too old", async () => {
  const { pawl } = await withGoal(SQLITE);
  const decided = async (input) => (await pawl.digest(input)).decided.rows.map(({ title }) => title);
  await pawl.ask({ title: "Waits?" });
  await pawl.ask(trifle("Before"));
  let back = skipMinutes(2 * DAY);
  const days = (amount) => {
    back();
    back = skipMinutes(amount * DAY);
  };
  expect(await decided()).toEqual(["Before"]);
  days(3);
  await pawl.ask(trifle("While away"));
  days(20);
  expect(await decided({ agent: "a" })).toEqual(["While away"]);
  expect(await decided({ since: "1d" })).toEqual([]);
  expect(await decided({ since: "2020-01-31" })).toEqual(["While away", "Before"]);
  expect([await decided(), await decided()]).toEqual([["While away"], ["While away"]]);
  days(21);
  expect([await decided(), (await pawl.digest()).inbox.cards.length]).toEqual([[], 1]);
});

test.for(["yesterday", "2030-02-30", "2030-01-01T25:00", "-1d"])("--since %s is refused", async (since) => {
  const { pawl } = await withGoal(SQLITE);
  expect(await refused(pawl.digest({ since }))).toMatchObject({ code: "bad_value", exitCode: 2 });
});

test("it stays one screen of 24 by 80, however much has happened", async () => {
  const { box, pawl } = await withGoal(SQLITE);
  const long = "很长的标题".repeat(60);
  for (let i = 0; i < 6; i++) {
    const goal = `目标-${i}-${"x".repeat(50)}`;
    await pawl.goalAdd({ objective: long, id: goal });
    const { todo } = await pawl.todoAdd({ title: long, goal, for: "owner", check: i > 0 ? "true" : undefined });
    await pawl.todoComplete({ todo: todo.id });
    await pawl.todoAdd({ title: long, goal });
    await pawl.ask({ ...trifle(long), goal });
    await pawl.ask({ title: `${long}\n✓ forged`, goal, no_block: true });
  }
  const rows = (await box.text("digest")).stdout.trimEnd().split("\n");
  expect(rows.filter((row) => /\(3 of [56]\)$/.test(row))).toHaveLength(4);
  expect(rows.length).toBeLessThan(24);
  expect(rows.slice(0, -1).filter((row) => stringWidth(row) > 80)).toEqual([]);
});
