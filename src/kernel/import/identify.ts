import { folded } from "../attention.ts";
import { SIZE } from "../limits.ts";
import { clip, oneLine, quoted } from "../text.ts";
import type { Todo } from "../todo.ts";
import { type Item, placed } from "./backlog.ts";

/** As much of a stored todo as an import needs. Its details are only compared, so a checksum stands for them. */
export type Known = Pick<Todo, "title" | "status" | "priority" | "after" | "waitsOn"> & { details: number };

/** The id of a goal's row for a key. It is the same at every import. */
export type IdOf = (kind: "todo" | "gate" | "turn", key: string, twin?: number) => string;

type Worded = Pick<Todo, "title" | "expectedOutput">;

type Likeness = Pick<Known, "title" | "details" | "status">;

/** A title that is too long is kept whole in the details. */
export function wordsOf(item: Pick<Item, "title" | "detail">): Worded {
  const title = oneLine(item.title.replaceAll("\0", ""));
  const detail = (title.length > SIZE.title ? `${title}\n\n${item.detail}` : item.detail).replaceAll("\0", "").trim();
  return { title: clip(title, SIZE.title), expectedOutput: clip(detail, SIZE.detail) || null };
}

export function likenessOf({ title, expectedOutput }: Worded, status: Todo["status"]): Likeness {
  const text = expectedOutput ?? "";
  let details = 0;
  for (let i = 0; i < text.length; i++) details = Math.imul(details ^ text.charCodeAt(i), 0x01000193);
  return { title, details, status };
}

export function knownOf(todo: Todo): Known {
  const { title, details, status } = likenessOf(todo, todo.status);
  const { priority, after, waitsOn } = todo;
  return { title, details, status, priority, after, waitsOn: waitsOn.length === after.length ? after : waitsOn };
}

export function titleKey({ title }: Item): string {
  return `title ${folded(title)}`;
}

/** From the surest sign that two are the same, down to none but their shared key. */
const LIKENESSES: ((todo: Likeness) => string)[] = [
  ({ title, details, status }): string => `${status === "done"} ${details} ${title}`,
  ({ title, details }): string => `${details} ${title}`,
  ({ title }): string => title,
  (): string => "",
];

/** Items that share a key keep their own todos, wherever they have moved and whatever was put between them. */
function pairTwins(twins: Item[], ids: string[], known: ReadonlyMap<string, Known>, paired: Map<Item, string>): void {
  const free = new Set(ids);
  for (const likeness of LIKENESSES) {
    const alike = new Map<string, string[]>();
    for (const id of [...free].reverse()) {
      const todo = known.get(id);
      if (todo) append(alike, likeness(todo), id);
    }
    for (const item of alike.size > 0 ? twins.filter((item) => !paired.has(item)) : []) {
      const id = alike.get(likeness(likenessOf(wordsOf(item), item.status)))?.pop();
      if (id !== undefined && free.delete(id)) paired.set(item, id);
    }
  }
  const rest = free.values();
  for (const item of twins) if (!paired.has(item)) paired.set(item, rest.next().value ?? "");
}

export function append<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  if (!lists.get(key)?.push(value)) lists.set(key, [value]);
}

/** The id of each item's todo. An item that only repeats another has none. */
export function identify(
  items: readonly Item[],
  known: ReadonlyMap<string, Known>,
  idOf: IdOf,
  warnings: string[],
): Map<Item, string> {
  const groups = new Map<string, Item[]>();
  for (const item of items) append(groups, item.key ?? titleKey(item), item);
  const paired = new Map<Item, string>();
  for (const [key, group] of groups) {
    const twins = group.length > 1 ? withoutRepeats(group, warnings) : group;
    const ids = twins.map((_, twin) => idOf("todo", key, twin));
    while (known.has(ids.at(-1) ?? "")) ids.push(idOf("todo", key, ids.length));
    const [[only], [first = ""]] = [twins, ids];
    if (!only || twins.length > 1 || ids.length > 2) pairTwins(twins, ids, known, paired);
    else if (known.size === 0 || known.has(first) || only.key === undefined) paired.set(only, first);
    else {
      // A tool may give an id to an item that was written by hand, and imported without one.
      const former = idOf("todo", titleKey(only), 0);
      const isFormer = known.has(former) && !groups.has(titleKey(only));
      if (isFormer) groups.set(titleKey(only), []);
      paired.set(only, isFormer ? former : first);
    }
  }
  return paired;
}

/** Merging two clones repeats an entry, or gives one id to two. */
function withoutRepeats(group: Item[], warnings: string[]): Item[] {
  const titles = new Set<string>();
  return group.filter((item, index) => {
    const isRepeat = titles.size === titles.add(item.title).size;
    if (item.key === undefined || index === 0) return true;
    const outcome = isRepeat ? "with the same title, so this one is left out" : "so dependencies on it go to the first";
    warnings.push(placed(item, `The id ${quoted(item.key)} is a duplicate, ${outcome}.`));
    return !isRepeat;
  });
}
