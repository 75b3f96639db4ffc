import { DAY } from "../../src/kernel/duration.ts";
import { type Gate, optionsOf } from "../../src/kernel/gate.ts";
import { answerGate } from "../../src/kernel/transitions/answers.ts";
import { closeGoal, resume } from "../../src/kernel/transitions/goals.ts";
import { completeByOwner } from "../../src/kernel/transitions/owner-todos.ts";
import { unfocus } from "../../src/kernel/transitions/settle.ts";
import { cancelTodos } from "../../src/kernel/transitions/todos.ts";
import { OWNER } from "../../test/kernel/facts.ts";
import { addGoal } from "./goals.ts";
import type { Life } from "./life.ts";
import type { Book } from "./oracle/book.ts";
import { interfere } from "./owner-moves.ts";

/** Looks in a few times a day, unless they are away. */
export class Owner {
  private readonly life: Life;
  private readonly goalsAtOnce: number;
  private backAt = 0;

  constructor(life: Life) {
    this.life = life;
    this.goalsAtOnce = life.dice.between(3, 8);
  }

  async visit(): Promise<void> {
    const { life } = this;
    const { clock, dice, isCalm } = life;
    if (clock.elapsed < this.backAt && !isCalm) return;
    for (const book of life.books) {
      for (const gate of book.gates.open) if (!life.mayGoWrong(0.15)) await this.answer(book, gate);
      if (!book.isFinished) await this.tend(book);
    }
    if (isCalm) return;
    for (let n = dice.between(0, 2); n >= 0 && life.unfinished.length < this.goalsAtOnce; n--) await addGoal(life);
    // Spread out, so that they meet turns at every stage.
    for (let n = dice.between(0, 3); n > 0; n--) clock.after(life.about(1)(), () => life.isCalm || interfere(life));
    if (dice.chance(0.15)) await this.overrule();
    if (life.strikes("owner away for days", 0.035)) this.backAt = clock.elapsed + dice.between(2 * DAY, 6 * DAY);
  }

  private answer(book: Book, gate: Gate): Promise<unknown> {
    const { dice, plane } = this.life;
    const values = optionsOf(gate).map(({ value }) => value);
    const answer = (this.life.mayGoWrong(0.3) ? dice.any([...values, "Do it another way"]) : values[0]) ?? "";
    const always = gate.cause === "question" && dice.chance(0.03);
    return plane.write(book, OWNER, (state) => answerGate(state, gate.id, answer, always), { answers: gate.id });
  }

  private async overrule(): Promise<void> {
    const book = this.life.dice.any(this.life.books.slice(-8));
    const gate = [...(book?.gates.all.values() ?? [])].findLast(({ status }) => status === "defaulted");
    if (book && gate) await this.answer(book, gate);
  }

  /** Does their own todos, and ends what only they can end. */
  private async tend(book: Book): Promise<void> {
    const { life } = this;
    const { plane, world } = life;
    if (life.mayGoWrong(0.3)) return;
    if (book.goal.quota.compute === 0) await plane.write(book, OWNER, resume);
    if (plane.focus === book.id) await plane.write(book, OWNER, unfocus);
    for (const { id, check, recurs, for: doer, waitsOn } of book.todos.open) {
      if (recurs && !life.mayGoWrong(0.7)) await plane.write(book, OWNER, (it) => cancelTodos(it, [it.todo(id)]));
      if (doer !== "owner" || waitsOn.length > 0) continue;
      const run = check ? { ...world.run(check, world.newTree([]).tree), tree: null } : null;
      await plane.write(book, OWNER, (it) => completeByOwner(it, it.todo(id), null, run));
    }
    const isIdle = book.goal.contract.criteria.length + book.todos.open.length === 0;
    if (isIdle && !life.mayGoWrong(0.6)) await plane.write(book, OWNER, closeGoal);
  }
}
