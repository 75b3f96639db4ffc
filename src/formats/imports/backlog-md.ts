import { basename, dirname, join } from "node:path";
import { type Backlog, badSource, type Item, placed } from "../../kernel/import/backlog.ts";
import { count, quoted } from "../../kernel/text.ts";
import { isFolder } from "../../providers/files.ts";
import { headOf, type TextFile } from "./decode.ts";
import { detailOf, priorityOf } from "./details.ts";
import { type Json, keywordOf, textIn, timeOf, wordOf } from "./json.ts";
import { frontMatterOf } from "./outline.ts";
import { settingsReader } from "./settings.ts";
import type { Source } from "./source.ts";

interface Project {
  prefix: string;
  statuses: string[];
  readSettings: Awaited<ReturnType<typeof settingsReader>>;
  warnings: string[];
}

const ROOT_CONFIG = "backlog.config.yml";
const MARKERS = /^[ \t]*<!--\s*(?:SECTION:\w+|AC|DOD|COMMENTS):(?:BEGIN|END)\s*-->[ \t]*\n?/gm;
const CRITERIA =
  /<!--\s*(AC|DOD):BEGIN[\s\S]*?\1:END|^## (?:Acceptance Criteria|Definition of Done)\s*(?:\n[-*+] .*)+/gm;
const USED = [
  "id",
  "title",
  "status",
  "priority",
  "dependencies",
  "parent_task_id",
  "subtasks",
  "ordinal",
  "onStatusChange",
  "created_date",
  "updated_date",
];

export function isTaskFile(file: TextFile): boolean {
  const matter = frontMatterOf(headOf(file))?.matter ?? "";
  return ["id", "title", "status"].every((key) => new RegExp(`^${key}:`, "m").test(matter));
}

