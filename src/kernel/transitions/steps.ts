import { badInput } from "../errors.ts";
import type { GoalState } from "../goal-state.ts";
import { DEFAULT_PRIORITY, SIZE } from "../limits.ts";
import { firstOfQueue, unfinishedTodos } from "../queues.ts";
import { planErrors } from "../spec/plan-errors.ts";
import { within } from "../spec/rebase.ts";
import { FIRST_STEP, type Spec, type Step } from "../spec/spec.ts";
import { clip, oneLine } from "../text.ts";
import { isClosed, type Todo } from "../todo.ts";
import { leaveGates, openGates } from "./gates.ts";
import { raiseDependencyGate } from "./own-gates.ts";
import { forgetJudged } from "./reviews.ts";
import { addTodo, closeTodo, retryTodo, setCheck } from "./todos.ts";

const DELIVERABLES = 10;

const nameOf = ({ step, id }: Todo): string => step ?? id;

/** The plan as it stands: its steps, and other work that is unfinished. What comes back or merges is no part of it. */
export function todosOfPlan(state: GoalState): Todo[] {
  const steps = state.where(
    "todo",
    state.stored("planned", null),
    ({ step, status }) => step !== null && status !== "cancelled",
  );
  const others = unfinishedTodos(state).filter(
    ({ step, recurs, merges, errand }) => step === null && !recurs && !merges && !errand,
  );
  const todos = [...steps, ...others].sort((a, b) => a.seq - b.seq);
  return todos.length > 0 ? todos : firstOfQueue(state, "done", 1).filter(({ errand }) => !errand);
}

/** The goal as a spec. A check that the owner has not approved is left out, or writing the spec back would approve it. */
export function currentSpec(state: GoalState): Spec {
  const { contract } = state.goal;
  const todos = todosOfPlan(state);
  const names = new Map(todos.map((todo) => [todo.id, nameOf(todo)]));
  const unapproved = new Set(openGates(state, ["command"]).map(({ subject }) => subject));
  const ids = contract.criteria.map(({ id }) => id);
  const steps = todos.map(
    (todo): Step => ({
      ...{ id: nameOf(todo), title: todo.title, dependsOn: todo.after.flatMap((id) => names.get(id) ?? []) },
      ...{ expectedOutput: todo.expectedOutput ?? todo.title, covers: todo.covers.filter((id) => ids.includes(id)) },
      ...{
        paths: todo.paths,
        check: unapproved.has(todo.check ?? "") ? null : todo.check,
        priority: todo.priority,
        for: todo.for,
      },
    }),
  );
  const title = clip(oneLine(contract.objective), SIZE.title);
  const blank = { dependsOn: [], covers: [], paths: [], check: null, priority: DEFAULT_PRIORITY };
  if (steps.length === 0) steps.push({ id: FIRST_STEP, title, expectedOutput: title, ...blank, for: "agent" });
  // A goal that was made from flags never said which todo serves which criterion. Whatever is left falls to the last.
  const covered = new Set(steps.flatMap(({ covers }) => covers));
  steps.at(-1)?.covers.push(...ids.filter((id) => !covered.has(id)));
  return { contract, steps };
}

/**
 * What a file is taken to have been written against. A todo that is no step counts only if the file names it, or the goal
 * has no steps. One that it names may have ended since the export.
 */
export function specBehind(state: GoalState, file: Spec): Spec {
  const own = todosOfPlan(state).flatMap(({ step }) => step ?? []);
  const named = new Set([...file.steps.map(({ id }) => id), ...own]);
  const { contract, steps } = within(currentSpec(state), (id) => own.length === 0 || named.has(id));
  const live = new Set(steps.map(({ id }) => id));
  const others = file.steps.filter(({ id }) => id.startsWith("todo_") && !live.has(id));
  const ids = others.map(({ id }) => id);
  const asked = new Map(state.rows("todo", ids).map(({ id, title, check }) => [id, `${title} ${check}`]));
  return {
    contract,
    steps: [...steps, ...others.filter(({ id, title, check }) => asked.get(id) === `${title} ${check}`)],
  };
}

/** Whether work that was done for one is work done for the other. */
function asksTheSame(old: Step, step: Step): boolean {
  return old.title === step.title && old.expectedOutput === step.expectedOutput;
}

