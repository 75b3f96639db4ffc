import { describe, expect, test } from "vitest";
import { codeOf, open, refused, skipMinutes } from "../library/open.ts";
import { ENGINES, SQLITE, withGoal } from "../store/engines.ts";
import { CHECK, kindsOf, MEND, Sandbox, say } from "../support/sandbox.ts";

const TRIFLE = { title: "Indent with?", option: ["tabs", "spaces"], default: "spaces", reversible: true, agent: "a" };
const headlines = ({ cards }) => cards.map(({ headline }) => headline);
const DAY = 24 * 60;

describe.each(ENGINES)("on $name", (engine) => {
  const { test } = engine;

  test("work held is counted as it stands now, with all that comes after it", async () => {
    const { pawl } = await withGoal(engine);
    const add = async (title, ...after) => (await pawl.todoAdd({ title, after, goal: "g" })).todo.id;
    const [root, leaf, other] = [await add("Root"), await add("Leaf"), await add("Other leaf")];
    await pawl.ask({ title: "Nothing?", no_block: true });
    await pawl.ask({ title: "Leaves?", blocks: [leaf, other] });
    await pawl.ask({ title: "Root?", blocks: [root] });
    await pawl.ask({ title: "Goal?" });
    const [left, right] = [await add("Left", root), await add("Right", root)];
    await add("Join", left, right);
    await pawl.todoCancel({ todo: await add("Dropped", root) });

    const { cards } = await pawl.inbox();
    expect(cards.map(({ headline, held }) => `${headline} ${held}`)).toEqual([
      "Goal? 6",
      "Root? 4",
      "Leaves? 2",
      "Nothing? 0",
    ]);
    expect(cards[1]).toMatchObject({
      ...{ objective: "Keep going", todos: [{ id: root, title: "Root" }], asked_by: "owner", takes_words: true },
      consequence_if_ignored: "4 todos wait, and nothing else in the goal can go on.",
    });
  });

  test("of several people who answer at once, one does and the others are told what was answered", async () => {
    const { box, pawl } = await withGoal(engine);
    for (const asked of [{ ...TRIFLE, reversible: false }, TRIFLE]) {
      const { id } = (await pawl.ask(asked)).gate;
      const ends = await Promise.all(
        ["1", "2", "1", "2"].map((value) => box.text("--json", "inbox", "answer", id, value)),
      );
      const [first, ...others] = ends.sort((a, b) => a.code - b.code).map(({ stdout }) => JSON.parse(stdout));
      const told = { code: "gate_closed", message: expect.stringContaining(`"${first.gate.answer}"`) };
      expect(others).toMatchObject(Array(3).fill({ error: told }));
      expect((await pawl.inboxShow({ gate: id })).gate.answer).toBe(first.gate.answer);
    }
  });

  test("a standing answer holds in its project, settles what waits there, and is replaced by the next", async () => {
    const { box, pawl } = await withGoal(engine);
    await pawl.goalAdd({ objective: "Sibling", id: "sibling" });
    box.write("../other/README.md", "");
    await (await open(box, { cwd: `${box.root}/other` })).goalAdd({ objective: "Stranger", id: "stranger" });
    const ask = async (goal) => (await pawl.ask({ ...TRIFLE, reversible: false, goal })).gate;
    const [first, waiting] = [await ask("g"), await ask("sibling"), await ask("stranger")];

    await pawl.inboxAnswer({ gate: first.id, value: "TABS", always: true });
    expect((await pawl.inbox()).cards.map(({ goal }) => goal)).toEqual(["stranger"]);
    expect((await pawl.inboxLog({ goal: "sibling" })).gates).toMatchObject([
      { id: waiting.id, answer: "tabs", via: "standing", why: "Your standing answer covers it." },
    ]);

    await pawl.inboxAnswer({ gate: waiting.id, value: "spaces", always: true });
    expect((await pawl.inboxStanding()).gates).toMatchObject([{ id: waiting.id, answer: "spaces", standing: true }]);
    expect((await ask("g")).answer).toBe("spaces");
    expect(await codeOf(pawl.inboxRevoke({ gate: first.id }))).toBe("not_standing");
    await pawl.inboxRevoke({ gate: waiting.id });
    expect([(await ask("g")).status, (await pawl.inboxStanding()).total]).toEqual(["open", 0]);
  });
});

