import { badSource, type Item, placed } from "../../kernel/import/backlog.ts";
import { quoted } from "../../kernel/text.ts";
import { headOf, type TextFile } from "./decode.ts";
import { detailOf, priorityOf } from "./details.ts";
import { type Json, keywordOf, textIn, timeOf, wordOf } from "./json.ts";
import { frontMatterOf } from "./outline.ts";
import { type Settings, type settingsReader, titleQuoted } from "./settings.ts";

/** What a Backlog.md project's settings say about its tasks. */
export interface Project {
  prefix: string;
  statuses: string[];
  readSettings: Awaited<ReturnType<typeof settingsReader>>;
  warnings: string[];
}

const LAST = 2 ** 31 - 1;
const MARKERS = /^[ \t]*<!--\s*(?:SECTION:\w+|AC|DOD|COMMENTS):(?:BEGIN|END)\s*-->[ \t]*\n?/gm;
const CRITERIA =
  /<!--\s*(AC|DOD):BEGIN(?:(?!\1:BEGIN)[\s\S])*?\1:END|^## (?:Acceptance Criteria|Definition of Done)\s*(?:\n[-*+] .*)+/gm;
const USED = [
  ...["id", "title", "status", "priority", "dependencies", "parent_task_id", "subtasks", "ordinal"],
  ...["onStatusChange", "created_date", "updated_date"],
];

export function isTaskFile(file: TextFile): boolean {
  const matter = frontMatterOf(headOf(file))?.matter ?? "";
  return ["id", "title", "status"].every((key) => new RegExp(`^${key}:`, "m").test(matter));
}

/** `TASK-2`, `task-002` and `2` are one id. */
function keyOf(id: unknown, { prefix }: Project): string {
  const key = wordOf(id)
    .toUpperCase()
    .replace(/(?<=^|[-.])0+(?=\d)/g, "");
  return /^[\d.]+$/.test(key) ? `${prefix}-${key}` : key;
}

/** People rename the columns, and the last is where finished work goes, unless its name says otherwise. */
function statusOf(status: string, { statuses }: Project): Item["status"] | "parked" | undefined {
  const word = status.replace(/^\P{L}+|(?<=\p{L})\P{L}+$/gu, "");
  if (/^(cancell?ed|won['’]?t (do|fix)|rejected|dropped|已?取消)$/.test(word)) return "cancelled";
  if (/^(blocked|on hold|deferred|已?阻塞)$/.test(word)) return "parked";
  if (/^(done|completed?|已?完成)$/.test(word) || (statuses.length > 1 && status === statuses.at(-1))) return "done";
  return status === "" || statuses.includes(status) ? "open" : undefined;
}

/** A task, and where it stands on the board. */
type Task = [Item, ordinal: number];

function taskOf(task: Json, parts: Settings & { body: string }, isCompleted: boolean, project: Project): Task {
  const { file, line } = parts;
  const place = { file, line };
  const warn = (sentence: string): void => void project.warnings.push(placed(place, sentence));

  const keys = (ids: unknown): string[] =>
    (
      [ids]
        .flat()
        .map(wordOf)
        .join()
        .match(/[^,\s][^,]*/g) ?? []
    ).map((id) => keyOf(id, project));
  const word = keywordOf(task.status);
  const given = statusOf(word, project);
  const status = given === "cancelled" ? given : isCompleted ? "done" : given;
  if (status === undefined) warn(`The status ${quoted(task.status)} is unknown, so it is open.`);
  if (task.onStatusChange) warn("Its onStatusChange command is left out, and was not run.");
  const key = keyOf(textIn(task, "id", place), project);
  if (status === "done" && parts.body.match(CRITERIA)?.some((list) => /[-*+] \[ ?\]/.test(list)))
    warn(`${key} is done, though some of its criteria are not ticked.`);
  const body = parts.body
    .replace(MARKERS, "")
    .replace(/(?<![^\S\n])[^\S\n]+(?=\n)/g, "")
    .replace(/\n{3,}/g, "\n\n");
  const isPlain = status === "done" || word === project.statuses[0];
  const item: Item = {
    key,
    file,
    line,
    title: textIn(task, "title", place),
    detail: detailOf(body, task, USED, { status: isPlain ? "" : task.status, id: key }),
    status: status === "done" || status === "cancelled" ? status : "open",
    parked: status === "parked" ? `Its status in Backlog.md is ${wordOf(task.status)}.` : undefined,
    priority: priorityOf(task.priority, warn),
    closedAt: status === "done" ? timeOf(task.updated_date) : undefined,
    after: keys(task.dependencies),
    inferred: task.subtasks ? keys(task.subtasks) : undefined,
    parent: keys(task.parent_task_id)[0],
  };
  const ordinal = Number(wordOf(task.ordinal) || Number.NaN);
  return [item, Number.isNaN(ordinal) ? LAST : ordinal];
}

export function tasksOf(files: readonly TextFile[], isCompleted: boolean, project: Project): Task[] {
  const split = files.map(({ file, bytes }) => {
    const parts = frontMatterOf(bytes.toString());
    // To YAML, the rest of a title such as `Fix #12` would be a comment.
    const text = parts?.matter.replace(/^(title:[ \t]+)([^'"|>\s].* #\S.*)$/m, titleQuoted);
    if (parts && text) return { file, line: parts.line, text, body: parts.body };
    throw badSource({ file, line: 1 }, "A task must open with front matter between two --- lines.");
  });
  const settings = project.readSettings(split);
  return split.map((parts, i) => taskOf(settings[i] ?? {}, parts, isCompleted, project));
}
