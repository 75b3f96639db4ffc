import type { Finding } from "../../capabilities/evolve/finding.ts";
import { hasUnlandedWork } from "../../kernel/goal.ts";
import type { Shelved } from "../../store/entries.ts";
import type { Reader } from "../../store/reader.ts";

/** The ids of those whose fix is only on its goal's branch. */
export async function unlandedAmong(reader: Reader, shelved: readonly Shelved<Finding>[]): Promise<Set<string>> {
  const fixed = shelved.filter(({ entry }) => entry.proof?.commit);
  const unlanded = new Set<string | null>();
  for (const id of new Set(fixed.flatMap(({ goal }) => goal ?? []))) {
    const goal = await reader.goal(id);
    if (goal && hasUnlandedWork(goal)) unlanded.add(id);
  }
  return new Set(fixed.flatMap(({ goal, entry }) => (unlanded.has(goal) ? entry.id : [])));
}