test("among hundreds, the batch is the head of the whole order, lifted gates included", async () => {
  const { pawl } = await withGoal(SQLITE);
  const { todo } = await pawl.todoAdd({ title: "Held" });
  await pawl.ask({ title: "Old and low", stakes: "low", no_block: true });
  await pawl.ask({ title: "Old", no_block: true });
  skipMinutes(3 * DAY);
  for (let i = 0; i < 120; i++)
    await pawl.ask({ title: `New ${i}`, stakes: i % 2 ? "low" : "medium", blocks: [todo.id] });
  const all = headlines(await pawl.inbox({ all: true }));
  expect([all.length, all[0], all[1], all[61]]).toEqual([122, "Old", "New 0", "Old and low"]);
  for (const limit of [4, 62]) {
    const batch = await pawl.inbox({ limit });
    expect([headlines(batch), batch.overflow]).toEqual([all.slice(0, limit), 122 - limit]);
  }
});

test("a card says when nothing else can go on, and --limit takes its value", async () => {
  const { box, pawl } = await withGoal(SQLITE);
  await pawl.ask({ title: "Only?", blocks: [(await pawl.todoAdd({ title: "Only" })).todo.id] });
  await pawl.ask({ title: "Aside?", no_block: true });
  expect(await box.ok("inbox", "--limit", "1")).toMatchObject({
    cards: [{ consequence_if_ignored: "1 todo waits, and nothing else in the goal can go on." }],
    overflow: 1,
  });
});

test("a snoozed gate leaves the batch, holds its work, and comes back, at once if its stakes rise", async () => {
  const { box, pawl } = await withGoal(SQLITE);
  await pawl.todoAdd({ title: "Work" });
  const { gate } = await pawl.ask({ title: "Later?" });
  await pawl.inboxSnooze({ gate: gate.id, for: "2h" });
  expect(await pawl.inbox()).toMatchObject({ cards: [], overflow: 0, snoozed: 1 });
  expect((await pawl.inbox({ all: true })).cards).toMatchObject([{ snoozed_until: expect.any(String) }]);
  expect((await box.text("digest")).stdout).toMatch(/Needs you\n.*1 gate is snoozed/);
  expect((await pawl.quotaShouldRun()).state).toBe("operator_gate");
  skipMinutes(121);
  expect(await pawl.inbox()).toMatchObject({ cards: [{ snoozed_until: null }], snoozed: 0 });
  await pawl.inboxSnooze({ gate: gate.id });
  await pawl.ask({ title: "Later?", stakes: "high" });
  expect(headlines(await pawl.inbox())).toEqual(["Later?"]);
});

test("only the owner decides, undoes, snoozes, revokes, chooses a policy or touches a channel", async () => {
  const { pawl } = await withGoal(SQLITE);
  const [gate, agent] = [(await pawl.ask(TRIFLE)).gate.id, "a"];
  const calls = [
    pawl.inboxAnswer({ gate, value: "tabs", always: true, agent }),
    ...["inboxUndo", "inboxSnooze", "inboxRevoke"].map((verb) => pawl[verb]({ gate, agent })),
    pawl.run({ consumer: "ai", policy: "any_default", agent }),
    pawl.notifyAdd({ command: "true", agent }),
    pawl.notifyRemove({ channel: "any", agent }),
    ...["notifySend", "notifyTest"].map((verb) => pawl[verb]({ agent })),
  ];
  expect(await Promise.all(calls.map(codeOf))).toEqual(calls.map(() => "owner_only"));
});

test.for([
  [{ stakes: "critical" }, "one of low, medium, high"],
  [{ default: "both" }, "not among the options"],
  [{ option: ["tabs", "spaces", " Tabs"] }, "given twice"],
  [{ title: "  " }, "TITLE"],
])("asking with %j is refused, and asks nothing", async ([fault, words]) => {
  const { pawl } = await withGoal(SQLITE);
  expect(await refused(pawl.ask({ ...TRIFLE, ...fault }))).toMatchObject({
    exitCode: 2,
    message: expect.stringContaining(words),
  });
  expect([(await pawl.inbox()).cards, (await pawl.inboxLog()).total]).toEqual([[], 0]);
});

test("an agent that works by hand has the limit while it holds a lease, and is told the goal's answers", async () => {
  const { pawl } = await withGoal(SQLITE);
  await pawl.todoAdd({ title: "Work" });
  await pawl.inboxAnswer({ gate: (await pawl.ask({ title: "For whom?", agent: "a" })).gate.id, value: "For children" });
  expect((await pawl.todoClaim({ agent: "a" })).answers).toEqual([{ question: "For whom?", answer: "For children" }]);
  for (let i = 0; i < 14; i++) await pawl.ask({ title: `Question ${i}?`, agent: "a" });
  expect(headlines(await pawl.inbox({ all: true })).slice(9)).toEqual([
    "Question 9?",
    "The agent has 4 more questions.",
  ]);
  expect((await pawl.history({ events: true })).events[0].questions).toMatchObject([{ title: "Question 13?" }]);
});

