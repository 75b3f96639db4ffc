import { some } from "../kernel/text.ts";
import { columns, facts, lines, quotation } from "./layout.ts";
import { line } from "./plain.ts";
import type { TodoJson } from "./todo-json.ts";

/** Its status, and what a reader would otherwise get wrong about it. */
export function statusInWords(todo: TodoJson): string {
  if (todo.status === "done" && todo.errand) return todo.errand === "work" ? "tried" : "answered";
  if (todo.status === "done") return todo.verified ? "done, verified" : "done, not verified";
  if (todo.status !== "open") return todo.status;
  if (todo.gates.length > 0) return "open, at a gate";
  if (todo.waits_on.length > 0) return "open, after others";
  if (todo.monitors.length > 0) return "open, at a monitor";
  if (todo.for === "owner") return "open, for the owner";
  if (todo.recurs && todo.retry_at) return `open, recurs at ${todo.retry_at}`;
  return todo.retry_at ? "open, resting" : "open";
}

export function todoRows(todos: readonly TodoJson[], indent = ""): string[] {
  return columns(
    todos.map((todo) => [todo.id, `P${todo.priority}`, statusInWords(todo), line(todo.title, 100)]),
    indent,
  );
}

/** What is expected of it: as a labelled value where that loses nothing, or else as a passage of its own. */
export function expectedOf({ expected_output }: TodoJson): { value: string | false; passage: string[] } {
  const text = expected_output ?? "";
  const fits = text.length <= 1_000 && !text.includes("\n");
  return { value: fits && line(text, 1_000), passage: fits ? [] : ["", "Details", ...quotation(text)] };
}

export function todoText(todo: TodoJson): string {
  const expected = expectedOf(todo);
  const about = facts({
    Status: statusInWords(todo),
    Goal: todo.goal,
    Priority: String(todo.priority),
    Check: todo.check && line(todo.check, 400),
    Paths: line(todo.paths.join(", "), 400),
    After: some(todo.after, 20),
    Gates: some(todo.gates, 20),
    Monitors: some(todo.monitors, 20),
    Recurs: todo.recurs && line(`${todo.recurs.cron} (${todo.recurs.time_zone})`),
    Covers: todo.covers.join(", "),
    Expected: expected.value,
    "Rests until": todo.retry_at,
    "Agent says": todo.summary && line(todo.summary, 400),
    "Last failure": todo.last_failure && line(todo.last_failure, 400),
  });
  return lines(`${todo.id}: ${line(todo.title, 500)}`, "", about, expected.passage);
}

export function todoChanged(verb: string, todo: TodoJson): string {
  return lines(
    `${verb} ${todo.id}: ${line(todo.title)}`,
    todo.recurs && todo.retry_at && `It is next due at ${todo.retry_at}, for a runner such as: pawl run --watch`,
    todo.gates.length > 0 && "A gate holds it until the owner answers: pawl inbox",
  );
}
