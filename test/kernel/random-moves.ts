import fc from "fast-check";
import { criteriaFor } from "../../src/kernel/contract.ts";
import { DAY, MINUTE, SECOND } from "../../src/kernel/duration.ts";
import { optionsOf } from "../../src/kernel/gate.ts";
import { requireNotCancelled } from "../../src/kernel/goal.ts";
import { amend } from "../../src/kernel/transitions/amend.ts";
import { answerGate } from "../../src/kernel/transitions/answers.ts";
import { confirm, recordDraft } from "../../src/kernel/transitions/drafts.ts";
import { closeGoal, pause, resume } from "../../src/kernel/transitions/goals.ts";
import { releaseTodo, spendSlot, updateByHand } from "../../src/kernel/transitions/hand-leases.ts";
import { completeByOwner } from "../../src/kernel/transitions/owner-todos.ts";
import { takeDefaults } from "../../src/kernel/transitions/questions.ts";
import { adoptHead } from "../../src/kernel/transitions/survey.ts";
import { cancelTodos, editTodo, retryTodo } from "../../src/kernel/transitions/todos.ts";
import { undoGate } from "../../src/kernel/transitions/undo.ts";
import { agent, CRASH, OWNER, proposal, question, says, snapshot, TRIFLE, weakened } from "./facts.ts";

const PATHS = [[], [], ["src"], ["src/a.ts"], ["docs"]];
const CHECKS = [null, null, "unit", "sh mine.sh"];
const REDS = [[], [], ["unit"], ["lint"], ["slow"], ["sh mine.sh"]];
const QUESTIONS = [TRIFLE, question("Which?"), question("Sure?", { default: "reject" })];

const todos = (bench) => bench.store.all("todo").map(({ id }) => id);
const turns = (bench, host) =>
  bench.store
    .all("turn")
    .filter((turn) => (turn.host === null) === (host === null))
    .slice(-2);
const someTodo = (bench, pick) => pick([[], ...todos(bench).map((id) => [id])]);

export const JUDGED = ["review", "owner"].map((verify) => ({
  id: verify,
  text: "It lists 3",
  verify,
  check: null,
  at: "end",
}));

function anySpec({ goal }, pick) {
  const checked = criteriaFor(pick([[], ["unit"], ["lint", "unit"]]), [], []);
  const criteria = [...checked, ...pick([[], [JUDGED[0]], [JUDGED[1]], JUDGED])];
  const ids = pick([["P1"], ["P1", "P2"], ["P2", "P1"], ["P3", "P2"]]);
  const steps = ids.map((id, i) => ({
    ...{ id, title: pick(["Work", "Work", "Other work"]), expectedOutput: "a.ts", dependsOn: ids.slice(0, i) },
    ...{ covers: criteria.map(({ id }) => id), paths: pick(PATHS), check: pick([null, "unit"]), priority: 2 },
    for: pick(["agent", "agent", "agent", "owner"]),
  }));
  return { contract: { ...goal.contract, criteria }, steps };
}

function anyEnd(bench, { role }, pick) {
  if (role === "verify") {
    const answers = [true, true, false, "yes"].map((pass) => ({ kind: "answer", value: { pass, reason: "Seen" } }));
    return pick([...answers, CRASH]);
  }
  const part = proposal(pick(["A", "B", "C"]), { after: someTodo(bench, pick), check: pick(CHECKS) });
  const more = pick([{}, {}, { todos: [part] }, { questions: [pick(QUESTIONS)] }]);
  const results = ["done", "done", "done", "progress", "ask", "wait", "replan", "repair"].map((it) => says(it, more));
  const limited = { kind: "rate_limited", retryAt: null };
  return pick([
    ...results,
    CRASH,
    { ...CRASH, permanent: true },
    { ...CRASH, outage: true },
    limited,
    { kind: "malformed", reason: "" },
  ]);
}

function anyWorld(pick) {
  const stopped = { tree: "start", edited: false, denied: [{ what: "curl", grant: pick(["curl", null]) }] };
  return pick([{ red: pick(REDS) }, { red: pick(REDS) }, { tree: "start" }, stopped, weakened()]);
}

function begin(bench) {
  if (!bench.goal.fault) bench.survey(bench.mayRun().todo?.id);
  return bench.mayRun().role ? bench.begin() : undefined;
}

const withOne = (list, act) => (bench, pick) => {
  const one = pick(list(bench));
  if (one) act(bench, one, pick);
};
const onTodo = (act) => withOne(todos, (bench, id, pick) => bench.write((state) => act(state, state.todo(id), pick)));
const onHandTurn = (act) => withOne((bench) => turns(bench, null), act);

