import { expect } from "vitest";
import { CHECK, MEND, Sandbox, say } from "../support/sandbox.ts";
import { inTerminal, terminal } from "../support/terminal.ts";

const WORDS = "Mend the answer";
const READY = {
  goal: WORDS,
  acceptance_criteria: [{ id: "C1", text: "The check passes", check: CHECK }],
  plan_steps: [{ id: "P1", goal: "Write 42", expected_output: "answer.txt", covers: ["C1"] }],
};
const GUARDED = { ...READY, guards: ["Leave check.sh alone"] };

/** It raises two cards. */
const UNCLEAR = {
  ...{ ...READY, targets: [], dimensions: [], as_of: "2026-06-30", source_requirements: ["check.sh"] },
  ...{ deliverable_format: "Text", audience: "The owner" },
  questions: [{ field: "targets", question: "Which answer?", answers: ["The one in answer.txt"] }],
};
const CLEAR = { ...UNCLEAR, targets: ["The one in answer.txt"], dimensions: ["Its value"], questions: [] };

/** A model that gives these drafts in turn, and mends the answer when it is put to work. */
function drafting(...drafts) {
  const box = new Sandbox();
  const cases = drafts.map((draft, i) => `draft${i + 1}) ${say(draft)};;`).join("\n");
  const { flags, calls } = box.agent(`case $PAWL_ROLE$N in\n${cases}\nwork*) ${MEND};;\nesac`);
  const goal = async () => (await box.ok("goal", "show", "g")).goal;
  return { box, calls, goal, flags, draft: ["goal", "draft", WORDS, "--id", "g", ...flags] };
}

/** A question is answered only once it is the last thing on the screen. */
function talk(box, args) {
  const screen = terminal(box, args);
  const asks = (pattern) => screen.shows(new RegExp(`${pattern.source}[^]*Enter leaves it:\\s*$`));
  const answer = async (pattern, text) => {
    await asks(pattern);
    screen.type(text);
    screen.press("Enter");
  };
  const exits = async (code) => {
    const shown = await screen.shows(/^exit \d+$/m);
    expect(shown).toContain(`exit ${code}\n`);
    return shown;
  };
  return { ...screen, asks, answer, exits };
}

const [TARGETS, DIMENSIONS, CONFIRM] = [/What exactly is to be studied/, /In what respects/, /as it is drafted\?/];

inTerminal("a draft is one conversation: cards, a change asked for at the last one, and confirming", async () => {
  const { box, draft, calls, goal } = drafting(UNCLEAR, CLEAR, { ...CLEAR, ...GUARDED });
  const { answer, asks, exits } = talk(box, draft);
  await answer(TARGETS, "1");
  await answer(DIMENSIONS, "Its value");
  expect(await asks(CONFIRM)).toMatch(/Pawl will run.*sh check\.sh/);
  await answer(CONFIRM, "Do not touch the check");
  await answer(/Leave check\.sh alone/, "1");
  expect(await exits(0)).toContain("Next: pawl run");

  expect(calls()).toHaveLength(3);
  expect(calls()[2]?.prompt).toMatch(/> The one in answer\.txt.*> Its value.*> Do not touch the check/s);
  expect(await goal()).toMatchObject({ status: "active", revision: 3, guards: GUARDED.guards });
});

for (const key of ["Enter", "C-c"]) {
  inTerminal(`${key} leaves at a card, the answers so far are kept, and the same words go on from there`, async () => {
    const { box, draft, calls, goal } = drafting(UNCLEAR, CLEAR);
    const first = talk(box, draft);
    await first.answer(TARGETS, "1");
    await first.asks(DIMENSIONS);
    first.press(key);
    expect(await first.exits(3)).toContain("Next: pawl inbox");

    const { cards } = await box.exits(3, ...draft);
    expect(cards).toMatchObject([{ headline: expect.stringMatching(DIMENSIONS) }]);
    await box.ok("inbox", "answer", cards[0].id, "Its value");
    expect(calls()[1]?.prompt).toMatch(/> The one in answer\.txt.*> Its value/s);
    expect(await goal()).toMatchObject({ status: "ready", revision: 2 });
  });

  inTerminal(`${key} at the card that confirms leaves the draft ready`, async () => {
    const { box, draft, goal } = drafting(READY);
    const { asks, press, exits } = talk(box, draft);
    await asks(CONFIRM);
    press(key);
    expect(await exits(0)).toContain("Next: pawl goal confirm g");
    expect(await goal()).toMatchObject({ status: "ready", revision: 1 });
  });
}

for (const [key, code, status] of [
  ["Enter", 1, "ready"],
  ["y", 0, "active"],
] as const) {
  inTerminal(`goal confirm shows the commands and asks, and ${key} leaves the goal ${status}`, async () => {
    const { box, draft, goal } = drafting(READY);
    await box.ok(...draft);
    const { shows, press, exits } = talk(box, ["goal", "confirm", "g"]);
    expect(await shows(/Confirm revision 1 of g\?[\s\S]*Yes/)).toMatch(/Pawl will run.*sh check\.sh/);
    press(key);
    await exits(code);
    expect((await goal()).status).toBe(status);
  });
}

inTerminal("run, with words and no check to propose, goes from the conversation to done", async () => {
  const { box, flags, calls, goal } = drafting(UNCLEAR, CLEAR);
  const { answer, asks, exits } = talk(box, ["run", WORDS, "--id", "g", ...flags]);
  await answer(TARGETS, "1");
  await answer(DIMENSIONS, "Its value");
  await asks(CONFIRM);
  expect(calls().map(({ brief }) => brief.role)).toEqual(["draft", "draft"]);
  await answer(CONFIRM, "1");
  await exits(0);
  expect((await goal()).status).toBe("done");
  expect(box.onBranch("g", "answer.txt")).toBe("42");
});

inTerminal("the last answer in the guided inbox makes the next revision", async () => {
  const { box, draft, calls, goal } = drafting(UNCLEAR, CLEAR);
  await box.exits(3, ...draft);
  const { shows, press, type, exits } = talk(box, ["inbox"]);
  await shows(/Card 1 of 2[\s\S]*▶ .*\s*$/);
  press("1");
  await shows(/Card 2 of 2[\s\S]*▶ .*\s*$/);
  press("t");
  await shows(/Your answer, or/);
  type("Its value");
  press("Enter");
  await exits(0);
  expect(calls()).toHaveLength(2);
  expect(calls()[1]?.prompt).toMatch(/> The one in answer\.txt.*> Its value/s);
  expect(await goal()).toMatchObject({ status: "ready", revision: 2 });
});
