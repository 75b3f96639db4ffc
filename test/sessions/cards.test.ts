import fc from "fast-check";
import { expect, test } from "vitest";
import { shellWord } from "../../src/kernel/text.ts";
import { readCommand } from "../../src/operations/request/read-command.ts";
import { codeOf, eventsOf, open, refused } from "../library/open.ts";
import { ENGINES, withGoal } from "../store/engines.ts";
import { Sandbox } from "../support/sandbox.ts";
import { connect, picks } from "./client.ts";

async function idleGoal() {
  const box = new Sandbox();
  const pawl = await open(box);
  await pawl.goalAdd({ objective: "Keep going", id: "g" });
  const request = async (command, more = {}) => (await pawl.request({ command, agent: "ann", ...more })).gate.id;
  return { box, pawl, request };
}

for (const engine of ENGINES)
  engine.test(
    `a request changes nothing until the owner approves its card, and then runs once (${engine.name})`,
    async () => {
      const { pawl } = await withGoal(engine);
      const turns = async () => (await pawl.quotaStatus()).quota.max_turns;
      expect((await refused(pawl.quotaSet({ max_turns: 200, agent: "ann" }))).hint).toContain(
        'pawl request "quota set',
      );
      const { gate } = await pawl.request({ command: "quota set --max-turns 200", agent: "ann" });
      expect((await pawl.request({ command: "pawl  quota set --max-turns '200'", agent: "bob" })).gate.id).toBe(
        gate.id,
      );
      expect((await pawl.inbox()).cards).toMatchObject([
        { stakes: "high", default_if_ignored: null, takes_words: false },
      ]);
      expect(await codeOf(pawl.inboxAnswer({ gate: gate.id, value: "approve", agent: "ann" }))).toBe("owner_only");
      expect(await codeOf(pawl.inboxAnswer({ gate: gate.id, value: "approve", always: true }))).toBe("never_standing");
      expect(await turns()).toBe(100);

      await pawl.inboxAnswer({ gate: gate.id, value: "approve" });
      expect(await turns()).toBe(200);
      await pawl.quotaSet({ max_turns: 5 });
      expect(await codeOf(pawl.inboxAnswer({ gate: gate.id, value: "approve" }))).toBe("gate_closed");
      const again = await pawl.request({ command: "quota set --max-turns 200", agent: "ann" });
      await pawl.inboxAnswer({ gate: again.gate.id, value: "reject" });
      expect(await turns()).toBe(5);
    },
  );

test("a request's card belongs to the goal that it would change, and comes back if the command is refused", async () => {
  const { pawl, request } = await idleGoal();
  await pawl.goalAdd({ objective: "Other", id: "h" });
  const { todo } = await pawl.todoAdd({ title: "Left", goal: "h" });
  const closing = await request("goal close h");
  const cancelling = await request(`todo cancel ${todo.id}`);
  expect((await pawl.inbox()).cards.map(({ goal }) => goal)).toEqual(["h", "h"]);
  for (const [command, more] of [
    ["goal pause h", { goal: "g" }],
    ["goal pause h --goal g"],
    [`todo cancel ${todo.id} --goal g`],
  ])
    expect((await refused(request(command, more))).exitCode).toBe(2);

  expect(await codeOf(pawl.inboxAnswer({ gate: closing, value: "approve", key: "k" }))).toBe("todos_left");
  await pawl.inboxAnswer({ gate: cancelling, value: "approve" });
  expect((await pawl.inboxAnswer({ gate: closing, value: "approve", key: "k" })).goal.status).toBe("done");
});

test.each([
  ["run --watch", "not_requestable"],
  ["config set check_wrapper x", "not_requestable"],
  ["quota set --max-turns 5; touch x", "bad_value"],
  ["quota set --max-turns lots", "bad_value"],
  ["quota set --max-truns 5", "unknown_flag"],
  ["quota set", "missing_value"],
  ["goal pause -C /", "bad_usage"],
  ["goal confirm g", "nothing_to_confirm"],
])("the request %j is refused with %s, and makes no card", async (command, code) => {
  const { pawl, request } = await idleGoal();
  expect(await codeOf(request(command))).toBe(code);
  expect((await pawl.inbox()).cards).toEqual([]);
});

