import { criteriaFor, newContract } from "../../src/kernel/contract.ts";
import { DAY, MINUTE } from "../../src/kernel/duration.ts";
import { eligibility } from "../../src/kernel/eligibility.ts";
import { newGoal } from "../../src/kernel/goal.ts";
import { basisOf, checksToRun } from "../../src/kernel/judge.ts";
import { readyHost } from "../../src/kernel/no-turn-now.ts";
import { DEFAULT_QUOTA } from "../../src/kernel/quota.ts";
import { quotaWindow } from "../../src/kernel/quota-window.ts";
import { answerGate } from "../../src/kernel/transitions/answers.ts";
import { openGoal } from "../../src/kernel/transitions/goals.ts";
import { leaseOf } from "../../src/kernel/transitions/hand-leases.ts";
import { claimByHand, completeByHand } from "../../src/kernel/transitions/hand-turns.ts";
import { useHosts } from "../../src/kernel/transitions/hosts.ts";
import { endExpiredTurns, startTurn } from "../../src/kernel/transitions/leases.ts";
import { addMonitor } from "../../src/kernel/transitions/monitors.ts";
import { recordPoll, takeDuePolls } from "../../src/kernel/transitions/polls.ts";
import { ask } from "../../src/kernel/transitions/questions.ts";
import { settle } from "../../src/kernel/transitions/settle.ts";
import { planSurvey, recordSurvey, setStart } from "../../src/kernel/transitions/survey.ts";
import { addTodo } from "../../src/kernel/transitions/todos.ts";
import { claimOf, isAsking, writeBack } from "../../src/kernel/transitions/writeback.ts";
import { agent, evidence, OWNER, report, snapshot } from "./facts.ts";
import { MemoryStore } from "./memory-store.ts";

export const LEASE_MS = 30 * MINUTE;

const afterExpiry = (transition) => (state) => {
  endExpiredTurns(state);
  settle(state);
  return transition(state);
};

/** One goal, a clock, and a world in which `red` says which checks fail on which tree. */
export class Bench {
  now = Date.UTC(2030, 0, 1);
  trees = 0;
  /** The tree that each turn began on. */
  given = {};

  /** `red` lists the checks that fail at the start. */
  constructor({
    checks = [],
    endChecks = [],
    red = [],
    quota = {},
    by = OWNER,
    id = "ship",
    shared = {},
    ...terms
  } = {}) {
    const contract = { ...newContract("Ship it", null), criteria: criteriaFor(checks, endChecks, []), ...terms };
    this.store = new MemoryStore(newGoal(id, "/project", contract, { ...DEFAULT_QUOTA, ...quota }, this.now), shared);
    this.red = { start: red };
    this.write(openGoal, by);
    this.startFrom("start");
  }

  get goal() {
    return this.store.goal;
  }

  todo = (id) => this.store.rows.todo.get(id);
  turn = (id) => this.store.rows.turn.get(id);
  gate = (id) => this.store.rows.gate.get(id);
  openGates = () => this.store.all("gate").filter(({ status }) => status === "open");
  causes = () => this.openGates().map(({ cause }) => cause);

  write = (transition, caller = OWNER) => this.store.write(afterExpiry(transition), caller, this.now);
  look = (transition) => this.store.consider(afterExpiry(transition), OWNER, this.now).answer;

  mayRun = (more = {}) => this.look((state) => eligibility(state, { projectExists: true, agent: null, ...more }));
  window = () => this.look(quotaWindow);

  /** The row of the eligibility table, as "state route". */
  row(more) {
    const { state, route } = this.mayRun(more);
    return `${state} ${route}`;
  }

  startFrom(tree) {
    this.write((state) =>
      setStart(state, {
        snapshot: snapshot(tree),
        uncommitted: false,
        baseBranch: "main",
        baseCommit: `commit-${tree}`,
      }),
    );
  }

  add = (title, more = {}, by = OWNER) => this.write((state) => addTodo(state, { title, ...more }), by).id;
  answer = (text, id = this.openGates()[0].id) => {
    this.write((state) => answerGate(state, id, text));
    return this.gate(id);
  };

  use(...names) {
    const [host, fallback = null] = names.map((name) => ({ name, command: null }));
    this.write((state) => useHosts(state, host, fallback));
    return this;
  }

  monitor = (id = "monitor-1") => this.store.rows.monitor.get(id);

  watch(more = {}, by = OWNER) {
    const times = { everyMs: MINUTE, timeoutMs: MINUTE, lifeMs: 7 * DAY };
    const wanted = { title: "CI", command: "ci status", until: "change", blocks: [], ...times, ...more };
    return this.write((state) => addMonitor(state, wanted), by);
  }