/** The folder that has `tasks/`, or the file that says where that is. */
export function findBacklogMd(source: Source): string | undefined {
  const hasTasks = (folder: string): boolean =>
    ["tasks", "completed"].some((name) =>
      source.list(join(source.path, folder, name), "/").some((file) => /^\S+-\d.*\.md$/i.test(file)),
    );
  const isOwn = /^(tasks|completed)$/.test(basename(source.path)) && hasTasks("..");
  return (
    source.first(source.path, ROOT_CONFIG, ...["backlog", ".backlog", "."].filter(hasTasks)) ??
    (isOwn ? dirname(source.path) : undefined)
  );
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
  if (/^(cancell?ed|won'?t (do|fix)|rejected|dropped|已?取消)$/.test(status)) return "cancelled";
  if (/^(blocked|on hold|deferred|已?阻塞)$/.test(status)) return "parked";
  if (/^(done|completed?|已?完成)$/.test(status) || (statuses.length > 1 && status === statuses.at(-1))) return "done";
  return status === "" || statuses.includes(status) ? "open" : undefined;
}

function taskOf({ file, bytes }: TextFile, isCompleted: boolean, project: Project): [Item, ordinal: number] {
  const parts = frontMatterOf(bytes.toString());
  if (!parts) throw badSource({ file, line: 1 }, "A task must open with front matter between two --- lines.");
  const place = { file, line: parts.line };
  const warn = (sentence: string): void => void project.warnings.push(placed(place, sentence));
  const task = project.readSettings(parts.matter, place);
  const keys = (value: unknown): string[] =>
    [value ?? []]
      .flat()
      .flatMap((ids) => wordOf(ids).split(","))
      .flatMap((id) => keyOf(id, project) || []);
  const given = statusOf(keywordOf(task.status), project);
  const status = given === "cancelled" ? given : isCompleted ? "done" : given;
  if (status === undefined) warn(`The status ${quoted(task.status)} is unknown, so it is open.`);
  if (task.onStatusChange) warn("Its onStatusChange command is left out, and was not run.");
  const key = keyOf(textIn(task, "id", place), project);
  if (status === "done" && parts.body.match(CRITERIA)?.some((list) => /[-*+] \[ ?\]/.test(list)))
    warn(`${key} is done, though some of its criteria are not ticked.`);
  const body = parts.body
    .replace(MARKERS, "")
    .split("\n")
    .map((row) => row.trimEnd())
    .join("\n")
    .replace(/\n{3,}/g, "\n\n");
  const isPlain = status === "done" || keywordOf(task.status) === project.statuses[0];
  const item: Item = {
    key,
    file,
    line: parts.line,
    title: textIn(task, "title", place),
    detail: detailOf(body, task, USED, { status: isPlain ? "" : task.status, id: key }),
    status: status === "done" || status === "cancelled" ? status : "open",
    parked: status === "parked" ? `Its status in Backlog.md is ${wordOf(task.status)}.` : undefined,
    priority: priorityOf(task.priority, warn),
    closedAt: status === "done" ? timeOf(task.updated_date) : undefined,
    after: keys(task.dependencies).slice(),
    inferred: task.subtasks ? keys(task.subtasks) : undefined,
    parent: keys(task.parent_task_id)[0],
  };
  return [item, Number(task.ordinal ?? Number.NaN) || Number.MAX_SAFE_INTEGER];
}

/** The backlog's folder, and its settings. Those beside the folder count, and those in it come first. */
function locate(
  source: Source,
  path: string,
  root: string,
  read: Project["readSettings"],
): [folder: string, config: Json] {
  const settingsAt = (found: string | undefined): Json => {
    const file = found === undefined ? undefined : source.read(found, root);
    return file ? read(file.bytes.toString(), { file: file.file, line: 1 }) : {};
  };
  const isOuter = basename(path) === ROOT_CONFIG;
  const outer = settingsAt(isOuter ? path : undefined);
  const named = [wordOf(outer.backlog_directory) || ["backlog", ".backlog"]].flat();
  const own = isFolder(path) ? path : /\.md$/i.test(path) ? dirname(dirname(path)) : dirname(path);
  const folder = isOuter ? (source.first(own, ...named) ?? join(own, named[0] ?? "")) : own;
  return [source.inside(folder, root), { ...outer, ...settingsAt(source.first(folder, "config.yml", "config.yaml")) }];
}

export async function readBacklogMd(source: Source, path: string): Promise<Backlog[]> {
  const { warnings } = source;
  const readSettings = await settingsReader();
  const isOne = !source.isFolder && isTaskFile(source.file);
  const root =
    source.isFolder && path.length >= source.path.length
      ? source.path
      : isOne
        ? dirname(dirname(path))
        : dirname(source.path);
  const isAlone = isOne && !/^(tasks|completed)$/.test(basename(dirname(path)));
  const [folder, config] = isAlone ? [path, {} as Json] : locate(source, path, root, readSettings);
  const statuses = [config.statuses ?? ["To Do", "In Progress", "Done"]].flat().map((status) => keywordOf(status));
  const project = { prefix: (wordOf(config.task_prefix) || "task").toUpperCase(), statuses, readSettings, warnings };
  if (config.onStatusChange ?? config.on_status_change)
    warnings.push(`${source.name(folder)}: Its onStatusChange command is left out, and was not run.`);

  const markdownIn = (name: string): string[] =>
    isOne ? [] : source.list(join(folder, name), root).filter((file) => /^[^.].*\.md$/i.test(file));
  const tasks = isOne ? [taskOf(source.file, basename(dirname(path)) === "completed", project)] : [];
  // A task that a merge left in both folders counts as completed.
  for (const name of ["completed", "tasks"]) {
    for (const each of markdownIn(name)) {
      const file = source.read(`${folder}/${name}/${each}`, root, true);
      if (/^\S+-\d/.test(each) || isTaskFile(file)) tasks.push(taskOf(file, name === "completed", project));
      else warnings.push(`${file.file} is left out: it is not a task.`);
    }
  }
  for (const name of ["drafts", "archive/tasks", "archive/drafts"]) {
    const files = markdownIn(name).length;
    if (files > 0) warnings.push(`${source.name(join(folder, name))} is left out, with ${count(files, "file")}.`);
  }
  const { compare } = new Intl.Collator("en", { numeric: true });
  const items = tasks.sort(([a, m], [b, n]) => m - n || compare(a.key ?? "", b.key ?? "")).map(([item]) => item);
  const name = wordOf(config.project_name) || "backlog";
  return [{ name, origin: source.origin(folder), objective: `The Backlog.md tasks of ${name}`, items }];
}
