import { describe, expect, test } from "vitest";
import { withFile, withSteps } from "../contract/candidates.ts";
import { claimNew, eventsOf, open } from "../library/open.ts";
import { ENGINES, withGoal } from "../store/engines.ts";
import { CHECK, eventually, MEND, Sandbox } from "../support/sandbox.ts";
import { serving } from "./rig.ts";

describe.for(ENGINES)("on $name", (engine) => {
  engine.test("each action is refused on what has changed, and works on what is shown afresh", async () => {
    const { box, pawl } = await withGoal(engine);
    const server = await serving(box);
    const { todo } = await pawl.todoAdd({ title: "Sweep" });
    const own = (await pawl.todoAdd({ title: "Get a key", for: "owner" })).todo;
    const { gate } = await pawl.ask({ title: "Which?", option: ["a", "b"], no_block: true });
    const of = {
      gate: async () => (await server.get(`gates/${gate.id}`)).gate.version,
      todo: async () => (await server.get(`todos/${todo.id}`)).todo.version,
      own: async () => (await server.get(`todos/${own.id}`)).todo.version,
      contract: async () => (await server.get("goals/g")).versions.contract,
      notes: async () => (await server.get("goals/g/notes")).version,
      quota: async () => (await server.get("goals/g")).versions.quota,
    };
    let n = 0;
    const meanwhile = {
      gate: () => pawl.inboxSnooze({ gate: gate.id, for: `${++n}h` }),
      todo: () => pawl.todoEdit({ todo: todo.id, title: `Sweep ${++n}` }),
      own: () => pawl.todoEdit({ todo: own.id, title: `Get key ${++n}` }),
      contract: () => pawl.goalEdit({ objective: `Keep going ${++n}` }),
      notes: () => pawl.steer({ text: "Not seen yet" }),
      quota: () => pawl.quotaSet({ max_turns: 10 + ++n }),
    };
    const answerAgain = async () => {
      await pawl.inboxUndo({ gate: gate.id });
      await pawl.inboxAnswer({ gate: gate.id, value: "b" });
    };
    for (const [action, subject, input, expected, change = meanwhile[subject]] of [
      ["inbox-snooze", "gate", { gate: gate.id }, { gate: { snoozed_until: expect.any(String) } }],
      ["inbox-answer", "gate", { gate: gate.id, value: "a" }, { gate: { answer: "a" } }],
      ["inbox-undo", "gate", { gate: gate.id }, { gate: { status: "open" } }, answerAgain],
      ["todo-edit", "todo", { todo: todo.id, priority: 0 }, { todo: { priority: 0 } }],
      ["todo-retry", "todo", { todo: todo.id }, { todo: { status: "open" } }],
      ["todo-cancel", "todo", { todo: todo.id }, { todo: { status: "cancelled" } }],
      ["todo-complete", "own", { todo: own.id }, { todo: { status: "done", verified: false } }],
      ["todo-add", "contract", { goal: "g", title: "Dust" }, { todo: { title: "Dust" } }],
      ["steer", "contract", { goal: "g", text: "Gently" }, { corrections: [{ text: "Gently" }] }],
      ["steer-clear", "notes", { goal: "g", clear: true }, { corrections: [] }],
      ["goal-pause", "quota", { goal: "g" }, { goal: { state: "paused" } }],
      ["goal-resume", "quota", { goal: "g" }, { goal: { state: "eligible" } }],
      ["quota-set", "quota", { goal: "g", compute: 0.5 }, { quota: { compute: 0.5 } }],
    ]) {
      const seen = await of[subject]();
      await change();
      const before = await eventsOf(pawl, "g");
      expect(await server.act(action, { ...input, seen }), action).toMatchObject({
        status: 409,
        error: { code: "changed" },
      });
      expect(await eventsOf(pawl, "g"), action).toEqual(before);
      expect(await server.act(action, { ...input, seen: await of[subject]() }), action).toMatchObject(expected);
      expect((await eventsOf(pawl, "g"))[0].by, action).toEqual({ role: "owner", agent: null, surface: "dashboard" });
    }
  });

  engine.test("of several who act on one version at once, one wins", async () => {
    const { box, pawl } = await withGoal(engine);
    const servers = await Promise.all([serving(box), serving(box)]);
    const seen = (await servers[0].get("goals/g")).versions.quota;
    const tries = [1, 2, 3, 4, 5, 6].map((n) => servers[n % 2].act("quota-set", { goal: "g", max_turns: n, seen }));
    const won = (await Promise.all(tries)).filter(({ ok }) => ok);
    expect(won.map(({ quota }) => quota.max_turns)).toEqual([(await pawl.quotaStatus()).quota.max_turns]);
  });

  engine.test("any write is news: one of another process, one that no goal logs, and the dashboard's own", async () => {
    const { box, pawl } = await withGoal(engine);
    const server = await serving(box);
    const { heard, tellsOf } = await server.events();
    expect(heard[0]).toBe("change");
    await tellsOf(() => pawl.todoAdd({ title: "Sweep" }));
    await tellsOf(() => pawl.noteAdd({ text: "The broom is in the hall" }));
    const seen = (await server.get("goals/g")).versions.quota;
    await tellsOf(() => server.act("goal-pause", { goal: "g", seen }));
  });
});

