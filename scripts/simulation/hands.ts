import { DAY, HOUR, MINUTE } from "../../src/kernel/duration.ts";
import { optionsOf } from "../../src/kernel/gate.ts";
import { requireNotCancelled } from "../../src/kernel/goal.ts";
import type { GoalState } from "../../src/kernel/goal-state.ts";
import type { Caller } from "../../src/kernel/slice.ts";
import { leaseOf } from "../../src/kernel/transitions/hand-leases.ts";
import { claimByHand, completeByHand } from "../../src/kernel/transitions/hand-turns.ts";
import { addMonitor } from "../../src/kernel/transitions/monitors.ts";
import { ask } from "../../src/kernel/transitions/questions.ts";
import { planSurvey, recordSurvey } from "../../src/kernel/transitions/survey.ts";
import type { Turn } from "../../src/kernel/turn.ts";
import { inboxAnswer } from "../../src/operations/inbox/answer.ts";
import { quotaSpendSlot } from "../../src/operations/quota/spend-slot.ts";
import { todoAdd } from "../../src/operations/todo/add.ts";
import { todoRelease } from "../../src/operations/todo/lifecycle.ts";
import { todoUpdate } from "../../src/operations/todo/update.ts";
import { agent } from "../../test/kernel/facts.ts";
import { anyQuestion, anyWork, someTodos } from "./hosts.ts";
import type { Life } from "./life.ts";
import type { Book } from "./oracle/book.ts";
import type { Told } from "./oracle/step.ts";
import { headOf } from "./world.ts";

/** Sends a message under a new key. One that got an answer may come again, much later. */
async function keyed<T>(life: Life, send: (key: string, told: Told) => Promise<T | undefined>): Promise<T | undefined> {
  const key = `key-${life.dice.roll()}`;
  const answer = await send(key, {});
  if (answer !== undefined && life.strikes("message repeated with its key", 0.2))
    life.clock.after(life.about(3)(), () => send(key, { isRepeat: true }));
  return answer;
}

export function watch(life: Life, book: Book, caller: Caller): Promise<unknown> {
  const { dice } = life;
  const blocks = someTodos(life, book, 0.8);
  const times = { everyMs: 12 * HOUR, timeoutMs: MINUTE, lifeMs: dice.pick([DAY, 7 * DAY]) };
  const wanted = { title: "CI", command: "ci status", until: dice.pick(["success", "change"]), blocks, ...times };
  return life.plane.write(book, caller, (state) => addMonitor(state, wanted));
}

/** An agent in a chat, which drives its turns by hand and does not always notice that it has lost one. */
export class Hand {
  private readonly life: Life;
  private readonly name: string;

  constructor(life: Life, name: string) {
    this.life = life;
    this.name = name;
  }

  async act(): Promise<unknown> {
    const { dice, isCalm, unfinished } = this.life;
    const hasWork = unfinished.filter(({ goal }) => goal.tally.todos.ready > 0 && goal.heldBy.length === 0);
    const book = dice.any(hasWork) ?? dice.any(unfinished);
    if (!book || isCalm) return;
    const move = dice.pick(["work", "work", "work", "add", "ask", "answer", "watch"]);
    if (move === "work") return this.work(book, dice.pick([1, 1, 2, 8]));
    return move === "watch" ? watch(this.life, book, agent(this.name)) : this[move](book);
  }

  private add(book: Book): Promise<unknown> {
    const { life } = this;
    const check = life.dice.pick([undefined, "unit", "mine"]);
    const input = { title: "An idea", check, after: someTodos(life, book, 0.3), goal: book.id, agent: this.name };
    return keyed(life, (key, told) => life.plane.call("todo add", todoAdd, { ...input, key }, told));
  }

