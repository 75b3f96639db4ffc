import type { Todo } from "../../../src/kernel/todo.ts";
import type { Book } from "./book.ts";
import type { Step } from "./step.ts";

type Moment = Pick<Step, "ledger" | "now">;

/** The simulation's paths are plain files and folders. */
export function sharePaths(a: readonly string[], b: readonly string[]): boolean {
  return a.some((one) => b.some((other) => `${one}/`.startsWith(`${other}/`) || `${other}/`.startsWith(`${one}/`)));
}

/** What stops every turn of a goal. */
export function goalObstacle(book: Book, { ledger }: Moment): string | undefined {
  if (book.goal.status !== "active") return `the goal is ${book.goal.status}`;
  if (ledger.accountOf(book).quota.compute === 0) return "the goal is paused";
  return book.gates.open.some(({ holds }) => holds === "goal") ? "a gate holds the goal" : undefined;
}

/** What stops a turn that must be paid for. The turn `except` is left out of the count. */
export function paidObstacle(book: Book, { ledger, now }: Moment, except?: string): string | undefined {
  if (ledger.focus !== null && ledger.focus !== book.id) return `the focus is on ${ledger.focus}`;
  return (book.goal.rest?.until ?? 0) > now ? "the goal rests" : ledger.usedUp(book, now, except);
}

export function todoObstacle(book: Book, todo: Todo, now: number): string | undefined {
  if (todo.for === "owner") return "the todo is the owner's";
  if (todo.restUntil > now) return "the todo rests";
  if (todo.waitsOn.length > 0) return "the todo waits for another";
  if (book.gates.open.some(({ todos }) => todos.includes(todo.id))) return "a gate holds the todo";
  return book.monitors.open.some(({ blocks }) => blocks.includes(todo.id)) ? "a monitor holds the todo" : undefined;
}

/** Whether a runner could start a turn beyond doubt. Plans, reviews and repairs of the whole goal do not count. */
export function isRunnable(book: Book, moment: Moment): boolean {
  const { goal, todos, turns } = book;
  const { ledger, now } = moment;
  const isCapped = goal.quota.maxCostUsd !== null || goal.quota.maxTokens !== null;
  if (goal.fault || goalObstacle(book, moment) || turns.open.some(({ expiresAt }) => isCapped || expiresAt <= now))
    return false;
  const isFree = (todo: Todo): boolean =>
    todo.status === "open" &&
    !todoObstacle(book, todo, now) &&
    !turns.open.some(({ paths }) => sharePaths(paths, todo.paths));
  const hasHost = [goal.host, goal.fallback].some((host) => host && !ledger.isAway(host.name, now));
  return hasHost && todos.open.some(isFree) && !paidObstacle(book, moment);
}
