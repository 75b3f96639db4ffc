import { expect, test } from "vitest";
import { judgeStop, NO_STOPS, nextTask, turnOf } from "../../src/kernel/attachment.ts";
import { eligibility } from "../../src/kernel/eligibility.ts";
import { cancelGoal, pause } from "../../src/kernel/transitions/goals.ts";
import { releaseTodo, updateByHand } from "../../src/kernel/transitions/hand-leases.ts";
import { claimByHand, completeByHand } from "../../src/kernel/transitions/hand-turns.ts";
import { ask } from "../../src/kernel/transitions/questions.ts";
import { Bench, LEASE_MS } from "../kernel/bench.ts";
import { agent, question } from "../kernel/facts.ts";

function joined(todos, terms = {}) {
  const bench = new Bench(terms);
  for (let n = 0; n < todos; n++) bench.add(`Todo ${n}`);
  let attachment = { session: "s", agent: "ann", goal: "ship", turns: [], loop: "joined", stops: NO_STOPS };
  const claim = (name = "ann") =>
    bench.write(
      (state) => claimByHand(state, { agent: name, todo: null, leaseMs: LEASE_MS, projectExists: true }, null),
      agent(name),
    ).turn;
  const on = (turn, change) => bench.write((state) => change(state, state.turn(turn.id)), agent(turn.agent));
  return {
    ...{ bench, claim },
    note: (turn, text) => on(turn, (state, own) => updateByHand(state, own, text)),
    release: (turn) =>
      on(turn, (state, own) => releaseTodo(state, state.todo(own.todo), { agent: own.agent, turn: null })),
    finish: (turn) =>
      on(turn, (state, own) => completeByHand(state, own, { account: "Done", seen: null, checkout: null })),
    /** The task that the session is given, or else where letting go leaves it. */
    stop() {
      const { task, loop, stops } = bench.look((state) => {
        const turn = turnOf(state, attachment, []);
        const allowed = eligibility(state, { projectExists: true, agent: "ann" });
        return judgeStop(state, attachment, turn, nextTask(state, turn, allowed));
      });
      attachment = { ...attachment, loop, stops };
      return task ?? loop;
    },
  };
}

const times = (count, step) => Array.from({ length: count }, (_, n) => step(n));

test("a session that finishes todos is kept going for as long as there are any", () => {
  const { claim, finish, stop } = joined(25);
  const tasks = times(25, () => {
    const turn = claim();
    const first = stop();
    finish(turn);
    return `${first} ${stop()}`;
  });
  expect(tasks).toEqual([...times(24, () => "finish claim"), "finish joined"]);
});

test("three stops with no progress end the loop, whatever others finish and however often it claims", () => {
  const { claim, release, finish, stop } = joined(6);
  const tasks = times(4, () => {
    const [own, theirs] = [claim(), claim("bob")];
    finish(theirs);
    release(own);
    return stop();
  });
  expect(tasks).toEqual(["claim", "claim", "claim", "out"]);
});

test("new notes keep it going, but not for ever", () => {
  const { claim, note, stop } = joined(1);
  const turn = claim();
  const tasks = times(11, (n) => {
    note(turn, `Nearly there, ${n}`);
    return stop();
  });
  expect(tasks).toEqual([...times(10, () => "finish"), "out"]);
});

test("a limit or a pause lets a session stop, with or without a lease, and the goal's end takes it out", () => {
  const limited = joined(2, { quota: { maxTurns: 1 } });
  const turn = limited.claim();
  expect(limited.stop()).toBe("joined");
  limited.finish(turn);
  expect(limited.stop()).toBe("joined");

  const { bench, claim, stop } = joined(1);
  claim();
  bench.write(pause);
  expect(stop()).toBe("joined");
  bench.write(cancelGoal);
  expect(stop()).toBe("out");
});

test("work that is another's is no reason to go on, and a goal with no todo asks for a plan", () => {
  const { claim, stop } = joined(1);
  claim("bob");
  expect([stop(), joined(0, { checks: ["test"] }).stop()]).toEqual(["joined", "plan"]);
});

test("a question about its own todo sends a session to other work, and lets it stop only if there is none", () => {
  const tasks = [2, 1].map((todos) => {
    const { bench, claim, stop } = joined(todos);
    const { todo } = claim();
    bench.write((state) => ask(state, question("Which?"), "ann", [state.todo(todo)]), agent("ann"));
    return stop();
  });
  expect(tasks).toEqual(["claim", "joined"]);
});

test("a lease that runs out while its question waits is no failed attempt", () => {
  const { bench, claim } = joined(1);
  const kinds = times(4, (n) => {
    const turn = claim();
    const gate = bench.write((state) => ask(state, question(`Which, ${n}?`), "ann", { asker: state.todo(turn.todo) }));
    bench.now += 2 * LEASE_MS;
    bench.answer("approve", gate.id);
    return bench.turn(turn.id).resultKind;
  });
  expect([new Set(kinds), bench.causes()]).toEqual([new Set(["user_action_required"]), []]);
});
