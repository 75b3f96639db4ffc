import { formatDuration } from "../kernel/duration.ts";
import type { Monitor } from "../kernel/monitor.ts";
import { count, quoted } from "../kernel/text.ts";
import { columns } from "./layout.ts";
import type { MonitorJson } from "./monitor-json.ts";
import { line } from "./plain.ts";

function standing({ status, last, errors, next_at }: MonitorJson): string {
  if (status === "asking") return "see pawl inbox";
  const polled = last ? `last poll ${last.outcome}` : "not polled yet";
  return [polled, errors > 1 && `${count(errors, "error")} in a row`, next_at && `next ${next_at}`]
    .filter(Boolean)
    .join(", ");
}

export function monitorRows(monitors: readonly MonitorJson[]): string[] {
  const row = (monitor: MonitorJson): string[] => {
    const { id, status, title, until, every_ms } = monitor;
    const schedule = `every ${formatDuration(every_ms)}${until === "never" ? "" : ` until ${until}`}`;
    return [id, status, line(title, 40), schedule, standing(monitor)];
  };
  return columns(monitors.map(row));
}

/** What a runner says of a poll. An ordinary one is not worth a line. */
export function monitorNews(before: Monitor, { title, status, errors, last }: Monitor): string | undefined {
  if (before.watch && errors === 0) return undefined;
  if (status === "fired" && !before.watch) return `The monitor ${quoted(title)} fired.`;
  return errors > 0 && before.errors === 0 ? `The monitor ${quoted(title)} ${last?.outcome}.` : undefined;
}
