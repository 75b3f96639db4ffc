import { statSync } from "node:fs";
import { open } from "node:fs/promises";
import { type ExportFile, isExport } from "../../formats/export-file.ts";
import { FORMAT_NAMES, FORMATS, readBacklogs, recognise } from "../../formats/imports/formats.ts";
import { Source } from "../../formats/imports/source.ts";
import { badInput } from "../../kernel/errors.ts";
import type { Backlog } from "../../kernel/import/backlog.ts";
import { SIZE } from "../../kernel/limits.ts";
import { some } from "../../kernel/text.ts";
import type { Turn } from "../../kernel/turn.ts";
import { encodingOf } from "../../providers/lines.ts";
import { recordImport } from "../../store/imports.ts";
import type { Reader } from "../../store/reader.ts";
import type { Goals } from "../../store/store.ts";
import { type Imported, importText } from "../../views/import-text.ts";
import type { Context } from "../context.ts";
import { choice, id, optional, text, toggle } from "../fields.ts";
import { contractOf, goalBranches, projectFor, requireGoalId } from "../goal/add.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { writeViews } from "../write-views.ts";
import { planImport } from "./import-backlog.ts";
import { targetsOf } from "./import-target.ts";

const fields = {
  path: text("PATH", "A file, a project's folder, or - for standard input", SIZE.path),
  from: optional(choice("The format (default: recognised from the path and its content)", [...FORMAT_NAMES, "pawl"])),
  id: optional(id("ID", "The goal's name (default: from the source). To add to a goal of your own, use --goal")),
  runtime_root: optional(text("DIR", "LoopX's runtime folder (default: the one that its registry names)", SIZE.path)),
  dry_run: toggle("Show what it would add, and change nothing"),
};

const HEAD_BYTES = 4_096;

/** A plain file is streamed, whatever its size. */
function exportFileOf(source: Source): ExportFile {
  const isPiped = source.isInput || !statSync(source.path).isFile();
  return { path: source.path, bytes: isPiped ? source.file.bytes : undefined };
}

/** Whether a source is an export, by its first bytes. One that cannot be read is left to say so elsewhere. */
async function holdsExport(source: Source): Promise<boolean> {
  if (source.isFolder) return false;
  const { path, bytes } = exportFileOf(source);
  if (bytes) return isExport(bytes.toString("utf8", 0, HEAD_BYTES));
  const file = await open(path).catch(() => undefined);
  const head = await file?.read(Buffer.alloc(HEAD_BYTES), 0, HEAD_BYTES).finally(() => file.close());
  return head !== undefined && isExport(new TextDecoder(encodingOf(head.buffer)).decode(head.buffer));
}

/** A name that one of several backlogs has picks that one. */
function chosen(backlogs: Backlog[], name: string | undefined, warnings: string[]): Backlog[] {
  const one = backlogs.find((backlog) => backlog.name === name);
  const others = backlogs.filter((backlog) => backlog !== one).map((backlog) => backlog.name);
  if (one && others.length > 0) warnings.push(`Only ${name} was asked for. Left out: ${some(others, 20)}.`);
  return one ? [one] : backlogs;
}

async function importSource(context: Context, source: Source, input: Parsed<typeof fields>): Promise<Imported> {
  const { store, caller, goal } = context;
  if (input.from === "pawl" || (input.from === undefined && (await holdsExport(source)))) {
    const [{ importExport }, dryRun] = [await import("./import-export.ts"), input.dry_run ?? false];
    const imported = await importExport(context, { ...exportFileOf(source), id: input.id, dryRun });
    return { format: "pawl", dry_run: dryRun, ...imported };
  }
  if (input.id !== undefined && goal !== null && input.id !== goal)
    throw badInput("bad_usage", "--id names a new goal, and --goal one that exists.", "Name one.");
  requireGoalId(input.id);
  const format = input.from ?? recognise(source);
  const backlogs = chosen(await readBacklogs(source, format), goal ?? input.id, source.warnings);
  source.release();
  if (goal !== null && backlogs.length > 1) {
    const names = some(backlogs.map(({ name }) => name));
    throw badInput("bad_usage", `The source has several goals: ${names}.`, "Leave out --goal.");
  }
  const project = await projectFor(context);
  const to = { format, project, goal, id: input.id, branches: await goalBranches(context, project) };
  const blank = contractOf(context, project, { objective: "" });
  const changed = new Map<string, Turn[]>();

  const work = async (reader: Reader, goals?: Goals): Promise<Imported> => {
    const warnings = [...source.warnings];
    const answer: Imported = { format, dry_run: !goals, goals: [], warnings };
    const importing = {
      format,
      tool: FORMATS[format].tool,
      project,
      blank,
      warnings,
      isOwner: caller.role === "owner",
    };
    for (const target of await targetsOf(reader, backlogs, to, warnings)) {
      const stored = target.isNew ? undefined : await (goals?.lock(target.id) ?? reader.goal(target.id));
      let { goal, steps, record, shown } = await planImport(reader, target, stored, importing);
      answer.goals.push(shown);
      if (!goals) continue;
      if (!stored) await goals.add(goal);
      for (const step of steps) {
        const { changes } = await goals.apply(goal, step);
        goal = changes.goal;
        if (changes.events.length > 0) changed.set(goal.id, (changed.get(goal.id) ?? []).concat(changes.turns));
      }
      await recordImport(reader, goal, record);
    }
    return answer;
  };
  if (input.dry_run) return store.read(work);
  const write = async (goals: Goals): Promise<{ answer: Imported; changes: null }> => {
    changed.clear();
    return { answer: await work(goals.reader, goals), changes: null };
  };
  const { answer } = await store.together(caller, write, context.key);
  for (const [goalId, turns] of changed) await writeViews(context, goalId, turns);
  return answer;
}

export const importBacklog = defineOperation({
  summary: "Bring in todos from LoopX, Spec Kit, Beads, Task Master, Backlog.md or a Markdown checklist",
  who: "anyone",
  writes: true,
  fields,
  positional: ["path"],
  example: "pawl import TODO.md --dry-run",
  async run(context: Context, input: Parsed<typeof fields>): Promise<Imported> {
    const source = await Source.open(input.path, { ...context, runtimeRoot: input.runtime_root });
    return importSource(context, source, input);
  },
  text: importText,
});
