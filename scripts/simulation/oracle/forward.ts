import type { State } from "../../../src/kernel/eligibility.ts";
import type { Todo } from "../../../src/kernel/todo.ts";
import type { Book } from "./book.ts";
import { isRunnable } from "./obstacles.ts";
import { type Invariant, idsOf, must, mustEqual, type Outlook, type Step } from "./step.ts";

/** Whatever a todo waits for can end, or has been put to the owner. */
function requireWaitsCanEnd({ todos, gates, monitors }: Book): void {
  const isAsked = (cause: string, subject: string, id: string): boolean =>
    gates.open.some((gate) => gate.cause === cause && gate.subject === subject && gate.todos.includes(id));
  for (const { id, status, waitsOn, monitors: watchers } of todos.open) {
    mustEqual(isAsked("stuck", id, id), status === "blocked", `Whether the ${status} ${id} has a gate`);
    const watching = monitors.open.filter(({ blocks }) => blocks.includes(id));
    mustEqual(watchers.toSorted(), idsOf(watching), `What watches ${id}`);
    for (const other of waitsOn) {
      const { status } = todos.all.get(other) ?? { status: "done" };
      must(status !== "done", () => `${id} waits for ${other}, which is done.`);
      mustEqual(isAsked("dependency", other, id), status === "cancelled", `Whether ${id} has a gate about ${other}`);
    }
  }
  for (let left = todos.open; left.length > 0; ) {
    const ids = idsOf(left);
    left = left.filter(({ waitsOn }: Todo) => waitsOn.some((id) => ids.includes(id)));
    must(left.length < ids.length, () => `${ids} wait for each other.`);
  }
}

/** For each answer of the kernel's, whether the rows show someone or something that will move the goal on. */
function waysOf({ book, books, ledger, now }: Step, { allowed, survey }: Outlook): Record<State, () => boolean> {
  const { goal, todos, gates, monitors } = book;
  const wakes = (allowed.wakeAt ?? 0) > now;
  const isPolled = monitors.open.some(({ status }) => status === "watching") && goal.pollAt !== null;
  const isHostAsked = (other: Book): boolean =>
    other.gates.open.some(({ cause, subject }) => cause === "host" && subject === goal.host?.name);
  return {
    done: () => book.isFinished,
    paused: () => goal.quota.compute === 0,
    blocked_health: () => (goal.fault?.kind === "probe" ? isPolled : survey !== undefined || allowed.role !== null),
    operator_gate: () =>
      gates.open.length > 0 || todos.open.some((todo) => todo.for === "owner") || [...books.values()].some(isHostAsked),
    waiting: () => wakes || isPolled || goal.contract.criteria.length + todos.open.length === 0,
    focus_wait: () => books.get(ledger.focus ?? "")?.isFinished === false,
    throttled: () => wakes,
    eligible: () => allowed.role !== null || survey !== undefined,
  };
}

export function wayForward(): Invariant {
  return (step: Step): void => {
    const { book, outlook } = step;
    requireWaitsCanEnd(book);
    if (!outlook) return;
    const { state, role, reason } = outlook.allowed;
    must(waysOf(step, outlook)[state](), () => `Nothing will move it on from ${state}: ${reason}`);
    must(role !== null || !isRunnable(book, step), () => `Nothing holds its work, yet it is ${state}: ${reason}`);
  };
}
