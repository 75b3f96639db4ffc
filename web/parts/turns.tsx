import type { VNode } from "preact";
import { SECOND } from "../../src/kernel/duration.ts";
import type { TurnRow } from "../../src/operations/pages/rows.ts";
import { dollars, duration, withLocalTimes } from "../lib/format.ts";
import { useNow } from "../lib/hooks.ts";
import { t } from "../lib/language.ts";
import { Claim, hrefOf, Link, Meta, StateBadge, Time } from "./basics.tsx";
import { roleWords, turnWords } from "./words.ts";

type Timed = Pick<TurnRow, "started_at" | "ended_at">;

function Elapsed({ since }: { since: string }): VNode {
  const ms = useNow(SECOND) - Date.parse(since);
  return <>{duration(ms - (ms % SECOND))}</>;
}

export function Took({ turn: { started_at, ended_at } }: { turn: Timed }): VNode {
  if (ended_at === null) return <Elapsed since={started_at} />;
  return <span>{duration(Date.parse(ended_at) - Date.parse(started_at))}</span>;
}

export function RunningTurn({ turn }: { turn: TurnRow }): VNode {
  return (
    <Link href={hrefOf("turn", turn.id)} class="running">
      <i class="pulse" />
      <span class="cut">
        {turn.agent}: {turn.title}
      </span>
      <span class="muted">
        <Took turn={turn} />
      </span>
    </Link>
  );
}

export function TurnSummary({ turn }: { turn: TurnRow }): VNode {
  return (
    <>
      <span class="id number">{turn.number}</span>
      <span class="grow">
        <Link href={hrefOf("turn", turn.id)} class="strong cut cover">
          {turn.title}
        </Link>
        {turn.reason && <span class="note cut">{withLocalTimes(turn.reason)}</span>}
      </span>
      <Meta>
        {turn.agent}
        {turn.role !== "work" && roleWords(turn.role)}
        <Took turn={turn} />
        {turn.usage.cost_usd !== null && dollars(turn.usage.cost_usd)}
        <Time at={turn.started_at} />
      </Meta>
      <span class="verdict-cell">
        <StateBadge of={turnWords(turn)} />
      </span>
    </>
  );
}

export function TurnList({ turns }: { turns: TurnRow[] }): VNode {
  return (
    <ol class="panel rows">
      {turns.map((turn) => (
        <li key={turn.id} class="row linked" data-row>
          <TurnSummary turn={turn} />
        </li>
      ))}
    </ol>
  );
}

/** Why Pawl accepted or refused a turn, and apart from that, what its agent said. */
export function Verdict({ turn }: { turn: TurnRow }): VNode {
  const [words, tone] = turnWords(turn);
  return (
    <>
      <div class={`notice ${tone}`}>
        <strong>{turn.ended_at === null || turn.result_kind === "wait" ? words : t`Pawl's verdict: ${words}`}</strong>
        <p class="prose">{turn.reason ? withLocalTimes(turn.reason) : t`Nothing counts until Pawl has verified it.`}</p>
      </div>
      {turn.summary && <Claim>{turn.summary}</Claim>}
    </>
  );
}