test("work that goes on does not stop the owner from pausing or steering, and no action finishes an agent's todo", async () => {
  const box = new Sandbox();
  const pawl = await open(box);
  await pawl.goalAdd({ objective: "Tidy", id: "g" });
  const server = await serving(box);
  const { versions } = await server.get("goals/g");
  await pawl.todoComplete({ ...(await claimNew(pawl, { title: "Sweep" })), evidence: "Swept" });
  const { todo } = await pawl.todoAdd({ title: "Dust" });
  expect((await server.act("steer", { goal: "g", text: "Gently", seen: versions.contract })).status).toBe(200);
  expect((await server.act("goal-pause", { goal: "g", seen: versions.quota })).status).toBe(200);

  const seen = (await server.get(`todos/${todo.id}`)).todo.version;
  expect((await server.act("todo-complete", { todo: todo.id, evidence: "Done", seen })).error.code).toBe(
    "needs_verification",
  );
  expect((await server.act("todo-edit", { todo: todo.id, for: "owner", seen })).error.code).toBe("unknown_flag");
  expect((await pawl.todoShow({ todo: todo.id })).todo.status).toBe("open");
});

test("only the revision that was shown is confirmed", async () => {
  const { box, file } = await withFile();
  const server = await serving(box);
  await box.ok("goal", "amend", "g", "--file", file(withSteps({ goal: "Mend it well" })));
  const shown = await server.get("goals/g/contract");
  await box.ok("goal", "amend", "g", "--file", file(withSteps({ check: "sh other.sh" })));
  expect((await server.act("goal-confirm", { goal: "g", seen: shown.version })).error.code).toBe("changed");
  const { version, pending } = await server.get("goals/g/contract");
  expect(pending.text).toContain("sh other.sh");
  expect((await server.act("goal-confirm", { goal: "g", seen: version })).goal.revision).toBe(pending.revision);
});

test("only the work that was shown is landed, and an approved request runs its command", async () => {
  const box = new Sandbox();
  await box.ok("run", "Mend", "--id", "g", "--check", CHECK, ...box.agent(MEND).flags);
  const server = await serving(box);
  const seen = (await server.get("goals/g")).versions.work;
  await box.ok("todo", "add", "Add more");
  await box.ok("run", ...box.agent("echo more > more.txt").flags);
  expect((await server.act("goal-land", { goal: "g", seen })).error.code).toBe("changed");
  expect(box.read("answer.txt")).toBe("41\n");
  const landed = await server.act("goal-land", { goal: "g", seen: (await server.get("goals/g")).versions.work });
  expect([landed.landed, box.read("answer.txt"), box.read("more.txt")]).toEqual(["commits", "42\n", "more\n"]);

  await box.ok("goal", "add", "Other", "--id", "h");
  await box.ok("request", "quota set --max-turns 7", "--goal", "h", "--agent", "me");
  const [card] = (await server.get("inbox")).cards;
  expect((await server.act("inbox-answer", { gate: card.id, value: "approve", seen: card.version })).status).toBe(200);
  expect((await server.get("goals/h")).goal.quota.max_turns).toBe(7);
});

test("stopping the dashboard stops a landing, which changes nothing and says so", async () => {
  const box = new Sandbox();
  const slow = `test -e '${box.root}/slow' && touch '${box.root}/checking' && sleep 600; ${CHECK}`;
  await box.ok("run", "Mend", "--id", "g", "--check", slow, ...box.agent(MEND).flags);
  box.write("other.txt", "The owner's own work\n");
  box.commit("other");
  box.write("../slow", "");
  const server = await serving(box);
  const landing = server.act("goal-land", { goal: "g", seen: (await server.get("goals/g")).versions.work });
  await eventually("the check", () => box.read("../checking") !== undefined);
  expect((await server.stop()).code).toBe(0);
  expect([(await landing).error.code, box.read("answer.txt")]).toEqual(["interrupted", "41\n"]);
});
