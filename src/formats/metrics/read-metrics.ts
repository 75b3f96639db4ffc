import { badInput, type PawlError } from "../../kernel/errors.ts";
import { quoted, some } from "../../kernel/text.ts";
import { jsonSeries } from "./json.ts";
import { type Decimal, type MetricOptions, MOST, type Series, tooLarge, UNNAMED } from "./series.ts";
import { tableSeries } from "./table.ts";

/** Such a column of whole numbers tells samples apart, and is read only when it is asked for. */
const COUNTER =
  /(?:^|\.)(?:#|i|no\.?|id|idx|index|run|iter(?:ation)?|trial|sample|rep(?:etition)?|round|step|epoch|seed|timestamp|序号|编号|轮次)$/i;

const STARTS_JSON = /^\s*(?:\{|\[\s*(?:[-\d"[\]{]|null|NaN|Infinity|true|false))/;

/** Blanks what is around the data: a Markdown fence, comments above it, and a spreadsheet's `sep=`. Lines keep their numbers. */
function withoutWrapping(saved: string): string {
  const text = saved.replace(/^\ufeff+/, "").replace(/\r(?![\r\n])/g, "\n");
  const [lead = ""] = /^(?:(?:```\w*|sep=.|\/\/.*|# [^,;\t\r\n]*)?\r?\n){1,100}/.exec(text) ?? [];
  const rest = lead.includes("```") ? text.trimEnd().replace(/```$/, "") : text;
  return lead.trim() === "" ? text : lead.replace(/[^\n]/g, "") + rest.slice(lead.length);
}

/** With a metric named, only those of that name. */
function seriesOf(saved: string, options: MetricOptions): Series[] {
  if (saved.length > MOST.bytes) throw tooLarge();
  if (saved.includes("\0"))
    throw badInput(
      "bad_metric",
      "It is not text, or is UTF-16 with no byte order mark.",
      "Save it as UTF-8 text, such as CSV.",
    );
  const text = withoutWrapping(saved);
  const choose = (all: Series[]): Series[] => (options.metric === undefined ? all : called(all, options.metric));
  return STARTS_JSON.test(text) ? choose(jsonSeries(text, options.decimal)) : tableSeries(text, options, choose);
}

function listed(series: Series[]): string {
  return some(
    series.map(({ name }) => quoted(name)),
    12,
  );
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
  const others = all.filter((series) => !(COUNTER.test(series.name) && series.isWhole));
  if (others.length === 0 && all.length > 0)
    throw badInput(
      "ambiguous_metric",
      `It has only ${listed(all)}, which may count the samples.`,
      "Name one with --metric.",
    );
  const found = others.filter(({ isMeasured }) => isMeasured);
  // With no number anywhere, the last column's own fault says the most.
  return found.length > 0 ? found : others.slice(-1);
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
  const found = ways.map((way) => all.filter(way)).find((each) => each.length > 0);
  if (found !== undefined || all.length === 0) return found ?? [];
  throw badInput("bad_metric", `It has no metric ${quoted(metric)}. It has ${listed(all)}.`, "Name one with --metric.");
}

export interface Metric extends Pick<Series, "name" | "isCommand"> {
  values: number[];
}

function metricOf(series: Series | undefined): Metric {
  const values = series?.numbers() ?? [];
  if (!series || values.length === 0) throw noSamples();
  // A name that is a slice of the text would keep all of that in memory.
  return { name: structuredClone(series.name), isCommand: series.isCommand, values };
}

function several(found: Series[]): PawlError {
  return badInput(
    "ambiguous_metric",
    `It is ambiguous which metric is meant. It has several: ${listed(found)}.`,
    "Name one with --metric, or give its place, as in --metric 2.",
  );
}

export function readMetric(text: string, options: MetricOptions): Metric {
  const all = seriesOf(text, options);
  const found = options.metric === undefined ? measured(all) : all;
  if (found.length > 1) throw several(found);
  return metricOf(found[0]);
}

/** The two sides of a text that holds both. Nothing if it holds one, or with `onlyCommands` if it is not hyperfine's. */
export function readPair(
  text: string,
  decimal: Decimal | undefined,
  onlyCommands: boolean,
): [Metric, Metric] | undefined {
  const found = measured(seriesOf(text, { decimal }));
  if (found.length > 2) throw several(found);
  const [first, second] = found;
  return second && (second.isCommand || !onlyCommands) ? [metricOf(first), metricOf(second)] : undefined;
}

/** The samples of one metric. None is ever left out or made up: what cannot be read is an error that names its line. */
export function readMetrics(text: string, options: MetricOptions = {}): number[] {
  return readMetric(text, options).values;
}

/** Every column or key that has a number. One series with no name is under "value". */
export function readAllMetrics(text: string, decimal?: Decimal): Record<string, number[]> {
  const all = seriesOf(text, { decimal });
  const numeric = all.filter(({ hasNumbers }) => hasNumbers);
  const kept = numeric.length > 0 ? numeric : [measured(all)[0]];
  const metrics = new Map<string, number[]>();
  for (const [i, series] of kept.entries()) {
    const { name, values } = metricOf(series);
    metrics.set(metrics.has(name) ? `${name}.${i + 1}` : name, values);
  }
  return Object.fromEntries(metrics);
}
