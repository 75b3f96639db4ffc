import { folded } from "../attention.ts";
import { SIZE } from "../limits.ts";
import { clip, oneLine, quoted } from "../text.ts";
import type { Todo } from "../todo.ts";
import { type Item, placed } from "./backlog.ts";

/** A todo's words are only compared, so checksums stand for them. */
interface Likeness extends Pick<Todo, "status"> {
  title: number;
  details: number;
}

/** As much of a stored todo as an import needs. */
export type Known = Likeness & Pick<Todo, "priority" | "after" | "waitsOn">;

/** The id of a goal's row for a key. It is the same at every import. */
export type IdOf = (kind: "todo" | "gate" | "turn", key: string, twin?: number) => string;

type Worded = Pick<Todo, "title" | "expectedOutput">;

/** A title that is too long is kept whole in the details. */
export function wordsOf(item: Pick<Item, "title" | "detail">): Worded {
  const title = oneLine(item.title.replaceAll("\0", ""));
  const detail = (title.length > SIZE.title ? `${title}\n\n${item.detail}` : item.detail).replaceAll("\0", "").trim();
  return { title: clip(title, SIZE.title), expectedOutput: clip(detail, SIZE.detail) || null };
}

function checksum(text: string): number {
  let sum = text.length;
  for (let i = 0; i < text.length; i++) sum = Math.imul(sum ^ text.charCodeAt(i), 0x01000193);
  return sum;
}

export function likenessOf({ title, expectedOutput }: Worded, status: Todo["status"]): Likeness {
  return { title: checksum(title), details: checksum(expectedOutput ?? ""), status };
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
  ({ title }): string => `${title}`,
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
  // Nearly every key has one item, and a list for each would take more memory than the map.
  const [firsts, groups] = [new Map<string, Item>(), new Map<string, Item[]>()];
  for (const item of items) {
    const key = item.key ?? titleKey(item);
    if (firsts.has(key)) append(groups, key, item);
    else firsts.set(key, item);
  }
  const [paired, taken] = [new Map<Item, string>(), new Set<string>()];
  for (const [key, only] of firsts) {
    const others = groups.get(key);
    const twins = others ? withoutRepeats([only, ...others], warnings) : [only];
    const ids = twins.map((_, twin) => idOf("todo", key, twin));
    while (known.has(ids.at(-1) ?? "")) ids.push(idOf("todo", key, ids.length));
    const [first = ""] = ids;
    if (twins.length > 1 || ids.length > 2) pairTwins(twins, ids, known, paired);
    else if (known.size === 0 || known.has(first) || only.key === undefined) paired.set(only, first);
    else {
      // A tool may give an id to an item that was written by hand, and imported without one.
      const former = idOf("todo", titleKey(only), 0);
      const isFormer = known.has(former) && !firsts.has(titleKey(only)) && !taken.has(former);
      if (isFormer) taken.add(former);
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
