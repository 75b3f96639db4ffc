import { badInput, type PawlError } from "../../kernel/errors.ts";
import { jsonSeries } from "./json.ts";
import { type MetricOptions, MOST, quoted, type Series, tooLarge, UNNAMED } from "./series.ts";
import { tableSeries } from "./table.ts";

/** Such a column tells samples apart, and is read only when it is asked for. */
const COUNTER =
  /^(?:#|i|no\.?|id|idx|index|run|iter(?:ation)?|trial|sample|rep(?:etition)?|round|step|epoch|seed|timestamp)$/i;

function seriesOf(saved: string, options: MetricOptions): Series[] {
  if (saved.length > MOST.bytes) throw tooLarge();
  const text = saved
    .replace(/^\ufeff+/, "")
    .replace(/\r+\n?/g, (end) => (end.endsWith("\n") ? "\n" : "\n".repeat(end.length)));
  const isJson = /^\s*(?:\{|\[\s*(?:[-\d"[\]{]|null|NaN|Infinity|true|false))/.test(text);
  return isJson ? jsonSeries(text, options.decimal) : tableSeries(text, options);
}

function listed(series: Series[]): string {
  return [...series.slice(0, 12).map(({ name }) => quoted(name)), ...(series.length > 12 ? ["…"] : [])].join(", ");
}

function noSamples(): PawlError {
  return badInput(
    "bad_metric",
    "There are no samples in it.",
    "Give one number a line, CSV, TSV, JSON, JSON Lines or hyperfine's JSON.",
  );
}

/** Those that might be the metric. */
function measured(all: Series[]): Series[] {
  const others = all.filter(({ name }) => !COUNTER.test(name));
  const pool = others.length > 0 ? others : all;
  const found = pool.filter(({ isMeasured }) => isMeasured);
  // With no number anywhere, the last column's own fault says the most.
  return found.length > 0 ? found : pool.slice(-1);
}

function called(all: Series[], metric: string): Series[] {
  const wanted = metric.trim().toLowerCase();
  const ways: ((series: Series, i: number) => boolean)[] = [
    ({ name }): boolean => name === metric,
    ({ name }): boolean => name.toLowerCase() === wanted,
    ({ name }): boolean => name.toLowerCase().endsWith(`.${wanted}`),
    (_, i): boolean => String(i + 1) === wanted,
    ({ name }): boolean => all.length === 1 && name === UNNAMED,
  ];
  const found = ways.map((way) => all.filter(way)).find((some) => some.length > 0);
  if (found !== undefined || all.length === 0) return found ?? [];
  throw badInput("bad_metric", `It has no metric ${quoted(metric)}. It has ${listed(all)}.`, "Name one with --metric.");
}

function samplesOf(series: Series | undefined): number[] {
  const values = series?.numbers() ?? [];
  if (values.length === 0) throw noSamples();
  return values;
}

export interface Metric {
  name: string;
  values: number[];
}

/** Exactly `amount` metrics, in the order of the text. */
export function readSome(text: string, amount: 1 | 2, options: MetricOptions = {}): Metric[] {
  const all = seriesOf(text, options);
  const found = options.metric === undefined ? measured(all) : called(all, options.metric);
  if (found.length > amount)
    throw badInput(
      "ambiguous_metric",
      `It is ambiguous which metric is meant: there are several numeric columns or keys, ${listed(found)}.`,
      "Name one with --metric, or give its place, as in --metric 2.",
    );
  if (found.length === 0) throw noSamples();
  return found.map((series) => ({ name: series.name, values: samplesOf(series) }));
}

/** The samples of one metric. None is ever left out or made up: what cannot be read is an error that names its line. */
export function readMetrics(text: string, options: MetricOptions = {}): number[] {
  return readSome(text, 1, options).flatMap(({ values }) => values);
}

/** Every column or key that has a number. One series with no name is under "value". */
export function readAllMetrics(text: string): Record<string, number[]> {
  const all = seriesOf(text, {});
  const numeric = all.filter(({ hasNumbers }) => hasNumbers);
  const kept = numeric.length > 0 ? numeric : [measured(all)[0]];
  const metrics = new Map<string, number[]>();
  for (const [i, series] of kept.entries()) {
    const name = series?.name ?? UNNAMED;
    metrics.set(metrics.has(name) ? `${name}.${i + 1}` : name, samplesOf(series));
  }
  return Object.fromEntries(metrics);
}
