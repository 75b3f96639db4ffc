import { dismissalNotes } from "../../capabilities/evolve/dismissal-notes.ts";
import { EVOLVE, type Finding } from "../../capabilities/evolve/finding.ts";
import { hasUnlandedWork } from "../../kernel/goal.ts";
import { type Shelved, saveEntries } from "../../store/entries.ts";
import { takeNote } from "../../store/memory/keep.ts";
import type { Reader } from "../../store/reader.ts";
import { writePages } from "../capability/pages.ts";
import type { Context } from "../context.ts";

/** Stores findings that belong to no goal. */
export async function keepFindings(
  context: Context,
  project: string,
  before: readonly Finding[],
  changed: readonly Finding[],
): Promise<void> {
  if (changed.length === 0) return;
  await context.store.register(context.caller, async (registry) => {
    const { db, now } = registry;
    await registry.connect(project);
    await saveEntries(db, { capability: EVOLVE, project, goal: null }, changed, now);
    for (const note of dismissalNotes(before, changed)) await takeNote(db, { ...note, at: now }, { project });
  });
  await writePages(context, EVOLVE, project, null);
}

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
