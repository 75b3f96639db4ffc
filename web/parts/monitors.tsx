import type { VNode } from "preact";
import type { MonitorJson } from "../../src/views/monitor-json.ts";
import { duration } from "../lib/format.ts";
import { t } from "../lib/language.ts";
import { Badge, Facts, Output, Time } from "./basics.tsx";
import { OpeningRow } from "./opening-row.tsx";
import type { Worded } from "./words.ts";

function statusWords({ status, errors }: MonitorJson): Worded {
  const words: Record<MonitorJson["status"], Worded> = {
    watching: errors > 0 ? [t`Failing`, "bad"] : [t`Watching`, "accent"],
    asking: [t`At a gate`, "warn"],
    fired: [t`Fired`, "plain"],
    removed: [t`Removed`, "plain"],
  };
  return words[status];
}

function Monitor({ monitor }: { monitor: MonitorJson }): VNode {
  const { title, command, until, every_ms, polls, blocks, last, next_at, expires_at } = monitor;
  const [words, tone] = statusWords(monitor);
  const waits = { success: t`until it succeeds`, change: t`until its output changes`, never: t`as the goal's probe` };
  const head = (
    <>
      <span class="grow">
        <span class="strong">{title}</span>
        <span class="note">
          {t`Every ${duration(every_ms)}, ${waits[until]}`} <code class="aside">{command}</code>
        </span>
      </span>
      <Badge tone={tone}>{words}</Badge>
    </>
  );
  return (
    <OpeningRow head={head} open={next_at !== null}>
      <Facts
        rows={[
          [t`Polls`, polls],
          [t`Holds`, blocks.length > 0 && t.count(blocks.length, "todo")],
          [t`Last poll`, last && <Time at={last.at} />],
          [t`Next poll`, next_at && <Time at={next_at} />],
          [t`Expires`, next_at && expires_at && <Time at={expires_at} />],
        ]}
      />
      {last && <Output text={last.output} label={t`The last poll's output`} />}
    </OpeningRow>
  );
}

export function Monitors({ monitors }: { monitors: MonitorJson[] }): VNode {
  return (
    <div class="panel rows">
      {monitors.map((monitor) => (
        <Monitor key={monitor.id} monitor={monitor} />
      ))}
    </div>
  );
}
