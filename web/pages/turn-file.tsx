import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { TurnRow } from "../../src/operations/pages/rows.ts";
import type { FilePage } from "../../src/operations/pages/turns.ts";
import { at } from "../lib/api.ts";
import { number } from "../lib/format.ts";
import { t } from "../lib/language.ts";
import { useQuery } from "../lib/query.ts";
import { Empty, Output, Section } from "../parts/basics.tsx";
import { Waiting } from "./loading.tsx";

/** Within this of the end, the reader is taken to be following it. */
const NEAR_END_PX = 24;

function absenceOf({ host, ended_at }: TurnRow): string {
  if (host === null) return t`This turn was driven by hand, so Pawl has no such file.`;
  return ended_at === null ? t`Nothing yet.` : t`It is not on this machine, or pawl gc has removed it.`;
}

function kilobytes(bytes: number): string {
  return number(Math.ceil(bytes / 1_024));
}

/** A window on a brief, from its start, or on a host's log, whose end it follows. */
export function TurnFile({ turn, file }: { turn: TurnRow; file: "brief" | "output" }): VNode {
  const isLog = file === "output";
  const [place, setPlace] = useState(isLog ? "" : "from=0");
  const [isRaw, setRaw] = useState(false);
  const loaded = useQuery<FilePage>(`${at`turns/${turn.id}/files/${file}`}?${place}`, "output");
  const { window, activities } = loaded.data ?? {};
  const text = activities && !isRaw ? activities.join("\n") : window?.text;

  const frame = useRef<HTMLDivElement>(null);
  const scroller = (): Element | null | undefined => frame.current?.querySelector(".output");
  const before = scroller();
  const wasAtEnd = !before || before.scrollHeight - before.scrollTop - before.clientHeight < NEAR_END_PX;
  useLayoutEffect(() => {
    if (isLog && place === "" && wasAtEnd) scroller()?.scrollTo(0, scroller()?.scrollHeight ?? 0);
  }, [text]);

  const title = isLog ? t`The host's output` : t`The brief`;
  const go = (label: string, to: string, isThere: boolean): VNode => (
    <button type="button" class="button small" aria-disabled={isThere} onClick={(): unknown => isThere || setPlace(to)}>
      {label}
    </button>
  );
  const aside = (
    <span class="buttons">
      {isLog && turn.ended_at === null && turn.host !== null && (
        <span class="running">
          <i class="pulse" /> {t`Live`}
        </span>
      )}
      {activities && (
        <button type="button" class="button small" aria-pressed={isRaw} onClick={(): void => setRaw(!isRaw)}>
          {t`Raw events`}
        </button>
      )}
    </span>
  );
  return (
    <Section title={title} aside={aside}>
      <div ref={frame}>
        {!loaded.data ? (
          <Waiting on={loaded} />
        ) : text === undefined ? (
          <Empty>{absenceOf(turn)}</Empty>
        ) : (
          <Output text={text} label={title} />
        )}
      </div>
      {window && window.end - window.start < window.size && (
        <div class="pager">
          <span>{t`${kilobytes(window.start)}–${kilobytes(window.end)} of ${kilobytes(window.size)}`} KB</span>
          {go(t`Start`, "from=0", window.start === 0)}
          {go(t`Earlier`, `to=${window.start}`, window.start === 0)}
          {go(t`Later`, `from=${window.end}`, window.end === window.size)}
          {go(t`End`, "", place === "")}
        </div>
      )}
    </Section>
  );
}
