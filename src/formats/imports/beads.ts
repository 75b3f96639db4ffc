import { type Backlog, type Item, type Place, placed } from "../../kernel/import/backlog.ts";
import { quoted } from "../../kernel/text.ts";
import { headOf, type TextFile } from "./decode.ts";
import { detailOf, priorityOf } from "./details.ts";
import {
  type Json,
  jsonLines,
  keywordOf,
  listIn,
  objectAt,
  placeOf,
  readJson,
  textIn,
  timeOf,
  wordOf,
} from "./json.ts";
import type { Source } from "./source.ts";

const DONE = ["closed", "done", "completed"];
const STATUSES = ["open", "in_progress", "hooked", ...DONE];
const PARKED = ["blocked", "deferred", "pinned"];
const WAITING = ["blocks", "waits-for", "conditional-blocks"];
const USED = [
  ...["_type", "id", "title", "description", "priority", "status", "dependencies", "comments"],
  ...["created_at", "updated_at", "closed_at", "dependency_count", "dependent_count", "comment_count"],
];

export function findBeads(source: Source): string | undefined {
  return source.first(source.path, ".beads/issues.jsonl", ".beads/beads.jsonl", "issues.jsonl");
}

/** `bd list --json` gives the same objects as one list. */
async function rowsOf(file: TextFile): Promise<Iterable<[Json, Place]>> {
  if (!/^\s*\[/.test(headOf(file))) return jsonLines(file);
  const top = { file: file.file, line: 1 };
  return ((await readJson(file)) as unknown[]).map((row) => [objectAt(row, top), placeOf(row, top)]);
}

function whyLeftOut(row: Json): string | undefined {
  const [type, kind] = [keywordOf(row._type) || "issue", keywordOf(row.issue_type)];
  const other =
    type !== "issue" ? type : row.is_template === true ? "template" : /^(message|molecule)$/.exec(kind)?.[0];
  return other && `it is a ${other}, not a task`;
}

/** Gives an item its dependencies, and returns the links that have no bearing on when it is ready. */
function link(item: Item, row: Json, warn: (sentence: string) => void): string[] {
  const [after, others]: [string[], string[]] = [[], []];
  for (const given of listIn(row, "dependencies", item)) {
    const dependency = objectAt(given, item);
    const type = keywordOf(dependency.type ?? dependency.dependency_type) || "blocks";
    const target =
      wordOf(dependency.id) && !dependency.depends_on_id
        ? wordOf(dependency.id)
        : textIn(dependency, "depends_on_id", item);
    if (type === "parent-child" && item.parent === undefined) item.parent = target;
    else if (WAITING.includes(type) && !item.gate) after.push(target);
    else others.push(`${type} ${target}`);
    if (type === "parent-child" && item.parent !== target) warn(`Its second parent, ${target}, does not wait for it.`);
    if (type !== "conditional-blocks" || item.status !== "open") continue;
    item.parked = `In Beads it runs only if ${target} fails.`;
    warn(`It is to run only if ${target} fails, which Pawl cannot tell, so it is parked.`);
  }
  item.after = after.slice();
  return others;
}

function itemOf(row: Json, { file, line }: Place, warnings: string[]): Item {
  const place = { file, line };
  const warn = (sentence: string): void => void warnings.push(placed(place, sentence));
  const [key, status] = [textIn(row, "id", place), keywordOf(row.status) || "open"];
  const restUntil = timeOf(row.defer_until);
  const item: Item = {
    key,
    file,
    line,
    title: textIn(row, "title", place),
    detail: "",
    status: DONE.includes(status) ? "done" : "open",
    priority: priorityOf(row.priority, warn),
    restUntil,
    closedAt: timeOf(row.closed_at),
  };
  if (!PARKED.includes(status) && !STATUSES.includes(status))
    warn(`The status ${quoted(status)} is unknown, so it is open.`);
  if (PARKED.includes(status) && !(status === "deferred" && restUntil))
    item.parked = `Its status in Beads is ${status}.`;
  if (keywordOf(row.issue_type) === "gate") {
    Object.assign(item, { for: "owner", gate: { holds: [], kind: null, isApproval: true } });
    const awaited = wordOf(row.await_type) || "human";
    if (awaited !== "human" && item.status === "open")
      warn(`Pawl does not watch for ${awaited}, so the owner answers this gate.`);
  }
  const links = link(item, row, warn);
  const comments = listIn(row, "comments", place).map((comment) => {
    const { author, text } = objectAt(comment, place);
    return `${wordOf(author)}: ${wordOf(text)}`;
  });
  const more = {
    links,
    comments: comments.join("\n"),
    status: ["open", "closed"].includes(status) ? "" : status,
    id: key,
  };
  item.detail = detailOf(row.description, row, USED, more);
  return item;
}

export async function readBeads(source: Source, path: string): Promise<Backlog[]> {
  const items: Item[] = [];
  for (const [row, place] of await rowsOf(source.read(path, source.path))) {
    if (keywordOf(row.status) === "tombstone") continue;
    const why = whyLeftOut(row);
    if (why) source.warnings.push(placed(place, `${quoted(row.title ?? row.key ?? row.id)} is left out: ${why}.`));
    else items.push(itemOf(row, place, source.warnings));
  }
  // An export is saved under any name, and its ids' prefix is what says whose it is.
  const prefixes = new Map<string, number>();
  for (const { key = "" } of items) {
    const prefix = key.slice(0, Math.max(0, key.lastIndexOf("-"))) || "beads";
    prefixes.set(prefix, (prefixes.get(prefix) ?? 0) + 1);
  }
  const [name = "beads"] = [...prefixes].sort(([a, m], [b, n]) => n - m || a.localeCompare(b))[0] ?? [];
  return [{ name, origin: name, objective: `The Beads issues of ${name}`, items }];
}