function restate(state: GoalState, todo: Todo, old: Step, step: Step): void {
  const isReworded = !asksTheSame(old, step);
  const { title, expectedOutput, covers, paths, priority } = step;
  Object.assign(todo, { step: step.id, covers, paths, priority }, isReworded && { title, expectedOutput });
  if (todo.status !== "claimed") todo.for = step.for;
  if (old.check !== step.check) setCheck(state, todo, step.check, "owner");
  if (!isReworded && old.check === step.check) return;
  // A claim that was cut off from its verdict answered the old words.
  if (isReworded) delete todo.kept?.unjudged;
  if (todo.status === "claimed") todo.restated ||= isReworded;
  else if (todo.status === "done") {
    Object.assign(todo, { status: "open", closedAt: null, verified: false, baseline: null });
    // A question that came with its last turn held nothing while it was done.
    todo.gates = openGates(state, null).flatMap(({ id, todos }) => (todos.includes(todo.id) ? id : []));
    forgetJudged(state);
    state.emit("todo.reopened", { todo: todo.id });
  } else retryTodo(state, todo);
}

/** What a step waits for outside the plan, such as the parts that it was split into, stays. */
function link(state: GoalState, todo: Todo, after: string[], isOfPlan: (id: string) => boolean): void {
  const others = (ids: string[]): string[] => ids.filter((id) => !isOfPlan(id));
  todo.after = [...after, ...others(todo.after)];
  const unfinished = after.filter((id) => state.todo(id).status !== "done");
  todo.waitsOn = isClosed(todo) ? [] : [...unfinished, ...others(todo.waitsOn)];
  leaveGates(
    state,
    todo,
    ({ cause, subject }) => cause === "dependency" && !todo.waitsOn.includes(subject),
    "The todo was edited.",
  );
}

/** Makes the todos those of a confirmed plan. `before` is the spec that it replaces. */
export function applySteps(state: GoalState, before: Spec, steps: readonly Step[]): void {
  const { goal } = state;
  const known = new Map(todosOfPlan(state).map((todo) => [nameOf(todo), todo]));
  const olds = new Map(before.steps.map((step) => [step.id, step]));
  const given = state.where("todo", state.stored("planned", null), ({ step }) => step !== null);
  const todos = new Map<string, Todo>();
  for (const step of steps) {
    const [todo, old] = [known.get(step.id), olds.get(step.id)];
    if (todo && old) restate(state, todo, old, step);
    // The goal's checks may need later steps now.
    if (todo && !isClosed(todo) && steps.length > 1) todo.carriesGoalChecks = false;
    todos.set(step.id, todo ?? addTodo(state, { ...step, step: step.id }, "owner"));
  }
  const replaced = given.filter((todo) => (todos.get(nameOf(todo)) ?? todo) !== todo);
  const dropped = [...replaced, ...before.steps.flatMap(({ id }) => (todos.has(id) ? [] : (known.get(id) ?? [])))];
  const ofPlan = new Set([...dropped, ...todos.values()].map(({ id }) => id));
  for (const step of steps) {
    const [todo, after] = [todos.get(step.id), step.dependsOn.flatMap((id) => todos.get(id)?.id ?? [])];
    if (todo) link(state, todo, [...new Set(after)], (id) => ofPlan.has(id));
  }

  for (const todo of dropped) todo.step = null;
  const cancelled = dropped.filter((todo) => !isClosed(todo));
  for (const todo of cancelled) closeTodo(state, todo, "cancelled");
  const left = unfinishedTodos(state);
  const outsiders = left.filter(({ id }) => !ofPlan.has(id));
  for (const todo of cancelled) {
    const dependents = outsiders.filter(({ waitsOn }) => waitsOn.includes(todo.id));
    if (dependents.length > 0) raiseDependencyGate(state, todo, dependents);
  }
  const graph = left.map(({ id, waitsOn }) => ({ id, dependsOn: waitsOn, covers: [], paths: [] }));
  const cycle = planErrors(graph, [], new Set()).find(({ code }) => code === "dependency_cycle");
  if (cycle)
    throw badInput(cycle.code, cycle.message, `Todos outside the plan are part of it. See: pawl goal graph ${goal.id}`);

  const judged = new Set(goal.contract.criteria.flatMap(({ id, verify }) => (verify === "check" ? [] : id)));
  const outputs = steps
    .filter(({ covers }) => covers.some((id) => judged.has(id)))
    .map(({ expectedOutput }) => expectedOutput);
  Object.assign(goal, { deliverables: [...new Set(outputs)].slice(-DELIVERABLES), preview: null });
}
