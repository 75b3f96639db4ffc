import { parseDuration } from "../../kernel/duration.ts";
import { type Item, type ItemGate, placed } from "../../kernel/import/backlog.ts";
import { append } from "../../kernel/import/identify.ts";
import { globFault } from "../../kernel/paths.ts";
import { quoted } from "../../kernel/text.ts";
import { detailOf } from "./details.ts";
import { timeOf } from "./json.ts";
import type { LoopxTodo } from "./loopx-state.ts";

const USED = ["status", "updated_at", "completed_at"];
const STATUSES = ["open", "blocked", "deferred", "done"];
const BOXES: Record<string, string> = { " ": "open", x: "done", "-": "deferred" };
const ASKS = /^(approve|authori[sz]e|confirm|decide|choose|sign off)\b|\bapproval\b|[?？]$|批准|审批|确认|决定|授权/i;

function listOf(value: string | undefined): string[] {
  return value?.split(",").flatMap((each) => each.trim() || []) ?? [];
}

function isGate({ role, title, keys }: LoopxTodo): boolean {
  if (keys.task_class) return keys.task_class === "user_gate";
  const holdsWork = keys.decision_scope ?? keys.unblocks_todo_id ?? keys.blocks_agent ?? keys.global_gate;
  return role === "user" && (holdsWork !== undefined || ASKS.test(title));
}

/** One that names no todo holds its agent's todos, or with no agent either, the goal. */
function gateOf({ keys }: LoopxTodo, needing: ReadonlyMap<string, Item[]>): ItemGate {
  const scopes = listOf(keys.decision_scope);
  const isAimed = keys.unblocks_todo_id !== undefined || scopes.length > 0;
  const names = isAimed ? scopes.map((scope) => `scope ${scope}`) : [`agent ${keys.blocks_agent}`];
  const holds = [...listOf(keys.unblocks_todo_id), ...names.flatMap((name) => needing.get(name) ?? [])];
  const isWhole = keys.global_gate === "true" || (!isAimed && keys.blocks_agent === undefined);
  return { holds: isWhole ? "goal" : holds, kind: scopes[0]?.split(":")[0] ?? null, isApproval: true };
}

function dueAt({ next_due_at, last_checked_at, cadence = "" }: LoopxTodo["keys"]): number | undefined {
  const [last, every] = [timeOf(last_checked_at), parseDuration(cadence)];
  return timeOf(next_due_at) ?? (last && every ? last + every : undefined);
}

function itemOf(todo: LoopxTodo, ids: ReadonlySet<string | undefined>, warn: (sentence: string) => void): Item {
  const { file, line, role, title, priority, keys } = todo;
  const status = keys.status?.toLowerCase() || BOXES[todo.box] || todo.box;
  const isCancelled = /^(cancell?ed|superseded)$/.test(status) || (role === "archive" && status !== "done");
  if (isCancelled && role === "archive") warn("It is archived and not done, so it is cancelled.");
  else if (!isCancelled && !STATUSES.includes(status)) warn(`The status ${quoted(status)} is unknown, so it is open.`);
  const awaited = /^todo_done:(.+)/.exec(keys.resume_when ?? "")?.[1];
  const isWaiting = keys.resume_when ? !(awaited && ids.has(awaited)) : status === "deferred" && !dueAt(keys);
  const why = keys.reason ?? (keys.resume_when && `resume when ${keys.resume_when}`);
  const scopes = listOf(keys.required_write_scopes);
  for (const scope of scopes.filter(globFault)) warn(`The path ${quoted(scope)} ${globFault(scope)}, and is left out.`);
  const isOpen = status !== "done" && !isCancelled;
  if (isOpen && keys.task_class === "continuous_monitor")
    warn("A monitor has no command, so it becomes a todo that waits for its next due time, once.");
  return {
    key: keys.todo_id || undefined,
    file,
    line,
    title,
    priority,
    detail: detailOf("", keys, USED),
    status: isOpen ? "open" : isCancelled ? "cancelled" : "done",
    parked: status === "blocked" || isWaiting ? `Its status in LoopX is ${status}${why ? `: ${why}` : "."}` : undefined,
    for: role === "user" || keys.task_class?.startsWith("user_") ? "owner" : "agent",
    paths: scopes.length > 0 ? scopes.filter((scope) => !globFault(scope)) : undefined,
    restUntil: dueAt(keys),
    closedAt: timeOf(keys.completed_at),
    after: awaited ? [awaited] : undefined,
  };
}

export function itemsOf(todos: readonly LoopxTodo[], warnings: string[]): Item[] {
  const ids = new Set(todos.map(({ keys }) => keys.todo_id));
  const needing = new Map<string, Item[]>();
  const gates = new Map<Item, LoopxTodo>();
  const items = todos.map((todo) => {
    const warn = (sentence: string): void => void warnings.push(placed(todo, sentence));
    const item = itemOf(todo, ids, warn);
    const { required_decision_scopes, claimed_by, task_class } = todo.keys;
    if (isGate(todo)) {
      gates.set(item, todo);
      if (!task_class && item.status === "open") warn("It has no task_class, and is taken to be a gate.");
      return item;
    }
    for (const scope of listOf(required_decision_scopes)) append(needing, `scope ${scope}`, item);
    if (claimed_by) append(needing, `agent ${claimed_by}`, item);
    return item;
  });
  for (const [item, todo] of gates) item.gate = gateOf(todo, needing);
  // The owner's action may be what another todo waits for, as a gate is.
  const byKey = new Map(items.map((item) => [item.key, item]));
  for (const [index, { keys }] of todos.entries()) {
    const [item, held] = [items[index], keys.unblocks_todo_id ? byKey.get(keys.unblocks_todo_id) : undefined];
    if (item && held && !item.gate) held.inferred = [...(held.inferred ?? []), item];
  }
  return items;
}
