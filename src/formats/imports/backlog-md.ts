import { basename, dirname, join } from "node:path";
import type { Backlog } from "../../kernel/import/backlog.ts";
import { isWithin } from "../../kernel/paths.ts";
import { count } from "../../kernel/text.ts";
import { isFolder } from "../../providers/files.ts";
import { isTaskFile, type Project, tasksOf } from "./backlog-task.ts";
import { type Json, keywordOf, wordOf } from "./json.ts";
import { settingsReader } from "./settings.ts";
import type { Source } from "./source.ts";

const ROOT_CONFIG = "backlog.config.yml";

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

/** The backlog's folder, and its settings. Those inside it outrank those of the file that led to it. */
function locate(
  source: Source,
  path: string,
  root: string,
  read: Project["readSettings"],
): [folder: string, config: Json] {
  const settingsAt = (found: string | undefined): Json => {
    const file = found === undefined ? undefined : source.read(found, root);
    return (file && read([{ text: file.bytes.toString(), file: file.file, line: 1 }])[0]) ?? {};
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
  // One task, or the folder of tasks, is read with the settings above it.
  const around = source.isFolder && isWithin(path, source.path) ? source.path : dirname(source.path);
  const root = isOne ? dirname(around) : around;
  const isAlone = isOne && !/^(tasks|completed)$/.test(basename(dirname(path)));
  const [folder, config] = isAlone ? [path, {} as Json] : locate(source, path, root, readSettings);
  const statuses = [config.statuses ?? ["To Do", "In Progress", "Done"]].flat().map((status) => keywordOf(status));
  const project = { prefix: (wordOf(config.task_prefix) || "task").toUpperCase(), statuses, readSettings, warnings };
  if (config.onStatusChange ?? config.on_status_change)
    warnings.push(`${source.name(folder)}: Its onStatusChange command is left out, and was not run.`);

  const namesIn = (name: string): string[] =>
    isOne ? [] : source.list(join(folder, name), root).filter((file) => !file.startsWith("."));
  const isMarkdown = (name: string): boolean => /\.md$/i.test(name);
  const leaveOut = (file: string): number => warnings.push(`${file} is left out: it is not a task.`);
  const tasks = isOne ? tasksOf([source.file], basename(dirname(path)) === "completed", project) : [];
  // A task that a merge left in both folders counts as completed.
  for (const name of ["completed", "tasks"]) {
    // Shorter ids first is nearly the order of their numbers, which leaves little to sort.
    const names = namesIn(name).sort((a, b) => a.indexOf(" ") - b.indexOf(" "));
    for (const other of names) if (!isMarkdown(other)) leaveOut(source.name(join(folder, name, other)));
    for await (const read of source.readListed(join(folder, name), names.filter(isMarkdown), root)) {
      const files = read.filter((file) => {
        const isTask = /(^|\/)[^\s/]+-\d[^/]*$/.test(file.file) || isTaskFile(file);
        if (!isTask) leaveOut(file.file);
        return isTask;
      });
      tasks.push(...tasksOf(files, name === "completed", project));
    }
  }
  for (const name of ["drafts", "archive/tasks", "archive/drafts"]) {
    const files = namesIn(name).filter(isMarkdown).length;
    if (files > 0) warnings.push(`${source.name(join(folder, name))} is left out, with ${count(files, "file")}.`);
  }
  const { compare } = new Intl.Collator("en", { numeric: true });
  const items = tasks.sort(([a, m], [b, n]) => m - n || compare(a.key ?? "", b.key ?? "")).map(([item]) => item);
  const name = wordOf(config.project_name) || "backlog";
  return [{ name, origin: source.origin(folder), objective: `The Backlog.md tasks of ${name}`, items }];
}