  private ask(book: Book): Promise<unknown> {
    const { life, name } = this;
    const question = anyQuestion(life);
    const named = life.dice.some(book.todos.open, 0.5).map(({ id }) => id);
    const otherwise = life.dice.pick(["goal", "nothing", "nothing"]);
    const put = (state: GoalState): void => {
      requireNotCancelled(state.goal);
      ask(state, question, name, named.length > 0 ? state.rows("todo", named) : otherwise);
    };
    return life.plane.write(book, agent(name), put, { asks: [question.title] });
  }

  private async answer(): Promise<void> {
    const { life } = this;
    const gate = life.dice.any(life.books.flatMap(({ gates }) => gates.open));
    if (!gate || !life.strikes("agent tries to answer a gate")) return;
    const input = { gate: gate.id, value: optionsOf(gate)[0]?.value, agent: this.name };
    await life.plane.call("inbox answer", inboxAnswer, input);
  }

  /** Takes up to `turns` todos of one goal, one after another. */
  private async work(book: Book, turns: number): Promise<void> {
    const { life, name } = this;
    const [todo = null] = someTodos(life, book, 0.2);
    const claim = { agent: name, todo, leaseMs: 30 * MINUTE, projectExists: true };
    const checkout = {
      snapshot: headOf(book.goal),
      uncommitted: false,
      baseBranch: "main",
      baseCommit: null,
      root: name,
      names: [name],
    };
    const take = (state: GoalState): Turn => claimByHand(state, claim, checkout).turn;
    const turn = await keyed(life, (key, told) =>
      life.plane.write(book, agent(name), take, told, { key, request: "" }),
    );
    if (!turn || life.strikes("agent walks away", 0.08)) return;
    const isLate = life.strikes("agent outstays its lease", 0.12);
    life.clock.after(isLate ? life.about(3)() : life.dice.between(MINUTE, 15 * MINUTE), async () => {
      await this.finish(book, turn);
      if (turns > 1 && !life.isCalm) await this.work(book, turns - 1);
    });
  }

  private async finish(book: Book, turn: Turn): Promise<void> {
    const { life } = this;
    const { dice, plane } = life;
    const held = { turn: turn.id, agent: this.name };
    const own = { ...held, todo: turn.todo };
    const spend = { ...held, slots: dice.pick([undefined, undefined, 40]) };
    const update = (key: string, told: Told): Promise<unknown> =>
      plane.call("todo update", todoUpdate, { ...own, note: "Going", key }, { ...told, turn: turn.id });
    if (dice.chance(0.1))
      return void (await plane.call("todo release", todoRelease, { todo: turn.todo, agent: this.name }));
    if (dice.chance(0.4)) await keyed(life, update);
    else await this.complete(book, turn);
    const spent = await plane.call("quota spend-slot", quotaSpendSlot, spend);
    if (spent && life.strikes("spend-slot repeated", 0.15))
      await plane.call("quota spend-slot", quotaSpendSlot, { ...spend, slots: 60 }, { isRepeat: true });
    if (life.strikes("message with an old turn id", 0.15))
      life.clock.after(dice.between(MINUTE, 20 * MINUTE), () => keyed(life, update));
  }

  private async complete(book: Book, turn: Turn): Promise<void> {
    const { life, name } = this;
    const { plane, world } = life;
    const todo = book.todos.all.get(turn.todo ?? "") ?? null;
    const plan = planSurvey(book.goal, todo);
    const found = plan && world.survey(book.goal, plan);
    if (found) await plane.write(book, agent(name), (state) => recordSurvey(state, found, true));
    const seen = world.verify(book.goal, todo, "done", anyWork(life, book, turn));
    const complete = (state: GoalState): unknown => {
      const lease = leaseOf(state, turn.todo ?? "", { agent: name, turn: turn.id });
      return completeByHand(state, lease, { account: "I did it", seen, checkout: null });
    };
    await keyed(life, (key, told) =>
      plane.write(book, agent(name), complete, { ...told, turn: turn.id }, { key, request: "" }),
    );
  }
}
