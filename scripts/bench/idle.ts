import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { type Figure, limited, type Rig } from "./rig.ts";

const GOALS = 20;
const WAKES = 5;
const SETTLE_MS = 5_000;
/** A runner looks at every goal once a minute, so a shorter time could miss that. */
const IDLE_MS = 60_000;
const MOST_PERCENT = 1;
const MOST_WAKE_MS = 1_000;

/** Of a process and the children that it has waited for. Linux counts in hundredths of a second. */
function cpuMs(pid: number): number {
  const times = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1)?.split(" ").slice(11, 15) ?? [];
  return 10 * times.reduce((sum, ticks) => sum + Number(ticks), 0);
}

/** Every goal has had a turn, and its other todo waits for an answer. */
export function idle(rig: Rig): Promise<Figure[]> {
  rig.commit({ "README.md": "# Many goals\n" });
  return rig.withPawl(async (pawl) => {
    const gates: { goal: string; gate: string }[] = [];
    for (let n = 0; n < GOALS; n++) {
      const goal = `goal-${n}`;
      await pawl.goalAdd({ objective: `Goal ${n}`, id: goal, check: ["test -f README.md"] });
      await pawl.todoAdd({ goal, title: "Begin" });
      const { todo } = await pawl.todoAdd({ goal, title: "Go on" });
      const { gate } = await pawl.ask({ goal, title: "Which way?", option: ["left", "right"], blocks: [todo.id] });
      gates.push({ goal, gate: gate.id });
    }
    const pid = rig.startRunner();
    const edit = "echo more >> README.md";
    for (const _ of gates) await (await rig.nextTurn())(edit);

    await sleep(SETTLE_MS);
    const before = cpuMs(pid);
    await sleep(IDLE_MS);
    const percent = (100 * (cpuMs(pid) - before)) / IDLE_MS;

    const slowestWake = async (wake: (at: (typeof gates)[number]) => Promise<unknown>): Promise<number> => {
      const times: number[] = [];
      for (const [n, at] of gates.slice(0, WAKES).entries()) {
        await wake(at);
        const began = performance.now();
        const release = await rig.nextTurn();
        times.push(performance.now() - began);
        await release(edit);
        // Unequal pauses meet the runner at different points of its sleep.
        await sleep(500 + 90 * n);
      }
      return Math.max(...times);
    };
    const byTodo = await slowestWake(({ goal }) => pawl.todoAdd({ goal, title: "One more" }));
    const byAnswer = await slowestWake(({ gate }) => pawl.inboxAnswer({ gate, value: "left" }));
    return [
      limited(`CPU with ${GOALS} goals`, percent, MOST_PERCENT, "%", 2),
      limited("from a new todo to its host", byTodo, MOST_WAKE_MS, " ms"),
      limited("from an answer to its host", byAnswer, MOST_WAKE_MS, " ms"),
    ];
  });
}
