import { goalObstacle, isRunnable, paidObstacle, todoObstacle } from "./obstacles.ts";
import { type Invariant, must, rowsOf, type Step } from "./step.ts";

export function withinLimits(): Invariant {
  return (step: Step): void => {
    const { book, ledger, now } = step;
    for (const [turn] of rowsOf(book, "turn.started", book.turns)) {
      const todo = book.todos.all.get(turn.todo ?? "");
      const obstacle =
        goalObstacle(book, step) ||
        (todo && todoObstacle(book, todo, now)) ||
        (book.goal.fault && turn.role !== "repair" && "the goal has a fault") ||
        (!turn.free && paidObstacle(book, step, turn.id)) ||
        (!turn.free && turn.host !== null && ledger.isAway(turn.host, now) && `${turn.host} is away`);
      must(!obstacle, () => `${turn.id} started though ${obstacle}.`);
    }
  };
}

/** Fair queuing is exact to one turn. The second is for a goal that comes back and moves the whole line up. */
const SLACK = 2;

/** While a goal could run and gets no turn, no other gets more than its share. */
export function noStarving(): Invariant {
  /** For each goal that waits, the turns that each other goal has had meanwhile. */
  const waits = new Map<string, Map<string, number>>();
  return (step: Step): void => {
    const { book, books } = step;
    if (book.events.some(({ type }) => type === "quota.set")) waits.clear();
    const started = rowsOf(book, "turn.started", book.turns).filter(([{ free }]) => !free);
    if (started.length > 0) waits.delete(book.id);
    if (!started.some(([{ host }]) => host !== null)) return;
    for (const other of books.values()) {
      if (other === book || !isRunnable(other, step)) {
        waits.delete(other.id);
        continue;
      }
      const passedBy = waits.get(other.id) ?? new Map<string, number>();
      const turns = (passedBy.get(book.id) ?? 0) + 1;
      waits.set(other.id, passedBy.set(book.id, turns));
      const share = Math.ceil(book.goal.quota.compute / other.goal.quota.compute);
      must(turns <= share + SLACK, () => `${other.id} waited through ${turns} turns of ${book.id}, not ${share}.`);
    }
  };
}
