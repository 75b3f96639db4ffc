import { MINUTE } from "../../src/kernel/duration.ts";
import type { GoalState } from "../../src/kernel/goal-state.ts";
import { startTurn } from "../../src/kernel/transitions/leases.ts";
import { addTodo, finishTodo } from "../../src/kernel/transitions/todos.ts";
import { endTurn } from "../../src/kernel/transitions/turn-end.ts";
import { mayRun } from "../../src/operations/present.ts";
import { openStore } from "../../src/store/open-store.ts";
import type { Rig } from "./rig.ts";

const BATCH = 50;

/** So the quota's window holds 480 turns, however long the history is. */
const TURN_EVERY_MS = 3 * MINUTE;

/** The todo numbered `n`, from 0. Every third waits for the one before it. */
export function todoAt(n: number): { title: string; priority: number; waits: boolean } {
  return { title: `Move module ${n} to the new API`, priority: n % 3, waits: n % 3 === 2 };
}

function addBatch(state: GoalState, first: number, done: number): void {
  const allowed = mayRun(state);
  for (let n = first, last = ""; n < first + BATCH; n++) {
    const { title, priority, waits } = todoAt(n);
    const todo = addTodo(state, { title, priority, paths: [`src/module-${n}/**`], after: waits && last ? [last] : [] });
    last = todo.id;
    if (n >= done) continue;
    for (const [i, kind] of (["validation_failed", "validated_completion"] as const).entries()) {
      const turn = startTurn(state, { ...allowed, role: "work", todo }, { agent: "cy", host: null, leaseMs: MINUTE });
      turn.startedAt = state.now - TURN_EVERY_MS * (2 * (done - n) - i);
      endTurn(state, turn, kind, "Its check was run.", turn.startedAt + MINUTE / 2);
    }
    finishTodo(state, todo, true);
  }
}

/** Adds a goal with `todos` todos, of which the first `done` took two turns each. They go through the kernel, with no host. */
export async function addLongGoal(rig: Rig, todos: number, done: number, check: string[] = []): Promise<void> {
  const { goal } = await rig.withPawl((pawl) =>
    pawl.goalAdd({ objective: "A long backlog", check, max_turns: "none" }),
  );
  const store = await openStore(rig.env.PAWL_HOME, undefined);
  const owner = { role: "owner", agent: null, surface: "library" } as const;
  for (let first = 0; first < todos; first += BATCH)
    await store.write(goal.id, owner, (state) => addBatch(state, first, done));
  await store.close();
}
