import { basename, extname } from "node:path";
import { slug } from "../../kernel/goal.ts";
import type { Backlog, Item } from "../../kernel/import/backlog.ts";
import { clip } from "../../kernel/text.ts";
import { detailOf, prioritised } from "./details.ts";
import { hasBox, leftOut, Passage, type Row, rowsOf } from "./outline.ts";
import type { Source } from "./source.ts";

/** A list item that the lines being read are inside of. */
interface Open {
  indent: number;
  item: Item;
  passage: Passage;
  /** The item that it is under, or else its section and groups. */
  under: string;
}

/** A bullet with no box. It names the items under it, if it has any. */
interface Group {
  row: Row;
  isUsed: boolean;
}

const UNDER = 120;

export function findChecklist(source: Source): string | undefined {
  const names = source.list(source.path, source.path).filter((name) => /^(todos?|tasks|checklist)\.md$/i.test(name));
  return source.first(source.path, ...names);
}

function whyLeftOut({ kind, box, text }: Row): string | undefined {
  if (box === undefined) return undefined;
  if (kind !== "item") return "it has no bullet";
  if (box !== " " && box !== "x") return `its box is [${box}], not [ ] or [x]`;
  return prioritised(text).title === "" ? "it has no title" : undefined;
}

export function readChecklist(source: Source, path: string): Backlog[] {
  const { warnings } = source;
  const list = source.read(path, source.path);
  const { file } = list;
  const [items, open, groups]: [Item[], Open[], Group[]] = [[], [], []];
  let [objective, section, lastLine]: [string | undefined, string | undefined, number] = [undefined, undefined, 0];
  const leave = (indent: number): void => {
    for (let top = open.at(-1); top && top.indent >= indent; top = open.at(-1)) {
      top.item.detail = detailOf(top.passage.text, { under: top.under });
      open.pop();
    }
    const left = groups.splice(groups.findLastIndex(({ row }) => row.indent < indent) + 1);
    for (const { row, isUsed } of left) if (!isUsed) warnings.push(leftOut(file, row));
  };
  for (const row of rowsOf(list, warnings)) {
    if (row.kind === "blank" || row.whole === "") continue;
    const isWrapped = row.kind === "text" && row.line === lastLine + 1;
    // An item that is one space out of line is a slip, not a child.
    if (!isWrapped) leave(row.kind === "item" ? row.indent - 1 : row.indent);
    lastLine = row.line;
    const [around, why] = [open.at(-1), whyLeftOut(row)];
    if (why) warnings.push(leftOut(file, row, why));
    else if (row.box !== undefined) {
      const [{ title, priority }, parent] = [prioritised(row.text), around?.item];
      const status = row.box === "x" ? "done" : "open";
      const item: Item = { key: undefined, file, line: row.line, title, priority, detail: "", status, parent };
      const names = parent ? [parent.title] : [section ?? [], groups.map(({ row }) => row.text)].flat();
      for (const group of groups) group.isUsed = true;
      items.push(item);
      const under = names.map((name) => clip(name, UNDER)).join(" > ");
      open.push({ indent: row.indent, item, passage: new Passage(), under });
    } else if (around) around.passage.add(row);
    else if (row.kind === "item") groups.push({ row, isUsed: false });
    else if (row.kind !== "code" && hasBox(row.text)) warnings.push(leftOut(file, row));
    else if (row.kind === "heading" && objective === undefined) objective = row.text || undefined;
    else if (row.kind === "heading") section = row.text;
  }
  leave(-1);
  objective ??= source.isInput ? "Checklist" : basename(path, extname(path));
  return [{ name: slug(objective), origin: source.isInput ? objective : source.origin(path), objective, items }];
}
