import { STAKES } from "../../src/kernel/attention.ts";
import { BARE_NODE, type Figure, interleaved, limited, pawlCommand, type Rig } from "./rig.ts";

const [GOALS, GATES_PER_GOAL, TODOS_PER_GOAL] = [10, 1_000, 50];
const MOST_TIMES_NODE = 3;

/** A third of the gates hold a todo in a chain, a third their whole goal, and a third nothing. */
export async function inbox(rig: Rig): Promise<Figure[]> {
  rig.commit({ "README.md": "# Many questions\n" });
  await rig.withPawl(async (pawl) => {
    for (let n = 0; n < GOALS; n++) {
      const goal = (await pawl.goalAdd({ objective: `Goal ${n}` })).goal.id;
      const todos: string[] = [];
      while (todos.length < TODOS_PER_GOAL)
        todos.push((await pawl.todoAdd({ goal, title: "A step", after: todos.slice(-1) })).todo.id);
      for (let i = 0; i < GATES_PER_GOAL; i++) {
        const holds = [{ blocks: todos.slice(i % TODOS_PER_GOAL).slice(0, 1) }, {}, { no_block: true }][i % 3];
        const question = {
          title: `Question ${i}?`,
          detail: "What there is to know. ".repeat(10),
          option: ["this", "that"],
        };
        await pawl.ask({ goal, ...question, ...holds, stakes: STAKES[Math.floor(i / 3) % STAKES.length] });
      }
    }
    const { cards, overflow } = await pawl.inbox();
    if (cards.length + overflow !== GOALS * GATES_PER_GOAL) throw new Error("Not every gate is open.");
  });
  const runs = [BARE_NODE, pawlCommand("inbox")].map((command) => (): number => rig.time(command).ms);
  const [bare = Number.NaN, ms = Number.NaN] = interleaved(runs, 3, 40);
  return [limited(`pawl inbox, 10,000 gates, ${ms.toFixed(0)} ms`, ms / bare, MOST_TIMES_NODE, "×", 2)];
}
