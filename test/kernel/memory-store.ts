import { decide } from "../../src/kernel/decide.ts";
import { bearsOnAsking, fingerprintOf } from "../../src/kernel/gate.ts";
import { addSpending, chargeOf, NO_SPENDING } from "../../src/kernel/quota.ts";
import { lookupKey, sliceOf } from "../../src/kernel/slice.ts";
import { byPriorityThenAge, isClosed, queueOf } from "../../src/kernel/todo.ts";

/** One goal's rows in memory. It hands the kernel only what a decision asks for, as the real store does. */
export class MemoryStore {
  rows = { todo: new Map(), gate: new Map(), turn: new Map(), monitor: new Map(), draft: new Map() };
  approved = new Set();
  notes = [];
  events = [];

  /** Stores that are given one `shared` act as goals of one real store. */
  constructor(goal, shared = {}) {
    this.goal = goal;
    this.shared = shared;
  }

  all(kind) {
    return [...this.rows[kind].values()];
  }

  /** Each lookup's answer, and the kind of row that it finds, if any. */
  lookUp(lookup, ask, now) {
    const todos = (meets) => this.all("todo").filter(meets);
    const gates = (meets) => this.all("gate").filter(meets);
    const charges = () =>
      this.all("turn")
        .map(chargeOf)
        .filter(({ at }) => at > ask);
    const isQueued = (todo) => queueOf(todo) === ask.queue && todo.restUntil <= now;
    const isResting = (todo) => ["ready", "plan"].includes(queueOf(todo)) && todo.restUntil > now;
    return {
      queue: () => [todos(isQueued).sort(byPriorityThenAge).slice(0, ask.limit), "todo"],
      resting: () => [
        todos(isResting)
          .sort((a, b) => a.restUntil - b.restUntil)
          .slice(0, 1),
        "todo",
      ],
      unfinished: () => [todos((todo) => !isClosed(todo)), "todo"],
      planned: () => [todos((todo) => todo.step !== null), "todo"],
      dependents: () => [todos((todo) => todo.waitsOn.includes(ask)), "todo"],
      behind: () => {
        const below = new Set([ask.todo]);
        for (const id of below) for (const next of todos((todo) => todo.waitsOn.includes(id))) below.add(next.id);
        return [ask.among.filter((id) => below.has(id))];
      },
      asked: () => [gates((gate) => bearsOnAsking(gate) && fingerprintOf(gate) === ask), "gate"],
      openGates: () => [gates((gate) => gate.status === "open" && (ask?.includes(gate.cause) ?? true)), "gate"],
      standing: () => [gates((gate) => gate.standing && fingerprintOf(gate) === ask.fingerprint)],
      latestTurn: () => [
        this.all("turn")
          .filter(({ agent }) => agent === ask)
          .slice(-1),
        "turn",
      ],
      isApproved: () => [this.approved.has(`${ask.purpose} ${ask.command}`)],
      shared: () => [structuredClone(this.shared)],
      spendingSince: () => [charges().reduce((sum, charge) => addSpending(sum, charge), NO_SPENDING)],
      chargesSince: () => [charges()],
    }[lookup]();
  }

  load(slice, need, now) {
    if ("rows" in need) {
      for (const id of need.ids) slice.rows[need.rows].set(id, this.rows[need.rows].get(id) ?? null);
      return;
    }
    const [answer, kind] = this.lookUp(need.lookup, need.ask, now);
    slice.found.set(lookupKey(need.lookup, need.ask), answer);
    for (const row of kind ? answer : []) slice.rows[kind].set(row.id, row);
  }

  consider(transition, caller, now) {
    const slice = sliceOf(this.goal);
    for (;;) {
      const last = { ...this.goal.seq };
      const decision = decide(slice, transition, { now, caller, newId: (kind) => `${kind}-${++last[kind]}` });
      if (!("need" in decision)) return decision;
      this.load(slice, decision.need, now);
    }
  }

  write(transition, caller, now) {
    const decision = this.consider(transition, caller, now);
    const changes = JSON.parse(JSON.stringify(decision.changes));
    this.goal = changes.goal;
    for (const { todo } of changes.todos) this.rows.todo.set(todo.id, todo);
    for (const gate of changes.gates) this.rows.gate.set(gate.id, gate);
    for (const turn of changes.turns) this.rows.turn.set(turn.id, turn);
    for (const monitor of changes.monitors) this.rows.monitor.set(monitor.id, monitor);
    for (const draft of changes.drafts) this.rows.draft.set(draft.id, draft);
    for (const { purpose, command } of changes.approvedCommands) this.approved.add(`${purpose} ${command}`);
    Object.assign(this.shared, changes.shared);
    this.notes.push(...changes.notes);
    this.events.push(...changes.events);
    return decision.answer;
  }
}
