import { badInput, refusal } from "../errors.ts";
import { requireNotCancelled } from "../goal.ts";
import type { GoalState } from "../goal-state.ts";
import { DEFAULT_PRIORITY } from "../limits.ts";
import { firstOccurrence } from "../recurrence.ts";
import { didYouMean, quoted } from "../text.ts";
import { isClosed, type Todo } from "../todo.ts";
import { leaveGates, openGates, withdraw, withdrawCommandGates } from "./gates.ts";
import { leaveMonitors } from "./monitor-life.ts";
import { raiseCommandGate, raiseDependencyGate } from "./own-gates.ts";
import { endTurn } from "./turn-end.ts";

type Editable = "title" | "expectedOutput" | "for" | "priority" | "paths" | "after" | "check";
export type TodoEdit = Partial<Pick<Todo, Editable>>;
export type NewTodo = TodoEdit &
  Pick<Todo, "title"> &
  Partial<Pick<Todo, "step" | "covers" | "carriesGoalChecks" | "recurs">>;

/** `by` decides whether the todo's check needs the owner's approval, and whether it ends a stall. */
export function addTodo(state: GoalState, wanted: NewTodo, by = state.caller.role, id = state.newId("todo")): Todo {
  const { goal } = state;
  requireNotCancelled(goal);
  const todo = state.add("todo", {
    id,
    goalId: goal.id,
    seq: ++goal.seq.todo,
    title: wanted.title,
    step: wanted.step ?? null,
    restated: false,
    expectedOutput: wanted.expectedOutput ?? null,
    errand: null,
    for: wanted.for ?? "agent",
    status: "open",
    priority: wanted.priority ?? DEFAULT_PRIORITY,
    paths: wanted.paths ?? [],
    covers: (wanted.covers ?? []).map((name) => criterionId(state, name)),
    check: null,
    carriesGoalChecks: wanted.carriesGoalChecks ?? false,
    redAtStart: null,
    verified: false,
    after: [],
    waitsOn: [],
    gates: [],
    answers: [],
    monitors: [],
    news: [],
    restUntil: wanted.recurs ? firstOccurrence(wanted.recurs, state.now) : 0,
    recurs: wanted.recurs ?? null,
    merges: null,
    planDue: null,
    turn: null,
    attempts: 0,
    turnsSincePlan: 0,
    failures: 0,
    lastFailure: null,
    askedPermission: false,
    refusedTestChanges: 0,
    acceptedTestChanges: [],
    baseline: null,
    kept: null,
    trees: [],
    hasWork: false,
    workedAt: null,
    proposed: [],
    summary: null,
    handoff: null,
    createdAt: state.now,
    closedAt: null,
  });
  state.emit("todo.added", { todo: todo.id, title: todo.title, check: wanted.check, after: wanted.after });
  if (wanted.check) setCheck(state, todo, wanted.check, by);
  dependOn(state, todo, wanted.after ?? []);
  goal.closed = false;
  // The owner's todo says what to do about a stalled goal. An agent's must not answer for the owner.
  if (by === "owner" && goal.fault === null) {
    withdraw(state, openGates(state, ["stalled"]), "The owner added a todo.");
    Object.assign(goal, { failures: 0, idlePlans: 0 });
  }
  return todo;
}

function criterionId(state: GoalState, name: string): string {
  const { criteria } = state.goal.contract;
  const found = criteria.find(({ id, text }) => id === name || text === name);
  if (found) return found.id;
  const ids = criteria.map(({ id }) => id);
  const hint = `${didYouMean(name, ids)}See the criteria with: pawl goal show ${state.goal.id}`;
  throw badInput("unknown_criterion", `The goal has no criterion ${quoted(name)}.`, hint);
}

export function setCheck(state: GoalState, todo: Todo, check: string | null, by: "owner" | "agent"): void {
  leaveGates(state, todo, (gate) => gate.cause === "command", "The todo was edited.");
  Object.assign(todo, { check, carriesGoalChecks: false, redAtStart: null });
  if (check === null) return;
  if (by === "owner") {
    state.approve("check", check);
    withdrawCommandGates(state, [check]);
  } else if (!isApprovedCheck(state, check)) raiseCommandGate(state, todo, check);
}

function isApprovedCheck(state: GoalState, command: string): boolean {
  const { status, contract } = state.goal;
  const isConfirmed = status === "active" || status === "done";
  return (
    (isConfirmed && contract.criteria.some(({ check }) => check === command)) ||
    state.stored("isApproved", { purpose: "check", command })
  );
}

/** Whether `todo` is `target`, or waits for it through any number of others. */
export function waitsFor(state: GoalState, todo: Todo, target: Todo): boolean {
  const seen = new Set([todo.id]);
  for (let level = [todo]; level.length > 0 && !seen.has(target.id); ) {
    const next = [...new Set(level.flatMap(({ waitsOn }) => waitsOn))].filter((id) => !seen.has(id));
    for (const id of next) seen.add(id);
    level = state.rows("todo", next);
  }
  return seen.has(target.id);
}

export function dependOn(state: GoalState, todo: Todo, ids: readonly string[]): void {
  for (const other of state.rows("todo", [...new Set(ids)]).filter(({ id }) => !todo.after.includes(id))) {
    todo.after.push(other.id);
    if (other.status !== "done") todo.waitsOn.push(other.id);
    if (other.status === "cancelled") raiseDependencyGate(state, other, [todo]);
  }
}

