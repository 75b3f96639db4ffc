import { type Backlog, badSource, type Item, type Place, placed } from "../../kernel/import/backlog.ts";
import { quoted } from "../../kernel/text.ts";
import { detailOf, priorityOf } from "./details.ts";
import { isObject, type Json, keywordOf, listIn, objectAt, placeOf, readJson, textIn, wordOf } from "./json.ts";
import type { Source } from "./source.ts";

const STATUSES = new Map<string, Item["status"]>([
  ...["pending", "in-progress", "review", "blocked", "deferred"].map((status) => [status, "open"] as const),
  ...["done", "completed"].map((status) => [status, "done"] as const),
  ["cancelled", "cancelled"],
]);
const USED = [
  ...["id", "title", "description", "status", "priority", "dependencies", "subtasks"],
  ...["parentId", "parentTaskId", "updatedAt"],
];

export function findTaskMaster(source: Source): string | undefined {
  return source.first(source.path, ".taskmaster/tasks/tasks.json", "tasks/tasks.json", "tasks.json");
}

/** A subtask's bare number is a sibling's, or failing that a task's. Its own task waits for it, so that one is no dependency. */
function dependenciesOf(
  task: Json,
  item: Item,
  parent: string | undefined,
  siblings: Set<string>,
  warn: (sentence: string) => void,
): string[] {
  return listIn(task, "dependencies", item).flatMap((given) => {
    const id = wordOf(given);
    if (id === "") throw badSource(item, `The dependency ${quoted(given)} is not an id.`);
    if (parent === undefined || id.includes(".")) return id;
    const meant = siblings.has(id) && `${parent}.${id}` !== item.key ? `${parent}.${id}` : id;
    if (meant === parent) warn(`The dependency ${id} of subtask ${item.key} is its own task, and is left out.`);
    else warn(`The dependency ${id} of subtask ${item.key} is ambiguous, and is read as ${meant}.`);
    return meant === parent ? [] : meant;
  });
}

function addTasks(tasks: unknown[], around: Place, parent: Item | undefined, items: Item[], warnings: string[]): void {
  const siblings = new Set(parent && tasks.map((task) => wordOf(isObject(task) ? task.id : "")));
  for (const given of tasks) {
    const place = placeOf(given, around);
    const task = objectAt(given, place);
    const warn = (sentence: string): void => void warnings.push(placed(place, sentence));
    const [id, status] = [textIn(task, "id", place), keywordOf(task.status) || "pending"];
    const key = !parent || id.startsWith(`${parent.key}.`) ? id : `${parent.key}.${id}`;
    if (!STATUSES.has(status)) warn(`The status ${quoted(status)} is unknown, so it is open.`);
    const own = STATUSES.get(status) ?? "open";
    const isOrphan = own === "open" && parent?.status === "cancelled";
    const more = {
      status: own === "open" && status !== "pending" ? status : "",
      subtask_of: parent?.title.slice(0, 120),
      id: key,
    };
    const item: Item = {
      key,
      file: place.file,
      line: place.line,
      title: textIn(task, "title", place),
      detail: detailOf(task.description, task, USED, more),
      status: isOrphan ? "cancelled" : own,
      parked: /^(blocked|deferred)$/.test(status) ? `Its status in Task Master is ${status}.` : undefined,
      priority: priorityOf(task.priority, warn) ?? parent?.priority,
      parent,
      after: undefined,
    };
    if (isOrphan) warn(`Subtask ${key} is cancelled with its task.`);
    item.after = dependenciesOf(task, item, parent?.key, siblings, warn).slice();
    items.push(item);
    addTasks(listIn(task, "subtasks", place), place, item, items, warnings);
  }
}

export async function readTaskMaster(source: Source, path: string): Promise<Backlog[]> {
  const file = source.read(path, source.path);
  const top = { file: file.file, line: 1 };
  const root = objectAt(await readJson(file), top);
  const tags = Array.isArray(root.tasks) ? { master: root } : root;
  return Object.entries(tags).flatMap(([tag, content]): Backlog[] => {
    const place = placeOf(content, top);
    if (!isObject(content) || content.tasks === undefined) {
      source.warnings.push(placed(place, `${quoted(tag)} is left out: it is not a tag with tasks.`));
      return [];
    }
    const items: Item[] = [];
    addTasks(listIn(content, "tasks", place), place, undefined, items, source.warnings);
    const { description, projectName } = isObject(content.metadata) ? content.metadata : ({} as Json);
    const objective = wordOf(description ?? projectName) || `Tasks for ${tag}`;
    return [{ name: tag, origin: `${source.origin(path)} ${tag}`, objective, items, isMain: tag === "master" }];
  });
}
