import type { FindingJson } from "../../capabilities/evolve/finding-json.ts";
import type { LoopJson, RoundJson } from "../../capabilities/evolve/summary.ts";
import { iso } from "../../kernel/duration.ts";
import { SIZE } from "../../kernel/limits.ts";
import { listNotes } from "../../store/memory/find.ts";
import type { MonitorJson } from "../../views/monitor-json.ts";
import type { NoteJson } from "../../views/note-json.ts";
import type { Context } from "../context.ts";
import { loopOf } from "../evolve/loop.ts";
import { findGoal } from "../find.ts";
import { monitorList } from "../monitor/list.ts";
import { presentNotes } from "../note/files.ts";
import { defineUnlisted } from "../operation.ts";
import { versionOf } from "../seen.ts";
import { type Paged, paged, pageField, pageOf } from "./page.ts";
import type { Versioned } from "./rows.ts";

export interface FindingsPage extends Paged<FindingJson> {
  rounds: RoundJson[];
  stop: LoopJson["stop"];
}

export interface NotesPage extends Paged<NoteJson>, Versioned {
  /** The owner's, which reach every brief. Newest first. */
  corrections: { text: string; at: string }[];
}

export interface MonitorRow extends MonitorJson {
  /** How a capability's monitor calls, such as `http` or `job`. Null for any other. */
  via: string | null;
}

/** By the round that found them. */
export async function readFindings(context: Context, page?: number, size?: number): Promise<FindingsPage> {
  const loop = await loopOf(context, (await findGoal(context)).id);
  const findings = loop?.findings.toSorted((a, b) => a.round - b.round) ?? [];
  return { ...(await pageOf(findings, page, size)), rounds: loop?.by_round ?? [], stop: loop?.stop ?? null };
}

/** Those that reach the goal's briefs, the pinned first. */
export async function readNotes(context: Context, page?: number, size?: number): Promise<NotesPage> {
  const goal = await findGoal(context);
  const reach = { project: goal.project, goal: goal.id };
  const [{ total }, corrections] = await context.store.read(
    async (reader) => [await listNotes(reader, reach, 1), await reader.corrections(goal)] as const,
  );
  const notes = await paged({ page, total, size }, async ({ offset, limit }) => {
    const first = await context.store.read((reader) => listNotes(reader, reach, offset + limit));
    return presentNotes(context, reach, first.notes.slice(offset));
  });
  return {
    ...notes,
    version: versionOf("notes", goal),
    corrections: corrections.map(({ text, at }) => ({ text, at: iso(at) })),
  };
}

export async function readMonitors(context: Context, page?: number): Promise<Paged<MonitorRow>> {
  const { seq } = await findGoal(context);
  return paged({ page, total: seq.monitor, size: SIZE.page }, async ({ offset, limit }) => {
    const listed = (await monitorList.run(context, { limit: offset + limit })).monitors.slice(offset);
    const ids = listed.map(({ id }) => id);
    const stored = await context.store.read((reader) => reader.rows("monitor", ids));
    return listed.map((row) => ({ ...row, via: stored.find(({ id }) => id === row.id)?.watch?.call.via ?? null }));
  });
}

export const findingsPage = defineUnlisted(pageField, (context, { page }) => readFindings(context, page));
export const notesPage = defineUnlisted(pageField, (context, { page }) => readNotes(context, page));
export const monitorsPage = defineUnlisted(pageField, (context, { page }) => readMonitors(context, page));
