import { scaleBand, scaleLinear } from "d3-scale";
import { line, stack } from "d3-shape";
import type { VNode } from "preact";
import { DAY, MINUTE } from "../../src/kernel/duration.ts";
import type { CostPage } from "../../src/operations/pages/cost.ts";
import { date, dollars, duration, number, percent } from "../lib/format.ts";
import { t } from "../lib/language.ts";
import { Empty, Section } from "./basics.tsx";
import { Curve, Frame, type Tick } from "./chart-frame.tsx";
import { CostStats, CostTable, costWords } from "./cost.tsx";

type Step = CostPage["steps"][number];

function labelOf({ from }: Step, stepMs: number): string {
  const day = stepMs >= MINUTE && ({ month: "numeric", day: "numeric" } as const);
  const time = stepMs < DAY && ({ hour: "2-digit", minute: "2-digit", second: day ? undefined : "2-digit" } as const);
  return date(`${from}Z`, { timeZone: "UTC", ...day, ...time, ...(stepMs > 7 * DAY && { year: "2-digit" }) });
}

/** In dollars where a host reported any, and otherwise in slots. */
function Charts({ steps, step_ms, totals }: CostPage): VNode {
  const isPriced = totals.cost_usd !== null;
  const whole = (step: Step): number => (isPriced ? (step.cost_usd ?? 0) : step.slots);
  const wasted = (step: Step): number => (isPriced ? (step.wasted_cost_usd ?? 0) : step.wasted_slots);
  const layers = stack<Step>()
    .keys(["useful", "wasted"])
    .value((step, key) => (key === "wasted" ? wasted(step) : whole(step) - wasted(step)))(steps);
  const x = scaleBand<Step>(steps, [0, 100]).padding(0.3);
  const middle = (step: Step): number => (x(step) ?? 0) + x.bandwidth() / 2;
  const y = scaleLinear([0, Math.max(...steps.map(whole)) || 1], [100, 0]).nice(4);
  const share = scaleLinear([0, 1], [100, 0]);
  const every = Math.ceil(steps.length / 3);
  const across = steps.flatMap((step, i): Tick[] =>
    i % every === every >> 1 ? [[middle(step), labelOf(step, step_ms)]] : [],
  );
  const ticks = y.ticks(4).filter((tick) => isPriced || Number.isInteger(tick));
  const busy = steps.filter(({ turns }) => turns > 0);
  const tip = (step: Step): VNode => (
    <title>{`${labelOf(step, step_ms)} · ${costWords(step)} · ${t.count(step.turns, "turn")} · ${t`${percent(step.wasted_share)} wasted`}`}</title>
  );
  const legend = (
    <span class="legend">
      <i class="useful" /> {t`Useful`} <i class="wasted" /> {t`Wasted`}
    </span>
  );
  const title = isPriced ? t`Cost for each ${duration(step_ms)}` : t`Slots for each ${duration(step_ms)}`;
  return (
    <>
      <Section title={title} aside={legend}>
        <Frame
          label={title}
          height={170}
          across={across}
          down={ticks.map((tick) => [y(tick), (isPriced ? dollars : number)(tick)])}
        >
          {layers.flatMap((layer) =>
            layer.map(({ 0: from, 1: to, data }) => (
              <rect
                class={layer.key}
                x={`${x(data)}%`}
                width={`${x.bandwidth()}%`}
                y={`${y(to)}%`}
                height={`${Math.max(0, y(from) - y(to))}%`}
              >
                {tip(data)}
              </rect>
            )),
          )}
        </Frame>
      </Section>
      <Section title={t`Wasted share of the slots`}>
        <Frame
          label={t`Wasted share of the slots`}
          height={80}
          across={across}
          down={share.ticks(2).map((tick) => [share(tick), percent(tick)])}
        >
          <Curve path={line<Step>(middle, (step) => share(step.wasted_share))(busy)} />
          {busy.map((step) => (
            <circle class="wasted" cx={`${middle(step)}%`} cy={`${share(step.wasted_share)}%`} r={3}>
              {tip(step)}
            </circle>
          ))}
        </Frame>
        <details class="more">
          <summary>{t`The same as a table`}</summary>
          <CostTable name={t`From`} rows={busy.map((step) => [labelOf(step, step_ms), step])} />
        </details>
      </Section>
    </>
  );
}

export function CostView({ cost }: { cost: CostPage }): VNode {
  if (cost.totals.turns === 0) return <Empty>{t`No turn has been charged yet.`}</Empty>;
  return (
    <>
      <CostStats cost={cost.totals} />
      <Charts {...cost} />
      <Section title={t`By host`}>
        <CostTable name={t`Host`} rows={cost.hosts.map((each) => [each.host ?? t`by hand`, each])} />
      </Section>
    </>
  );
}