test("a default that the runner used is logged with its reason, and changing it changes the work", async () => {
  const box = new Sandbox();
  const question = { title: "Indent with?", options: ["tabs", "spaces"], default: "spaces", reversible: true };
  const first = `${MEND}; echo spaces > style.txt; ${say({ outcome: "done", questions: [question] })}`;
  const agent = box.agent(`if [ $N = 1 ]; then ${first}; else echo tabs > style.txt; fi`);
  const { applied } = await box.ok("run", "Mend", "--id", "g", "--check", CHECK, ...agent.flags);
  expect((await box.text("inbox", "log")).stdout).toMatch(
    /Indent with\? → spaces\n.*called it reversible, at medium stakes/,
  );
  expect(await box.ok("inbox", "undo", applied[0].id)).toMatchObject({ gate: { status: "open" }, used: true });
  expect((await box.text("inbox")).stdout).toContain("You undid the answer: spaces");
  expect((await box.ok("inbox", "answer", applied[0].id, "1")).todos).toHaveLength(1);
  expect(kindsOf(await box.ok("run", ...agent.flags))).toEqual(["validated_completion"]);
  expect(agent.calls()[1].prompt).toMatch(
    /Change the work that used "spaces" to "tabs"[\s\S]*The owner answered: tabs/,
  );
  expect(box.onBranch("g", "style.txt")).toBe("tabs");
});

test("inbox show has the failing check and the edits behind a stuck todo", async () => {
  const box = new Sandbox();
  const { cards } = await box.exits(3, "run", "Mend", "--check", CHECK, ...box.agent("echo 4$N$N > answer.txt").flags);
  const { stdout } = await box.text("inbox", "show", cards[0].id);
  expect(stdout).toMatch(/is stuck[\s\S]*✗ check sh check.sh[\s\S]*│ the answer is 433[\s\S]*│ -41\n│ \+433/);
});

describe("an AI consumer", () => {
  const ask = (...questions) => say({ outcome: "ask", questions });
  const choice = (title, more) => ({ title, options: ["a", "b"], default: "a", ...more });

  async function goalThatAsks(...questions) {
    const box = new Sandbox();
    await box.ok("goal", "add", "Two parts", "--id", "g");
    for (const title of ["Asks", "Works"]) await box.ok("todo", "add", title);
    const agent = box.agent(`if [ $N = 1 ]; then ${ask(...questions)}; else echo $N > $N.txt; fi`);
    return {
      box,
      run: (code, ...flags) => box.exits(code, "run", "--consumer", "ai", ...flags, ...agent.flags),
      agent,
    };
  }

  test("takes safe defaults, does the other work, and lists all that waits", async () => {
    const risky = Array.from({ length: 6 }, (_, i) => choice(`Risky ${i}?`, { stakes: i === 5 ? "high" : "low" }));
    const { box, run, agent } = await goalThatAsks(choice("Safe?", { reversible: true }), ...risky);
    const report = await run(3);
    expect([report.stop, kindsOf(report)]).toEqual(["operator_gate", ["user_action_required", "validated_completion"]]);
    expect(report).toMatchObject({ cards: [], overflow: 0, applied: [{ title: "Safe?", via: "default" }] });
    expect(report.deferred.map(({ headline }) => headline)).toEqual([5, 0, 1, 2, 3, 4].map((i) => `Risky ${i}?`));
    const { stdout } = await box.text("--consumer", "ai", "run", ...agent.flags);
    expect(stdout).toMatch(/Deferred to the owner\n( {2}gate_\w+ .*Risky \d\?\n){6}/);
  });

  test("takes every default under the owner's any_default, which lasts for that run", async () => {
    const { box, run, agent } = await goalThatAsks(choice("Drastic?", { stakes: "high" }));
    expect((await box.exits(2, "run", "--policy", "any_default")).error.hint).toContain("--consumer ai");
    expect(await run(0, "--policy", "any_default")).toMatchObject({
      deferred: [],
      applied: [{ answer: "a", via: "policy" }],
    });
    expect(agent.calls()[1].prompt).toMatch(/Drastic\?\n.*Its default was taken: a/);
    expect((await box.ok("ask", "Another?", "--option", "a", "--option", "b", "--default", "a")).gate.status).toBe(
      "open",
    );
  });
});
