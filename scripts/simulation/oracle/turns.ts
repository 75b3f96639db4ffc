import { sharePaths } from "./obstacles.ts";
import { type Invariant, idsOf, must, mustEqual, rowsOf, type Step } from "./step.ts";

export function oneLease(): Invariant {
  return ({ book }: Step): void => {
    const live = book.turns.open;
    for (const [i, one] of live.entries()) {
      for (const other of live.slice(i + 1)) {
        must(one.todo === null || one.todo !== other.todo, () => `${one.id} and ${other.id} both lease ${one.todo}.`);
        must(!sharePaths(one.paths, other.paths), () => `${one.id} and ${other.id} lease the same paths.`);
      }
    }
    const leases = book.todos.open.filter(({ status }) => status === "claimed").map(({ turn }) => turn);
    mustEqual(leases.sort(), idsOf(live.filter(({ todo }) => todo !== null)), "The list of the todos' leases");
  };
}

/** A turn ends, is settled and lands at most once, and only while it holds its lease. A repeat does nothing. */
export function onceOnly(): Invariant {
  const seen = new Set<string>();
  return ({ book, told, now }: Step): void => {
    for (const type of ["turn.started", "turn.ended", "quota.spent", "goal.moved"]) {
      for (const [{ id }] of rowsOf(book, type, book.turns)) {
        must(!seen.has(`${type} ${id}`), () => `${type} was logged twice for ${id}.`);
        seen.add(`${type} ${id}`);
      }
    }
    const ended = rowsOf(book, "turn.ended", book.turns);
    for (const [turn, { data }] of ended) {
      const slots = Math.ceil(((turn.endedAt ?? 0) - turn.startedAt) / (book.goal.quota.slotMinutes * 60_000));
      mustEqual(data.slots, turn.free ? 0 : Math.max(1, slots), `The charge for ${turn.id}`);
    }
    for (const [turn] of rowsOf(book, "turn.started", book.turns))
      mustEqual(turn.free, told.startsHost === false, `Whether ${turn.id} is free`);
    for (const [turn] of rowsOf(book, "goal.moved", book.turns)) {
      const isLive = ended.some(([{ id }]) => id === turn.id) && turn.expiresAt > now;
      must(isLive && turn.id === told.turn, () => `${turn.id} landed without its lease.`);
    }
    for (const [{ id }] of rowsOf(book, "turn.updated", book.turns)) mustEqual(id, told.turn, "The turn written to");

    // Any write may end leases that have run out, with all that follows from that.
    const hasLapse = ended.some(([turn]) => turn.expiresAt <= now);
    const types = book.events.map(({ type }) => type);
    must(!told.isRepeat || hasLapse || types.length === 0, () => `A repeated message led to ${types}.`);
  };
}
