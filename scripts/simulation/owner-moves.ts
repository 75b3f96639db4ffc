import type { Contract } from "../../src/kernel/contract.ts";
import type { Transition } from "../../src/kernel/decide.ts";
import { amend } from "../../src/kernel/transitions/amend.ts";
import { takeBase } from "../../src/kernel/transitions/base.ts";
import { confirm, recordDraft } from "../../src/kernel/transitions/drafts.ts";
import { cancelGoal, focus, pause, resume, setQuota } from "../../src/kernel/transitions/goals.ts";
import { releaseTodo } from "../../src/kernel/transitions/hand-leases.ts";
import { takeDefaults } from "../../src/kernel/transitions/questions.ts";
import { adoptHead } from "../../src/kernel/transitions/survey.ts";
import { addTodo, cancelTodos, editTodo, retryTodo } from "../../src/kernel/transitions/todos.ts";
import { undoGate } from "../../src/kernel/transitions/undo.ts";
import { OWNER } from "../../test/kernel/facts.ts";
import { anyCriteria, anyQuota, anySpec, anyTodo } from "./goals.ts";
import { watch } from "./hands.ts";
import { someTodos } from "./hosts.ts";
import type { Life } from "./life.ts";
import type { Book } from "./oracle/book.ts";
import { CHECKS, headOf } from "./world.ts";

/** All its dice are rolled first, since the store may run a transition several times. */
type Move = (life: Life, book: Book) => Transition<unknown> | undefined;

const amendment: Move = (life, { goal }) => {
  const criteria = anyCriteria(life, goal.contract.criteria);
  const changes: Partial<Contract>[] = [
    ...[{ criteria }, { criteria }, { setup: `make ${goal.seq.event}` }, { selfRepair: true }],
    ...[{ probe: goal.contract.probe ? null : "ping" }, { unprotect: ["test"] }, { objective: "Ship it well" }],
  ];
  const change = life.dice.any(changes) ?? {};
  life.count("faults", "amendment");
  return (state) => amend(state, change);
};

const redraft: Move = (life, { goal }) => {
  const [spec, isConfirmed] = [anySpec(life, goal.contract), life.dice.chance(0.5)];
  life.count("faults", "amendment of the plan");
  return (state) => {
    recordDraft(state, { spec, sources: {} });
    if (isConfirmed) confirm(state);
  };
};

/** Commits of their own, on the goal's branch or its base, which may break anything. */
const commit: Move = (life, { goal }) => {
  const { dice, world } = life;
  const [head, isOnBase] = [headOf(goal), dice.chance(0.5)];
  const next = world.merged(head, world.newEdit({ breaks: dice.some(CHECKS, 0.25) }));
  const [from, to] = [head.commit, next.commit];
  const merge = { from, tip: to, origin: to, anchor: { commit: to, uncommitted: false, checkout: null } };
  life.count("faults", "owner's own commit");
  return (state) =>
    isOnBase ? takeBase(state, from, next, merge) : adoptHead(state, from, next, { from, to, files: null });
};

const add: Move = (life, book) => {
  const todo = { ...anyTodo(life), after: someTodos(life, book, 0.4) };
  const recurs = todo.for === "agent" && life.dice.chance(0.03) ? { cron: "0 9 * * *", timeZone: "UTC" } : null;
  return (state) => addTodo(state, { ...todo, recurs });
};

const meddle: Move = (life, book) => {
  const { id } = life.dice.any(book.todos.open) ?? {};
  const edit = life.dice.pick([{ after: someTodos(life, book, 0.8) }, { check: "unit" }, { for: "owner" }]);
  if (id === undefined) return undefined;
  const act = life.dice.pick(["edit", "cancel", "retry", "release"]);
  return (state) => {
    if (act === "edit") editTodo(state, id, edit);
    if (act === "cancel") cancelTodos(state, [state.todo(id)]);
    if (act === "retry") retryTodo(state, state.todo(id));
    if (act === "release") releaseTodo(state, state.todo(id), { agent: null, turn: null });
  };
};

const undo: Move = ({ dice }, { gates }) => {
  const id = dice.any([...gates.all.keys()].slice(-3));
  if (id === undefined) return undefined;
  return (state) => undoGate(state, id);
};

const limit: Move = (life) => {
  const quota = anyQuota(life);
  return (state) => setQuota(state, quota);
};

const steer: Move = ({ dice }) => dice.pick([pause, pause, focus, resume, resume, cancelGoal]);

const MOVES: [weight: number, Move][] = [
  [6, add],
  [5, meddle],
  [4, amendment],
  [2, redraft],
  [3, commit],
  [2, undo],
  [1, limit],
  [1, steer],
];

/** What makes a verification that is under way worthless. */
export async function moveGoal(life: Life, book: Book): Promise<unknown> {
  const move = life.dice.pick([amendment, redraft, commit])(life, book);
  return move && life.plane.write(book, OWNER, move);
}

/** One thing that the owner does to a goal unasked, which may be a finished one. */
export async function interfere(life: Life): Promise<unknown> {
  const { dice, plane } = life;
  const book = dice.any(dice.chance(0.85) ? life.unfinished : life.books);
  if (!book) return;
  if (dice.chance(0.04)) return watch(life, book, OWNER);
  if (dice.chance(0.04))
    return plane.write(book, OWNER, (state) => takeDefaults(state, "any_default"), { takesDefaults: true });
  const move = dice.weighted(MOVES)(life, book);
  return move && plane.write(book, OWNER, move);
}