/** All that owners, agents, runners and time can do. `pick` chooses from a list. */
const MOVES = {
  add(bench, pick) {
    const todo = { after: someTodo(bench, pick), paths: pick(PATHS), check: pick(CHECKS) };
    bench.add("Work", { ...todo, for: pick(["agent", "agent", "agent", "owner"]) }, pick([OWNER, agent()]));
  },
  run(bench, pick) {
    const turn = begin(bench);
    if (turn) bench.end(turn, anyEnd(bench, turn, pick), anyWorld(pick));
  },
  begin,
  end: withOne(
    (bench) => turns(bench, "shell"),
    (bench, turn, pick) => bench.end(turn, anyEnd(bench, turn, pick), anyWorld(pick)),
  ),
  claim: (bench, pick) => bench.claim(pick(["ann", "bob"]), pick([null, null, ...todos(bench)])),
  update: onHandTurn((bench, turn) => bench.holding(turn, (state, lease) => updateByHand(state, lease, "Going"))),
  complete: onHandTurn((bench, turn, pick) => bench.complete(turn, anyWorld(pick))),
  spend: onHandTurn((bench, turn) => bench.write((state) => spendSlot(state, { agent: turn.agent, turn: turn.id }, 1))),
  release: onTodo((state, todo) => releaseTodo(state, todo, { agent: null, turn: null })),
  cancel: onTodo((state, todo) => cancelTodos(state, [todo])),
  retry: onTodo(retryTodo),
  finish: onTodo((state, todo) => todo.for === "owner" && completeByOwner(state, todo, null, null)),
  edit: withOne(todos, (bench, id, pick) => {
    const edit = pick([{ after: someTodo(bench, pick) }, { check: "unit" }, { for: "owner" }, { for: "agent" }]);
    bench.write((state) => editTodo(state, id, edit));
  }),
  ask(bench, pick) {
    bench.write((state) => requireNotCancelled(state.goal));
    bench.ask(pick(QUESTIONS), pick(["goal", "nothing", ...todos(bench).map((id) => [id])]));
  },
  answer: withOne(
    (bench) => bench.openGates(),
    (bench, gate, pick) => {
      const values = optionsOf(gate).map(({ value }) => value);
      bench.answer(pick([values[0], values[0], "Do it another way", ...values]), gate.id);
    },
  ),
  undo: withOne(
    (bench) => bench.store.all("gate"),
    (bench, { id }) => bench.write((state) => undoGate(state, id)),
  ),
  overrule: withOne(
    (bench) => bench.store.all("gate"),
    (bench, { id }, pick) => bench.write((state) => answerGate(state, id, pick(["1", "2"]), pick([true, false]))),
  ),
  anyDefault: (bench) => bench.write((state) => takeDefaults(state, "any_default")),
  watch: (bench, pick) =>
    bench.watch({ blocks: someTodo(bench, pick), lifeMs: pick([MINUTE, DAY]) }, pick([OWNER, agent()])),
  poll: (bench, pick) => bench.poll(pick([0, 0, 1, 127]), pick(["a", "b"])),
  survey: (bench) => bench.survey(),
  amend(bench, pick) {
    const criteria = criteriaFor(pick([[], ["unit"], ["lint", "unit"]]), [], bench.goal.contract.criteria);
    const change = pick([
      { criteria },
      { setup: "make deps" },
      { selfRepair: true },
      { probe: pick(["ping", null]) },
      { unprotect: ["test"] },
    ]);
    bench.write((state) => amend(state, change));
  },
  draft(bench, pick) {
    bench.write((state) => recordDraft(state, { spec: anySpec(bench, pick), sources: {} }));
    if (pick([true, false])) bench.write((state) => confirm(state));
  },
  adopt(bench, pick) {
    const tree = `owners-${++bench.trees}`;
    bench.red[tree] = pick(REDS);
    const from = bench.goal.head.commit;
    bench.write((state) => adoptHead(state, from, snapshot(tree), { from, to: `commit-${tree}`, files: null }));
  },
  lifecycle: (bench, pick) => bench.write(pick([pause, resume, resume, resume, closeGoal])),
  sleep(bench, pick) {
    bench.now += pick([SECOND, 20 * MINUTE, 40 * MINUTE, DAY]);
    bench.write(() => undefined);
  },
};

/** Turns and answers come more often, or few goals would get far. */
const NAMES = [
  ...Object.keys(MOVES),
  ...Array(6).fill("run"),

  ...Array(4).fill("answer"),
  "complete",
  "poll",
  "sleep",
];

const dice = fc.noBias(fc.array(fc.nat(9_999), { minLength: 12, maxLength: 12 }));
export const anyMove = fc.tuple(fc.noBias(fc.constantFrom(...NAMES)), dice);

/** A move may be refused. Any other error is the kernel's fault. */
export function play(bench, [name, rolls]) {
  let next = 0;
  try {
    MOVES[name](bench, (list) => list[rolls[next++ % rolls.length] % list.length]);
  } catch (error) {
    if (error.name !== "PawlError") throw error;
  }
}
