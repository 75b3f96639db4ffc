import { basename, dirname } from "node:path";
import { badInput } from "../../kernel/errors.ts";
import type { Backlog } from "../../kernel/import/backlog.ts";
import { findBacklogMd, readBacklogMd } from "./backlog-md.ts";
import { isTaskFile } from "./backlog-task.ts";
import { findBeads, readBeads } from "./beads.ts";
import { findChecklist, readChecklist } from "./checklist.ts";
import { headOf } from "./decode.ts";
import { findLoopx, readLoopx } from "./loopx.ts";
import type { Source } from "./source.ts";
import { findSpecKit, isSpecKit, readSpecKit } from "./speckit.ts";
import { findTaskMaster, readTaskMaster } from "./taskmaster.ts";

interface Format {
  tool: string;
  /** What to read in a folder, if that has this format. */
  find(source: Source): string | undefined;
  read(source: Source, path: string): Backlog[] | Promise<Backlog[]>;
}

export const FORMATS = {
  loopx: { tool: "LoopX", find: findLoopx, read: readLoopx },
  speckit: { tool: "Spec Kit", find: findSpecKit, read: readSpecKit },
  beads: { tool: "Beads", find: findBeads, read: readBeads },
  taskmaster: { tool: "Task Master", find: findTaskMaster, read: readTaskMaster },
  backlog: { tool: "Backlog.md", find: findBacklogMd, read: readBacklogMd },
  markdown: { tool: "Markdown", find: findChecklist, read: readChecklist },
} satisfies Record<string, Format>;

type FormatName = keyof typeof FORMATS;

export const FORMAT_NAMES = Object.keys(FORMATS) as FormatName[];

/** By its keys, so that a file which is damaged is still put to its own reader, which can name the line. */
function formatOfJson(name: string, head: string): FormatName | undefined {
  if (/"(_type|issue_type)"\s*:/.test(head) && !/"subtasks"\s*:/.test(head)) return "beads";
  if (/"tasks"\s*:\s*\[/.test(head)) return "taskmaster";
  if (/"goals"\s*:\s*\[/.test(head) && /"(schema_version|state_file)"/.test(head)) return "loopx";
  if (/\.(jsonl|ndjson)$/i.test(name) || /^[ \t]*\{.*"title"\s*:/m.test(head)) return "beads";
  return name === "tasks.json" ? "taskmaster" : undefined;
}

function formatOfFile(source: Source): FormatName | undefined {
  const [{ file }, name] = [source, basename(source.path)];
  const head = headOf(file);
  const startsAsJson = !/\.md$/i.test(name) && /^\s*(\{|\[\s*\{)/.test(head);
  if (startsAsJson || /\.(jsonl?|ndjson)$/i.test(name)) return formatOfJson(name, head);
  if (name === "ACTIVE_GOAL_STATE.md" || /^[ \t]*<!--\s*loopx:todo\s/m.test(head)) return "loopx";
  if (/^(backlog\.)?config\.ya?ml$/.test(name)) return "backlog";
  if (isTaskFile(file) && /^(created_date|dependencies):/m.test(head)) return "backlog";
  const isSpec = name === "spec.md" && source.first(dirname(source.path), "tasks.md");
  if (isSpec || isSpecKit(file)) return "speckit";
  // A tool's chatter may stand before its JSON, and only that format's reader names it as the fault.
  return (!/\.md$/i.test(name) && !/\[[ x]\] /i.test(head) && formatOfJson(name, head)) || "markdown";
}

/** A checklist beside another tool's files is seldom the backlog, so it counts only when it is alone. */
export function recognise(source: Source): FormatName {
  if (!source.isFolder && source.file.bytes.length === 0)
    throw badInput("bad_import", `${source.file.file} is empty.`, "Give a file or a folder.");
  const found = source.isFolder ? FORMAT_NAMES.filter((name) => FORMATS[name].find(source)) : [formatOfFile(source)];
  const [format, ...others] = found.length > 1 ? found.filter((name) => name !== "markdown") : found;
  const name = source.name(source.path);
  if (others.length > 0) {
    const message = `${name} holds several formats: ${[format, ...others].join(", ")}.`;
    throw badInput("ambiguous_format", message, `Name one, as in: --from ${format}`);
  }
  if (format) return format;
  const hint = `Give the file itself, or name its format with --from: ${FORMAT_NAMES.join(", ")}`;
  throw badInput("unknown_format", `${name} holds no format that Pawl knows.`, hint);
}

/** A source with nothing in it is more likely the wrong file than an empty backlog. */
export async function readBacklogs(source: Source, name: FormatName): Promise<Backlog[]> {
  const format: Format = FORMATS[name];
  const path = source.isFolder ? format.find(source) : source.path;
  const all = path === undefined ? [] : await format.read(source, path);
  const backlogs = all.filter(({ items }) => items.length > 0 || name === "loopx");
  if (backlogs.length === 0) {
    const hint =
      source.warnings[0] ?? `Give the file itself, or name its format with --from: ${FORMAT_NAMES.join(", ")}`;
    throw badInput("bad_import", `${source.name(source.path)} has no todos when it is read as ${name}.`, hint);
  }
  for (const empty of all.filter((backlog) => !backlogs.includes(backlog)))
    source.warnings.push(`${empty.name} is left out: it has no todos.`);
  return backlogs;
}