  /** Waits until a monitor is due, and answers its poll. */
  poll(exitCode, output = "") {
    this.now = Math.max(this.now, this.goal.pollAt ?? 0);
    const found = { exitCode, timedOut: false, durationMs: 0, digest: `digest of ${output}`, output };
    for (const { id } of this.write(takeDuePolls)) {
      this.write((state) => recordPoll(state, state.rows("monitor", [id])[0], found));
    }
  }

  ask(question, holds = "goal") {
    const held = (state) => (Array.isArray(holds) ? state.rows("todo", holds) : holds);
    return this.write((state) => ask(state, question, "ann", held(state)), agent());
  }

  check = (command, tree) => evidence(command, tree, this.red[tree]?.includes(command) ? 1 : 0);

  /** Runs the free checks that are due. `found` overrides what they saw. */
  survey(todoId = null, found = {}) {
    const { goal } = this;
    const plan = planSurvey(goal, todoId && this.todo(todoId));
    if (!plan) return;
    const startRuns = plan.onStart.map((command) => this.check(command, goal.start.tree));
    const headRuns = plan.onHead.map((command) => this.check(command, goal.head.tree));
    const survey = { ...plan, startRuns, headRuns, failedSetup: null, testChange: null, runs: [], ...found };
    const preview = plan.wantsPreview ? { tree: goal.head.tree, text: "The work" } : null;
    this.write((state) => recordSurvey(state, { preview, ...survey }, false));
  }

  /** What Pawl would see of a change: a new tree on which `red` fail, unless `tree` names a known one. */
  verify(todoId, claim, { tree = `tree-${++this.trees}`, red = [], changed = ["src/a.ts"], seen = {} } = {}) {
    const { goal } = this;
    const todo = todoId && this.todo(todoId);
    this.red[tree] ??= red;
    const checks = checksToRun(goal, todo, claim).map((command) => {
      const run = this.check(command, tree);
      return { evidence: run, onBase: run.exitCode ? this.check(command, goal.head.tree) : null };
    });
    const change = { candidate: snapshot(tree), changed, conflicts: [] };
    const runs = checks.map((result) => result.evidence);
    return {
      ...change,
      basis: basisOf(goal, todo),
      unfit: null,
      failedSetup: null,
      checks,
      runs,
      testChange: null,
      ...seen,
    };
  }

  /** Starts the runner's next turn, after the survey that it is due. */
  begin() {
    if (!this.goal.host) this.use("shell");
    if (!this.goal.fault) this.survey(this.mayRun().todo?.id);
    const turn = this.write((state) => {
      const allowed = eligibility(state, { projectExists: true, agent: null });
      if (allowed.role === null) throw new Error(`No turn may run. ${allowed.reason}`);
      const host = readyHost(state, { agent: null }) ?? "shell";
      return startTurn(state, allowed, { agent: host, host, leaseMs: LEASE_MS });
    });
    this.given[turn.id] = this.goal.head.tree;
    return turn;
  }

  observe(turn, end, world = {}) {
    const claim = world.seen && isAsking(turn.role, end) ? "done" : claimOf(turn.role, end);
    const seen = claim ? this.verify(turn.todo, claim, world) : null;
    const { edits = null, edited = true } = world;
    const baseTree = this.given[turn.id] ?? this.goal.head.tree;
    return { report: report(end, world), edits, edited, hostEndedAt: this.now, seen, baseTree };
  }

  writeBack = (turn, writeback) => this.write((state) => writeBack(state, turn.id, writeback));
  end = (turn, end, world) => this.writeBack(turn, this.observe(turn, end, world));

  /** One whole turn of the runner. */
  run = (end, world) => this.end(this.begin(), end, world);

  claim(name = "ann", todo = null, tree = this.goal.head.tree) {
    const claim = { agent: name, todo, leaseMs: LEASE_MS, projectExists: true };
    const checkout = {
      snapshot: snapshot(tree),
      uncommitted: false,
      baseBranch: "main",
      root: "/project",
      names: ["/project"],
    };
    return this.write((state) => claimByHand(state, claim, checkout), agent(name)).turn;
  }

  /** Acts as the holder of a hand-driven turn. */
  holding(turn, act) {
    const holder = { agent: turn.agent, turn: turn.id };
    return this.write((state) => act(state, leaseOf(state, turn.todo, holder)), agent(turn.agent));
  }

  complete(turn, world, account = "I did it") {
    this.survey(turn.todo);
    const seen = this.verify(turn.todo, "done", world);
    return this.holding(turn, (state, lease) => completeByHand(state, lease, { account, seen, checkout: null }));
  }
}

/** A goal with the one todo `todo-1`. */
export function benchWithTodo(terms = {}, todo = {}) {
  const bench = new Bench(terms);
  bench.add("Work", todo);
  return bench;
}
