import { scaleLinear } from "d3-scale";
import type { VNode } from "preact";
import { HOUR, iso, SECOND } from "../../src/kernel/duration.ts";
import type { TurnRow } from "../../src/operations/pages/rows.ts";
import { date, duration } from "../lib/format.ts";
import { useNow } from "../lib/hooks.ts";
import { t } from "../lib/language.ts";
import { hrefOf, Link } from "./basics.tsx";
import { turnWords } from "./words.ts";

interface Span {
  turn: TurnRow;
  start: number;
  end: number;
}

/** Time runs evenly while any turn does, and a longer pause shrinks to the length of a usual turn. */
function axisOf(spans: readonly Span[]): { place: (at: number) => number; pauses: [at: number, ms: number][] } {
  const lengths = spans.map(({ start, end }) => end - start).sort((a, b) => a - b);
  const usual = Math.max(SECOND, lengths[lengths.length >> 1] ?? 0);
  const [times, places, pauses]: [number[], number[], [number, number][]] = [[spans[0]?.start ?? 0], [0], []];
  for (const { start, end } of spans) {
    const [reached = 0, place = 0] = [times.at(-1), places.at(-1)];
    const pause = start - reached;
    if (pause > 3 * usual) {
      pauses.push([reached + pause / 2, pause]);
      times.push(start, end);
      places.push(place + usual, place + usual + end - start);
    } else if (end > reached) {
      times.push(end);
      places.push(place + end - reached);
    }
  }
  const whole = places.at(-1) || 1;
  return {
    pauses,
    place: scaleLinear(
      times,
      places.map((place) => (100 * place) / whole),
    ),
  };
}

/** A lane for each agent, and another for turns that it took side by side. */
function lanesOf(spans: readonly Span[]): Span[][] {
  const lanes: Span[][] = [];
  for (const span of spans) {
    const free = lanes.find(
      (lane) => lane[0]?.turn.agent === span.turn.agent && (lane.at(-1)?.end ?? 0) <= span.start + 1,
    );
    if (free) free.push(span);
    else lanes.push([span]);
  }
  return lanes.sort(([a], [b]) => (a?.turn.agent ?? "").localeCompare(b?.turn.agent ?? ""));
}

/** The list of turns beside it says the same in words, and is the keyboard's way. */
export function Timeline({ turns }: { turns: TurnRow[] }): VNode {
  const now = useNow(SECOND);
  const spans = turns
    .map((turn): Span => {
      const start = Date.parse(turn.started_at);
      return { turn, start, end: Math.max(start + 1, turn.ended_at === null ? now : Date.parse(turn.ended_at)) };
    })
    .sort((a, b) => a.start - b.start);
  const { place, pauses } = axisOf(spans);
  const ends = [spans[0]?.start ?? now, Math.max(...spans.map(({ end }) => end))];
  const isShort = (ends[1] ?? 0) - (ends[0] ?? 0) < HOUR;
  const clock = isShort
    ? ({ timeStyle: "medium" } as const)
    : ({ month: "numeric", day: "numeric", hour: "2-digit", minute: "2-digit" } as const);
  return (
    <figure class="panel timeline" aria-label={t`Turns by agent, over time`}>
      {lanesOf(spans).map((lane) => (
        <div class="lane">
          <span class="cut">{lane[0]?.turn.agent}</span>
          <div class="track">
            {pauses.map(([at, ms]) => (
              <i class="pause" style={{ left: `${place(at)}%` }} title={t`A pause of ${duration(ms)}`} />
            ))}
            {lane.map(({ turn, start, end }) => (
              <Link
                key={turn.id}
                href={hrefOf("turn", turn.id)}
                class={`span ${turnWords(turn)[1]}`}
                style={{ left: `${place(start)}%`, width: `${place(end) - place(start)}%` }}
                title={`${turn.number}. ${turn.title} · ${turnWords(turn)[0]} · ${duration(end - start)}`}
                aria-hidden="true"
                tabIndex={-1}
              />
            ))}
          </div>
        </div>
      ))}
      <div class="lane axis">
        <span />
        <div>
          {ends.map((at) => (
            <span>{date(iso(at), clock)}</span>
          ))}
        </div>
      </div>
      <figcaption class="legend">
        {[...new Map(turns.map(turnWords))].map(([words, tone]) => (
          <span>
            <i class={`swatch ${tone}`} /> {words}
          </span>
        ))}
        {pauses.length > 0 && <span>{t`A dotted line is a pause, drawn short.`}</span>}
      </figcaption>
    </figure>
  );
}
