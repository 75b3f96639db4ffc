import type { View } from "../../capabilities/capability.ts";
import { goalView } from "../../kernel/capability/goal-view.ts";
import { outsideOf } from "../../kernel/capability/outside.ts";
import type { Goal } from "../../kernel/goal.ts";
import { entriesOf, latestOfEach } from "../../store/entries.ts";
import type { Reader } from "../../store/reader.ts";

/** A goal's own entries are bounded by its capability. */
const ALL = Number.MAX_SAFE_INTEGER;

/** `goal` has a capability, and was read by the same reader. */
export async function viewOf(reader: Reader, goal: Goal): Promise<View> {
  if (!goal.capability) throw new Error(`The goal ${goal.id} has no capability.`);
  const { name, data, ended, heard } = goal.capability;
  const entries = (await entriesOf(reader, name, { goal: goal.id }, ALL)).map(({ entry }) => entry);
  const own = new Set(entries.map(({ id }) => id));
  const others = latestOfEach(await entriesOf(reader, name, goal)).flatMap(({ entry }) =>
    own.has(entry.id) ? [] : entry,
  );
  const todos = await reader.rows("todo", ended);
  const { readings, results, monitors, effects } = outsideOf(goal);
  return {
    ...{ goal: goalView(goal), now: reader.now, data, others, entries: entries.sort((a, b) => (a.id < b.id ? -1 : 1)) },
    ended: todos.flatMap(({ id, errand }) =>
      errand
        ? { todo: id, role: errand.role, data: errand.data, subjects: errand.subjects, outcome: errand.outcome }
        : [],
    ),
    heard: (await reader.rows("gate", heard)).map(({ id, subject, answer, via }) => ({ id, subject, answer, via })),
    ...{ readings, results, monitors: monitors.map(({ subject }) => subject) },
    effects: effects.map(({ subject, stage, gate, calls }) => ({ subject, stage, gate, calls })),
  };
}

/** A goal and its view, as of one moment. Nothing for a goal that has no capability. */
export async function readView(
  reader: Reader,
  goalId: string,
): Promise<{ goal: Goal; name: string; view: View } | undefined> {
  const goal = await reader.goal(goalId);
  return goal?.capability ? { goal, name: goal.capability.name, view: await viewOf(reader, goal) } : undefined;
}
