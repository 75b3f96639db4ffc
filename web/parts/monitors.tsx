import type { VNode } from "preact";
import type { MonitorRow } from "../../src/operations/pages/lists.ts";
import { duration } from "../lib/format.ts";
import { t } from "../lib/language.ts";
import type { Worded } from "./basics.tsx";
import { Facts, Output, StateBadge, Time } from "./basics.tsx";
import { OpeningRow } from "./opening-row.tsx";

function statusWords({ status, errors, via }: MonitorRow): Worded {
  const words: Record<MonitorRow["status"], Worded> = {
    watching: errors > 0 ? [t`Failing`, "bad"] : [via === "job" ? t`Running` : t`Watching`, "accent"],
    asking: [t`At a gate`, "warn"],
    fired: via === null ? [t`Fired`, "plain"] : errors > 0 ? [t`Failed`, "bad"] : [t`Ended`, "plain"],
    removed: [t`Removed`, "plain"],
  };
  return words[status];
}

function scheduleOf({ via, until, every_ms, status, last }: MonitorRow): VNode | string {
  // A capability makes a new one for each answer that it wants, and only the time tells the old ones apart.
  if (via !== null && last && (status === "fired" || status === "removed")) return <Time at={last.at} />;
  if (via === "job") return t`A job of the capability's`;
  const waits = { success: t`until it succeeds`, change: t`until its output changes`, never: t`as the goal's probe` };
  return t`Every ${duration(every_ms)}, ${via === null ? waits[until] : t`until it has news for the capability`}`;
}

function Monitor({ monitor }: { monitor: MonitorRow }): VNode {
  const { title, command, polls, blocks, last, next_at, expires_at } = monitor;
  const isOneLine = !command.includes("\n");
  const head = (
    <>
      <span class="grow">
        <span class="strong">{title}</span>
        <span class="note">
          {scheduleOf(monitor)} {isOneLine && <code class="aside">{command}</code>}
        </span>
      </span>
      <StateBadge of={statusWords(monitor)} />
    </>
  );
  return (
    <OpeningRow head={head} open={next_at !== null}>
      {!isOneLine && <pre class="command prose">{command}</pre>}
      <Facts
        rows={[
          [t`Polls`, polls],
          [t`Holds`, blocks.length > 0 && t.count(blocks.length, "todo")],
          [t`Last poll`, last && <Time at={last.at} />],
          [t`Next poll`, next_at && <Time at={next_at} />],
          [t`Expires`, next_at && expires_at && <Time at={expires_at} />],
        ]}
      />
      {last && (last.output || monitor.via === null) && <Output text={last.output} label={t`The last poll's output`} />}
    </OpeningRow>
  );
}

export function Monitors({ monitors }: { monitors: MonitorRow[] }): VNode {
  return (
    <div class="panel rows">
      {monitors.map((monitor) => (
        <Monitor key={monitor.id} monitor={monitor} />
      ))}
    </div>
  );
}
