import { type Contract, type Criterion, criteriaFor, newContract } from "../../src/kernel/contract.ts";
import { DAY } from "../../src/kernel/duration.ts";
import { newGoal } from "../../src/kernel/goal.ts";
import { DEFAULT_QUOTA, type Quota } from "../../src/kernel/quota.ts";
import type { Spec, Step } from "../../src/kernel/spec/spec.ts";
import { openGoal } from "../../src/kernel/transitions/goals.ts";
import { useHosts } from "../../src/kernel/transitions/hosts.ts";
import { addFirstTodo } from "../../src/kernel/transitions/plans.ts";
import { setStart } from "../../src/kernel/transitions/survey.ts";
import { addTodo, type NewTodo } from "../../src/kernel/transitions/todos.ts";
import { agent, OWNER } from "../../test/kernel/facts.ts";
import { anyPaths } from "./hosts.ts";
import type { Life } from "./life.ts";
import { CHECKS } from "./world.ts";

export function anyCriteria({ dice }: Life, old: Criterion[]): Criterion[] {
  const judged = dice
    .some(["review", "owner"] as const, 0.2)
    .map((verify): Criterion => ({ id: verify, text: `The ${verify} likes it`, verify, check: null, at: "end" }));
  const checked = old.filter(({ check }) => check);
  return [...criteriaFor(dice.some(["unit", "lint"], 0.7), dice.some(["slow"], 0.3), checked), ...judged];
}

export function anyQuota({ dice }: Life): Quota {
  const limit = dice.pick([{}, {}, {}, { maxTurns: 3 }, { maxCostUsd: 3 }, { maxTokens: 15_000 }, { windowHours: 5 }]);
  return { ...DEFAULT_QUOTA, compute: dice.pick([1, 1, 1, 0.5, 0.3, 0.1]), ...limit };
}

export function anyTodo(life: Life): NewTodo {
  const { dice } = life;
  const doer = dice.chance(0.07) ? "owner" : "agent";
  const check = doer === "owner" ? null : dice.pick([null, "unit", "part"]);
  return { title: "Work", for: doer, check, paths: anyPaths(life), priority: dice.between(1, 3) };
}

export function anySpec(life: Life, contract: Contract): Spec {
  const { dice } = life;
  const criteria = anyCriteria(life, contract.criteria);
  const ids: readonly string[] = dice.pick([["P1"], ["P1", "P2"], ["P2", "P1"], ["P3", "P2"]]);
  const steps = ids.map((id, i): Step => {
    const { paths = [], check = null, for: doer = "agent" } = anyTodo(life);
    const words = { title: dice.pick(["Work", "Work", "Other work"]), expectedOutput: "a.ts" };
    const covers = criteria.map(({ id }) => id);
    return { id, ...words, dependsOn: ids.slice(0, i), covers, paths, check, priority: 2, for: doer };
  });
  return { contract: { ...contract, criteria }, steps };
}

/** A goal with its start, its hosts and its first todos. Its project is on no disk, so no views are written. */
export function addGoal(life: Life): Promise<void> {
  const { dice, world, clock, books } = life;
  const contract = {
    ...newContract("Ship it", null),
    ...{ criteria: anyCriteria(life, []), scope: [...dice.pick([[], ["src", "docs"]])], selfRepair: dice.chance(0.3) },
    ...{ probe: dice.chance(0.08) ? "ping" : null, probeEveryMs: DAY },
  };
  const project = `/no/such/project-${dice.between(1, 2)}`;
  const goal = newGoal(`goal-${books.length + 1}`, project, contract, anyQuota(life), clock.now);
  const snapshot = world.newTree(dice.some(CHECKS, 0.5));
  const [host, fallback] = dice.pick([["claude"], ["codex"], ["claude", "codex"], ["shell"]]);
  const todos = Array.from({ length: dice.pick([0, 1, 1, 2, 3, 8]) }, () => anyTodo(life));
  const follows = todos.map(() => dice.chance(0.35));
  const isProposed = dice.chance(0.1);
  return life.plane.create(goal, isProposed ? agent() : OWNER, (state) => {
    openGoal(state);
    useHosts(state, { name: host, command: null }, fallback ? { name: fallback, command: null } : null);
    setStart(state, { snapshot, uncommitted: false, baseBranch: "main", baseCommit: snapshot.commit });
    let last: string[] = [];
    for (const [i, todo] of isProposed ? [] : todos.entries())
      last = [addTodo(state, { ...todo, after: follows[i] ? last : [] }).id];
    addFirstTodo(state);
  });
}
