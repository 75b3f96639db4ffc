import { expect, test } from "vitest";
import { CHECK, eventually, Sandbox } from "../support/sandbox.ts";
import { claimNew, codeOf, eventsOf, open, refused, skipMinutes } from "./open.ts";

const agent = "me";

async function withoutGit(goal = {}) {
  const pawl = await open(new Sandbox({}, { git: false }));
  await pawl.goalAdd({ objective: "Tidy", id: "g", ...goal });
  return pawl;
}

test("the tick works without git, and an agent's word is never shown as verified", async () => {
  const pawl = await withoutGit();
  const todo = (await pawl.todoAdd({ title: "Sweep" })).todo.id;
  expect(await pawl.quotaShouldRun({ agent })).toMatchObject({ should_run: true, todo: { id: todo, title: "Sweep" } });
  await pawl.todoClaim({ agent });
  expect(await codeOf(pawl.quotaSpendSlot({ agent }))).toBe("nothing_written_back");
  expect((await refused(pawl.todoComplete({ todo, agent }))).fields.result_kind).toBe("validation_failed");
  expect((await pawl.todoComplete({ todo, agent, evidence: "Swept" })).todo).toMatchObject({
    status: "done",
    verified: false,
  });
  expect((await pawl.quotaSpendSlot({ agent, slots: 3 })).quota.spent_slots).toBe(3);
  expect((await pawl.quotaSpendSlot({ agent, slots: 9 })).quota.spent_slots).toBe(3);
  expect(await pawl.quotaShouldRun({ agent })).toMatchObject({ should_run: false, state: "waiting" });
});

test.each([{ check: [CHECK] }, { scope: ["src/**"] }])(
  "a goal with %j cannot be claimed without git",
  async (terms) => {
    expect(await codeOf(claimNew(await withoutGit(terms), { title: "Sweep" }))).toBe("no_git");
  },
);

test("a live lease refuses every claim, and only its holder writes back", async () => {
  const pawl = await withoutGit();
  const held = await claimNew(pawl, { title: "Sweep" });
  const other = { ...held, agent: "you" };
  for (const claim of [held, other]) expect(await codeOf(pawl.todoClaim(claim))).toBe("not_claimable");
  expect(await codeOf(pawl.todoUpdate({ ...other, note: "Mine" }))).toBe("not_holder");
  expect(await codeOf(pawl.todoComplete({ ...other, evidence: "Mine" }))).toBe("not_holder");
  expect(await codeOf(pawl.todoRelease(other))).toBe("not_holder");
  expect((await pawl.todoRelease({ todo: held.todo })).todo.status).toBe("open");
});

test("progress reaches the next claim, and history lists the turns from the newest", async () => {
  const pawl = await withoutGit();
  await pawl.todoUpdate({ ...(await claimNew(pawl, { title: "Sweep" })), note: "The hall is left" });
  await pawl.quotaSpendSlot({ agent });
  expect((await pawl.todoClaim({ agent: "you" })).handoff).toBe("The hall is left");
  expect((await pawl.history()).turns).toMatchObject([
    { agent: "you", result_kind: null },
    { agent, result_kind: "validated_progress" },
  ]);
  expect(await pawl.history({ limit: 1 })).toMatchObject({ turns: [{ agent: "you" }], total: 2 });
});

test("a lease that ran out frees its todo, and its turn is fenced out under the same name", async () => {
  const pawl = await withoutGit();
  const held = await claimNew(pawl, { title: "Sweep" });
  const turn = (await pawl.history()).turns[0].id;
  skipMinutes(31);
  expect(await codeOf(pawl.todoComplete({ ...held, evidence: "Late" }))).toBe("no_lease");
  expect((await pawl.turnShow({ turn })).turn.result_kind).toBe("host_failure");
  await pawl.todoClaim(held);
  expect(await codeOf(pawl.todoComplete({ ...held, turn, evidence: "Late" }))).toBe("lease_lost");
});

test("an update renews the lease", async () => {
  const pawl = await withoutGit();
  const held = await claimNew(pawl, { title: "Sweep" });
  skipMinutes(20);
  const { turn } = await pawl.todoUpdate({ ...held, note: "Half" });
  expect(Date.parse(turn.expires_at) - Date.parse(turn.started_at)).toBeGreaterThanOrEqual(50 * 60_000);
});

test("the owner's todo holds what comes after it, shows in the inbox, and costs nothing", async () => {
  const pawl = await withoutGit();
  const todo = (await pawl.todoAdd({ title: "Get a key", for: "owner" })).todo.id;
  await pawl.todoAdd({ title: "Use it", after: [todo] });
  expect((await pawl.quotaShouldRun()).state).toBe("operator_gate");
  expect(await codeOf(pawl.todoClaim({ todo, agent }))).toBe("not_claimable");
  expect((await pawl.inbox()).todos).toMatchObject([{ id: todo }]);
  await pawl.todoComplete({ todo });
  expect(await pawl.quotaShouldRun()).toMatchObject({ todo: { title: "Use it" }, quota: { spent_slots: 0 } });
});

test("should-run sees past a lease that ran out, and records nothing", async () => {
  const pawl = await withoutGit();
  await claimNew(pawl, { title: "Sweep" });
  const before = await eventsOf(pawl, "g");
  const restore = skipMinutes(31);
  expect((await pawl.quotaShouldRun({ agent: "you" })).state).not.toBe("focus_wait");
  restore();
  expect(await eventsOf(pawl, "g")).toEqual(before);
});

test.each(["字", "😀", '"', "\\", '"字', "\ud800"])(
  "should-run stays under 1 KB when all its text is %j",
  async (unit) => {
    const pawl = await withoutGit();
    const title = unit.repeat(500 / unit.length);
    const long = 1 / 3;
    await pawl.quotaSet({
      compute: long,
      window_hours: 8_000 + long,
      slot_minutes: long / 10,
      max_cost: long / 1_000,
      max_turns: 1_000_000,
    });
    await pawl.todoAdd({ title });
    const ready = await pawl.quotaShouldRun();
    await pawl.ask({ title });
    const { reason } = await pawl.quotaShouldRun();
    const worst = {
      ...ready,
      reason,
      route: "user_action_required",
      quota: { ...ready.quota, next_eligible_at: new Date() },
    };
    expect(Buffer.byteLength(JSON.stringify(worst))).toBeLessThan(1_024);
  },
);

test("STATE.md follows a claim by itself, by the time of closing, and never after a later write's", async () => {
  const box = new Sandbox({}, { git: false });
  const pawl = await open(box);
  await pawl.goalAdd({ objective: "Keep going", id: "g" });
  for (const title of ["First", "Second", "Third"]) await pawl.todoAdd({ title });
  const shows = ({ turn }) => box.read(".pawl/goals/g/STATE.md").includes(turn.id);
  const first = await pawl.todoClaim({ agent: "a" });
  await eventually("the view", () => shows(first));

  const second = await pawl.todoClaim({ agent: "b" });
  await pawl.todoComplete({ todo: second.todo.id, agent: "b", evidence: "Done" });
  expect(box.read(".pawl/goals/g/STATE.md")).toMatch(new RegExp(`${second.turn.id}.*validated_completion`));
  const third = await pawl.todoClaim({ agent: "c" });
  await pawl.close();
  expect(shows(third)).toBe(true);
});
