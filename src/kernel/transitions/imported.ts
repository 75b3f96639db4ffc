import { commitsOfGate } from "../commits-in-use.ts";
import type { Gate } from "../gate.ts";
import { isFinished, lacksWork, newGoal } from "../goal.ts";
import type { GoalState } from "../goal-state.ts";
import { liveTurns, unfinishedTodos } from "../queues.ts";
import { isClosed, type Todo } from "../todo.ts";
import { distrustEffects } from "./effects.ts";
import { hold, newGate, openGates, withdraw } from "./gates.ts";
import { cancelGoal } from "./goals.ts";
import { clearFault } from "./health.ts";
import { addTodo, cancelTodos } from "./todos.ts";
import { endTurn } from "./turn-end.ts";

export function answerImport(state: GoalState, answer: string, _todos: Todo[], { grants }: Gate): void {
  if (answer === "approve") {
    delete state.goal.importGate;
    distrustEffects(state);
    for (const check of grants) state.approve("check", check);
  } else if (!isFinished(state.goal)) cancelGoal(state);
}

const COMMITS = ["start", "head", "headCheckout", "anchor", "baseBranch", "base", "mergeTodo", "approved"] as const;
const PROOF = ["standings", "signedOff", "preview", "todoWentGreen", "hasRefusedEdits"] as const;

/** Forgets the goal's commits and all that was proven on them. Its todos and history stay. */
function startOver(state: GoalState): void {
  const { goal } = state;
  const fresh = newGoal(goal.id, goal.project, goal.contract, goal.quota, state.now);
  for (const key of [...COMMITS, ...PROOF]) Object.assign(goal, { [key]: fresh[key] });
  clearFault(state);
  const todos = unfinishedTodos(state);
  for (const todo of todos) Object.assign(todo, { redAtStart: null, trees: [], hasWork: false });
  cancelTodos(
    state,
    todos.filter(({ errand, merges }) => errand !== null || merges !== null),
  );
}

/** Lets an imported goal go on without the commits that its repository lacks. */
export function goOnWithout(state: GoalState): void {
  const { goal } = state;
  const [lacks, isOver] = [new Set(goal.lacks), lacksWork(goal)];
  if (lacks.size === 0) return;
  const isGone = (...commits: (string | null | undefined)[]): boolean =>
    isOver || commits.some((commit) => lacks.has(commit ?? ""));
  const why = "The repository lacks its commits.";
  for (const { id, todo } of liveTurns(state))
    if (isGone(todo && state.todo(todo).baseline?.commit)) endTurn(state, state.turn(id), "wait", why);
  const held = openGates(state, ["test_change"]).filter((gate) => isGone(...commitsOfGate(gate)));
  withdraw(state, held, why);

  if (isOver) startOver(state);
  const { start, anchor, base, approved } = goal;
  if (start && isGone(base?.tip, base?.origin)) goal.base = null;
  if (start && isGone(anchor?.commit)) goal.anchor = { commit: start.commit, uncommitted: false, checkout: null };
  // The start's tests are the strictest that are left.
  if (isGone(approved.commit, ...approved.since.flatMap(({ from, to }) => [from, to])))
    goal.approved = { commit: null, since: [] };
  for (const todo of unfinishedTodos(state)) {
    if (isGone(todo.kept?.commit, todo.kept?.base)) todo.kept = null;
    if (isGone(todo.baseline?.commit)) todo.baseline = null;
    if (todo.movedTo) todo.movedTo = todo.movedTo.filter(({ commit }) => !isGone(commit));
    if (isGone(todo.merges)) todo.merges = null;
    todo.acceptedTestChanges = todo.acceptedTestChanges.filter(({ from, to }) => !isGone(from, to));
  }
  delete goal.lacks;
  state.emit(isOver ? "goal.restarted" : "commits.forgotten", { commits: [...lacks] });
}

/**
 * Adds the todos and open questions that another store's copy of this goal has gained. A check waits at a gate, as an
 * agent's would. A todo that waits there for anything else is left out, since here nothing would hold it.
 */
export function takeInNew(state: GoalState, todos: readonly Todo[], gates: readonly Gate[]): void {
  const has = (kind: "todo" | "gate", id: string): boolean => state.rows(kind, [id]).length > 0;
  const causes = new Map(gates.map(({ id, cause }) => [id, cause]));
  const isFree = ({ errand, merges, monitors, gates, waitsOn }: Todo): boolean =>
    errand === null &&
    merges === null &&
    monitors.length === 0 &&
    gates.every((id) => ["question", "command", "stuck"].includes(causes.get(id) ?? "")) &&
    waitsOn.every((id) => has("todo", id));
  state.rows("gate", [...causes.keys()]);
  state.rows("todo", [...todos.flatMap(({ id, after }) => [id, ...after]), ...gates.flatMap((gate) => gate.todos)]);

  const added = new Set<string>();
  const criteria = state.goal.contract.criteria.map(({ id }) => id);
  for (let before = -1; before < added.size; ) {
    before = added.size;
    for (const todo of todos.filter((todo) => !isClosed(todo) && !has("todo", todo.id) && isFree(todo))) {
      const covers = todo.covers.filter((id) => criteria.includes(id));
      added.add(addTodo(state, { ...todo, step: null, covers }, "agent", todo.id).id);
    }
  }
  for (const { id, cause, subject, holds, todos: held, ...asked } of gates) {
    if (cause !== "question") continue;
    const { title, detail, kind, options, stakes, reversible, askedBy } = asked;
    const isNew = !has("gate", id);
    const asking = { id, cause, title, detail, kind, options, stakes, reversible, askedBy, default: asked.default };
    const gate = isNew ? newGate(state, asking, subject) : state.gate(id);
    const waiting = state.rows("todo", held).filter((todo) => isNew || added.has(todo.id));
    if (holds === "goal" ? isNew : waiting.length > 0) hold(state, gate, holds === "goal" ? holds : waiting);
  }
}