test("the command on a card reads back as the command that was asked for", async () => {
  const text = fc.array(fc.constantFrom(..."a 租'\"\\$`*;#|\n\t(){}!~", "$HOME", "--goal"), { maxLength: 8 });
  await fc.assert(
    fc.asyncProperty(text, async (parts) => {
      const words = `x${parts.join("")}`;
      const asked = await readCommand(`steer ${shellWord(words)}`);
      expect(asked.input.text).toBe(words);
      expect((await readCommand(asked.text)).input).toEqual(asked.input);
    }),
    { seed: 7, numRuns: 300 },
  );
});

test("the host's dialog carries the owner's answer, in an option or in words, though PAWL_AGENT is set", async () => {
  const { box, pawl } = await idleGoal();
  let person = picks("approve");
  const { ok } = await connect(box, { env: { PAWL_AGENT: "ann" }, person: (...form) => person(...form) });
  expect(await ok("inbox", { request: "quota set --compute 0.5" })).toMatch(
    /^The owner answered gate_\w+ .*: approve$/,
  );
  expect((await pawl.quotaStatus()).quota.compute).toBe(0.5);
  const { by } = (await eventsOf(pawl, "g")).find(({ event }) => event === "quota.set");
  expect(by).toEqual({ role: "owner", agent: null, surface: "dialog" });

  await ok("ask", { title: "Which port?", option: ["2", "1"] });
  person = picks("1");
  expect(await ok("inbox")).toMatch(/: 1$/);
  await ok("ask", { title: "Which name?", option: ["a", "b"] });
  person = (form, question) =>
    question.oneOf ? picks("Answer in")(form, question) : { action: "accept", content: { answer: "Call it 棘爪" } };
  expect(await ok("inbox")).toMatch(/: Call it 棘爪$/);
});

test("only a choice that the person made answers a card", async () => {
  const { box, pawl, request } = await idleGoal();
  await request("goal pause");
  await request("goal cancel");
  let person = picks("Decide later");
  const { ok, forms } = await connect(box, { person: (...form) => person(...form) });
  const replies = [
    [{ action: "decline", content: { answer: "1" } }, 2],
    [{ action: "cancel" }, 1],
    [{ action: "accept" }, 2],
    [{ action: "accept", content: { answer: "approve" } }, 1],
  ];
  expect(await ok("inbox")).toMatch(/still open.*still open.*terminal of their own: pawl inbox --goal g$/s);
  expect(forms[0].requestedSchema.properties.answer.oneOf[0].title).toBe("Decide later");
  for (const [reply, shown] of replies) {
    forms.length = 0;
    person = () => reply;
    await ok("inbox");
    expect(forms, JSON.stringify(reply)).toHaveLength(shown);
  }
  expect((await pawl.inbox()).cards).toHaveLength(2);
});

test("no dialog opens inside a runner's turn", async () => {
  const { box, pawl } = await idleGoal();
  const { ok, forms } = await connect(box, { env: { PAWL_TURN: "turn_1" }, person: picks("approve") });
  expect(await ok("inbox", { request: "goal cancel" })).toContain("still open");
  expect([forms, (await pawl.goalShow()).goal.status]).toEqual([[], "active"]);
});

test("a card is paged to what Claude Code shows, with every command, and a very long one is left for the terminal", async () => {
  const { box, pawl } = await idleGoal();
  const { ok, forms } = await connect(box, { name: "claude-code", person: picks("approve") });
  const check = `npm test ${"长".repeat(60)} && rm -rf build`;
  await ok("add", { objective: "Ship", goal: "h", check: [check] });
  const pages = forms.map(({ message }) => message.split("\n"));
  expect(Math.max(...pages.map((rows) => rows.length))).toBe(4);
  expect(
    pages
      .flat()
      .join("")
      .replace(/\[\d+\/\d+\]|[│ ]/g, ""),
  ).toContain(`Pawlwillrun:${check.replaceAll(" ", "")}`);
  expect((await pawl.goalShow({ id: "h" })).goal.status).toBe("active");

  forms.length = 0;
  expect(await ok("add", { objective: "Big", goal: "i", check: [`echo ${"x".repeat(3_000)}`] })).toContain(
    "pawl inbox --goal i",
  );
  expect(forms).toEqual([]);
});
