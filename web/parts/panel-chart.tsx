import { scaleLinear } from "d3-scale";
import { line } from "d3-shape";
import type { VNode } from "preact";
import type { Series } from "../../src/kernel/capability/panel.ts";
import { cellText } from "../../src/views/panels-text.ts";
import { number } from "../lib/format.ts";
import { t } from "../lib/language.ts";
import { Curve, Frame, type Tick } from "./chart-frame.tsx";
import { type Of, Table } from "./panel-table.tsx";

type Point = Series["points"][number];

const COLOURS = 6;

/** A line with more points than this is drawn without them. */
const MOST_DOTS = 60;

/** The distance between any two values is then a number too. */
const FARTHEST = 1e300;

/** The shortest way to write them that tells them apart. */
function tickTexts(ticks: readonly number[]): string[] {
  const largest = Math.max(...ticks.map(Math.abs));
  const isExtreme = largest >= 1e15 || (largest > 0 && largest < 1e-4);
  const notation = isExtreme ? "scientific" : largest >= 1e5 ? "compact" : "standard";
  return ticks.map((tick) => (tick === 0 ? "0" : number(tick, { notation, maximumSignificantDigits: 15 })));
}

/** Equal values lie in the middle, at the one tick that is theirs. */
function axisOf(
  all: readonly number[],
  range: [number, number],
  isRounded: boolean,
): [(value: number) => number, Tick[]] {
  const near = (value: number): number => Math.max(-FARTHEST, Math.min(FARTHEST, value));
  const [low, high] = [near(Math.min(...all)), near(Math.max(...all))];
  const scale = scaleLinear([low, high], range);
  if (isRounded) scale.nice(4);
  const isWhole = all.every(Number.isInteger);
  const ticksAt = (count: number): number[] => scale.ticks(count).filter((tick) => !isWhole || Number.isInteger(tick));
  // Long numbers side by side would run into each other on a phone.
  const isCrowded = !isRounded && tickTexts(ticksAt(5)).join("  ").length > 32;
  const ticks = ticksAt(isRounded ? 4 : isCrowded ? 2 : 5);
  const texts = low === high ? [cellText(low)] : tickTexts(ticks);
  return [(value): number => scale(near(value)), ticks.map((tick, i) => [scale(tick), texts[i] ?? ""])];
}

export function Legend({ series }: Of<"chart">): VNode {
  return (
    <ul class="legend keys">
      {series.map(({ name, isLine }, i) => (
        <li class={`cut series-${i % COLOURS}`}>
          <i class={isLine ? "stroke" : "dot"} /> {name}
        </li>
      ))}
    </ul>
  );
}

export function PanelChart({ title, series, x: xName, y: yName }: Of<"chart">): VNode {
  const all = series.flatMap(({ name, points }) => points.map((point) => ({ ...point, name })));
  const along = (key: "x" | "y"): number[] => all.map((point) => point[key]);
  const [[x, across], [y, down]] = [axisOf(along("x"), [2, 98], false), axisOf(along("y"), [100, 0], true)];
  const path = line<Point>(
    (point) => x(point.x),
    (point) => y(point.y),
  );
  const tip = (name: string, point: Point): string =>
    [point.label, name, `${xName} ${cellText(point.x)}`, `${yName} ${cellText(point.y)}`].filter(Boolean).join(" · ");
  const width = all.some(({ label }) => label) ? 4 : 3;
  // Lines come first, so that none hides a point.
  const layers = [...series.entries()].sort(([, a], [, b]) => Number(b.isLine) - Number(a.isLine));
  return (
    <>
      <Frame label={title} height={200} across={across} down={down} names={{ x: xName, y: yName }}>
        {layers.map(([i, { name, isLine, points }]) => (
          <g class={`series series-${i % COLOURS}`}>
            {isLine && <Curve path={path(points)} />}
            {(!isLine || points.length <= MOST_DOTS) &&
              points.map((point) => (
                <circle
                  cx={`${x(point.x).toFixed(2)}%`}
                  cy={`${y(point.y).toFixed(2)}%`}
                  r={points.length > MOST_DOTS || (isLine && points.length > 1) ? 3 : 4.5}
                >
                  <title>{tip(name, point)}</title>
                </circle>
              ))}
          </g>
        ))}
      </Frame>
      <details class="more">
        <summary>{t`The same as a table`}</summary>
        <Table
          title={title}
          columns={[t`Series`, xName, yName, t`Label`].slice(0, width)}
          rows={all.map((point) => [point.name, point.x, point.y, point.label ?? null].slice(0, width))}
        />
      </details>
    </>
  );
}