/** Work that comes back for ever spends for ever, so only the owner sets it going. */
export function requireFitToRecur(todo: Pick<NewTodo, "recurs" | "for">, by: "owner" | "agent"): void {
  if (!todo.recurs) return;
  if (by !== "owner") {
    throw refusal(
      "owner_only",
      "Only the owner may add a recurring todo.",
      "Put it to the owner instead: pawl ask TITLE",
    );
  }
  if (todo.for === "owner") throw badInput("bad_usage", "A recurring todo is for an agent.", "Leave out --for owner.");
}

export function requireUnfinished(todo: Todo): Todo {
  if (!isClosed(todo)) return todo;
  throw refusal(
    "todo_closed",
    `The todo ${todo.id} is already ${todo.status}.`,
    "Add a new one with: pawl todo add TITLE",
  );
}

export function editTodo(state: GoalState, id: string, { after, check, ...fields }: TodoEdit): Todo {
  const todo = requireUnfinished(state.todo(id));
  if (todo.status === "claimed" && (after || fields.paths || fields.for)) {
    const message = `The todo ${id} is leased, so its paths, order and doer are fixed.`;
    throw refusal("todo_leased", message, `Wait for the turn to end, or end it with: pawl todo release ${id}`);
  }
  const loop = state.rows("todo", after ?? []).find((other) => waitsFor(state, other, todo));
  if (loop) {
    const message = `That would be a cycle: ${id} → ${loop.id}${loop === todo ? "" : ` → … → ${id}`}.`;
    throw badInput("dependency_cycle", message, `See what it comes after with: pawl todo show ${loop.id}`);
  }
  Object.assign(todo, fields);
  requireFitToRecur(todo, "owner");
  if (todo.for === "owner") todo.restUntil = 0;
  if (after) {
    leaveGates(state, todo, (gate) => gate.cause === "dependency", "The todo was edited.");
    Object.assign(todo, { after: [], waitsOn: [] });
    dependOn(state, todo, after);
  }
  if (check !== undefined) setCheck(state, todo, check, "owner");
  state.emit("todo.edited", { todo: id, ...fields, after, check });
  return todo;
}

function dependentsOf(state: GoalState, todo: Todo): Todo[] {
  const waits = (other: Todo): boolean => !isClosed(other) && other.waitsOn.includes(todo.id);
  return state.where("todo", state.stored("dependents", todo.id), waits);
}

export function closeTodo(state: GoalState, todo: Todo, status: "done" | "cancelled"): void {
  const lease = todo.status === "claimed" ? state.turn(todo.turn ?? "") : null;
  if (lease) endTurn(state, lease, "wait", `The todo was ${status}.`);
  leaveGates(state, todo, () => true, "The todo has ended.");
  leaveMonitors(state, todo);
  Object.assign(todo, { status, closedAt: state.now, planDue: null, restUntil: 0 });
  const { capability } = state.goal;
  if (todo.errand && capability)
    Object.assign(capability, { out: capability.out - 1, ended: [...capability.ended, todo.id] });
  state.emit(`todo.${status}`, { todo: todo.id, verified: todo.verified });
}

export function finishTodo(state: GoalState, todo: Todo, verified: boolean): void {
  Object.assign(todo, { verified, kept: null, lastFailure: null, failures: 0 });
  closeTodo(state, todo, "done");
  state.goal.idlePlans = 0;
  if (verified && todo.redAtStart) state.goal.todoWentGreen = true;
  for (const other of dependentsOf(state, todo)) other.waitsOn = other.waitsOn.filter((id) => id !== todo.id);
  if (!todo.recurs) return;
  const { title, expectedOutput, priority, paths, check, recurs, redAtStart, handoff } = todo;
  Object.assign(addTodo(state, { title, expectedOutput, priority, paths, check, recurs }, "agent"), {
    redAtStart,
    handoff,
  });
}

/** What depended on them gets a gate, so that nothing waits for ever. */
export function cancelTodos(state: GoalState, todos: Todo[]): void {
  const unfinished = todos.filter((todo) => !isClosed(todo));
  for (const todo of unfinished) closeTodo(state, todo, "cancelled");
  for (const todo of unfinished) {
    const dependents = dependentsOf(state, todo);
    if (dependents.length > 0) raiseDependencyGate(state, todo, dependents);
  }
}

/** Gives a todo a clean record. Gates that ask something else of it stay. */
export function retryTodo(state: GoalState, todo: Todo): Todo {
  if (requireUnfinished(todo).status === "claimed") {
    throw refusal("todo_leased", `The todo ${todo.id} is leased.`, `End the turn first: pawl todo release ${todo.id}`);
  }
  leaveGates(state, todo, (gate) => gate.cause === "stuck", "The todo is being tried again.");
  Object.assign(todo, { status: "open", failures: 0, turnsSincePlan: 0, restUntil: 0, planDue: null });
  state.goal.idlePlans = 0;
  state.emit("todo.retried", { todo: todo.id });
  return todo;
}

/** Only this, which is the owner's word, moves what a hand-driven todo's change is measured from. */
export function retryAfresh(state: GoalState, todo: Todo): void {
  retryTodo(state, todo).baseline = null;
}
