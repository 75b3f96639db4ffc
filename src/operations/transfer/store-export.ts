import { type ExportFile, readExport } from "../../formats/export-file.ts";
import type { Gate } from "../../kernel/gate.ts";
import type { Goal } from "../../kernel/goal.ts";
import type { Carried, ExportRecord } from "../../kernel/import/export-record.ts";
import { importGateOf, isApprovedBy } from "../../kernel/import/imported.ts";
import { restoreNote } from "../../store/memory/keep.ts";
import type { Registry } from "../../store/registry.ts";
import { newId } from "../../store/rows.ts";
import { addGoal } from "../../store/save.ts";
import { importGateIn } from "../../store/transfer/read-out.ts";
import { addEntry, addRecords, clearGoal } from "../../store/transfer/write-in.ts";
import { type Placed, type Placement, withOwnIds } from "./place-goals.ts";
import type { Survey } from "./survey-export.ts";

export interface Import {
  file: ExportFile;
  project: string;
  survey: Survey;
  /** The commits that the project does not have. */
  missing: ReadonlySet<string>;
  /** Only one goal of the file was asked for. */
  isPartial: boolean;
}

export function isStoredWhole({ relation }: Placed): boolean {
  return relation === "new" || relation === "later";
}

/** A goal as it is to be stored, and the gate for its commands: a new one, or the one that approved them all before. */
export async function arrivalOf(
  { db, now }: Pick<Registry, "db" | "now">,
  { missing }: Import,
  placement: Placement,
  { found, id }: Placed,
): Promise<{ goal: Goal; gate: Gate | undefined }> {
  const lacks = [...found.commits].filter((commit) => missing.has(commit));
  const goal = { ...withOwnIds(placement, structuredClone(found.goal)), id, ...(lacks.length > 0 && { lacks }) };
  const lines = new Set(withOwnIds(placement, [...found.commands]));
  const earlier = await importGateIn(db, id);
  if (earlier && isApprovedBy(earlier, lines)) return { goal, gate: earlier };
  if (lines.size === 0) return { goal, gate: undefined };

  const asked = new Set(found.openGates.flatMap(({ cause, grants }) => (cause === "command" ? grants : [])));
  const checks = [...found.checks].filter((check) => !asked.has(check));
  const listed = { lines, checks: withOwnIds(placement, checks), isWatched: goal.pollAt !== null };
  const gate = importGateOf(goal, listed, newId("gate"), now);
  // An answer to the card that the owner has read must not approve other commands.
  if (earlier?.detail === gate.detail) gate.id = earlier.id;
  const [isOpen, holds] = [gate.status === "open", gate.holds === "goal"];
  goal.tally.openGates += Number(isOpen);
  goal.tally.blockingGates += Number(holds);
  const heldBy = holds ? [gate.id, ...goal.heldBy] : goal.heldBy;
  return { goal: { ...goal, importGate: gate.id, heldBy, pollAt: null }, gate };
}

/** The file again, in runs of records that belong to one goal, or with null to none. */
export async function* runsOf(
  { file }: Import,
  placement: Placement,
): AsyncGenerator<{ of: string | null; records: ExportRecord[] }> {
  let goal = "";
  for await (const page of readExport(file)) {
    const runs: { of: string | null; records: ExportRecord[] }[] = [];
    for (const { type, data } of page) {
      if (type === "goal") goal = data.id;
      const of = type === "entry" || type === "note" ? null : goal;
      if (runs.at(-1)?.of !== of) runs.push({ of, records: [] });
      runs.at(-1)?.records.push({ type, data: withOwnIds(placement, data) } as ExportRecord);
    }
    yield* runs;
  }
}

/** Stores a note or an entry that the project lacks, unless its goal is not taken from this file. */
async function addShared(registry: Registry, job: Import, placement: Placement, record: ExportRecord): Promise<void> {
  const { project, isPartial } = job;
  const own = (id: string | null): string | null => placement.goals.get(id ?? "")?.id ?? id;
  const isTaken = (id: string | null): boolean => (id === null ? !isPartial : placement.goals.has(id));
  if (record.type === "entry") {
    const { goal } = record.data;
    const placed = placement.goals.get(goal ?? "");
    if (isTaken(goal) && (!placed || isStoredWhole(placed)))
      await addEntry(registry.db, project, { ...record.data, goal: own(goal) });
    return;
  }
  const note = record.data as Carried["note"];
  const { goal, source, taughtIn } = note;
  if (!(isTaken(goal) || (goal === null && (isTaken(taughtIn) || isTaken(source.goal))))) return;
  const goals = { goal: own(goal), source: { ...source, goal: own(source.goal) }, taughtIn: own(taughtIn) };
  await restoreNote(registry.db, { project, ...note, ...goals });
}

/** Stores the goals that are new or later than the store's, and the project's notes and entries. */
export async function storeExport(registry: Registry, job: Import, placement: Placement): Promise<void> {
  const { db } = registry;
  const stored = new Map<string, { goal: Goal; events: number }>();
  for (const [name, placed] of placement.goals) {
    if (!isStoredWhole(placed)) continue;
    const { goal, gate } = await arrivalOf(registry, job, placement, placed);
    if (placed.relation === "later") await clearGoal(db, goal.id);
    await addGoal(db, goal);
    if (gate) await addRecords(db, goal, [{ type: "gate", data: gate }], 0);
    await registry.emit("goal.imported", { goal: goal.id, from: job.file.path });
    stored.set(name, { goal, events: 0 });
  }
  for await (const { of, records } of runsOf(job, placement)) {
    if (of === null) for (const record of records) await addShared(registry, job, placement, record);
    const target = stored.get(of ?? "");
    if (!target) continue;
    await addRecords(db, target.goal, records, target.events);
    target.events += records.filter(({ type }) => type === "event").length;
  }
}
