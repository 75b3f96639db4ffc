import { readMetrics } from "../../formats/metrics/read-metrics.ts";
import { PawlError } from "../../kernel/errors.ts";
import { SIZE } from "../../kernel/limits.ts";
import { byteLength } from "../../kernel/text.ts";
import { type Money, moneyOf } from "./money.ts";
import type { Terms } from "./trial.ts";

type Found<Value> = Value | { fault: string };

/** A sum of decimals, without the dust that doubles leave in it. */
export function tidy(sum: number): number {
  return Number.isInteger(sum) ? sum : Number(sum.toPrecision(15));
}

function sumOf(values: readonly number[]): number {
  return values.reduce((sum, value) => tidy(sum + value));
}

/** The start of a table would read as a whole one, with another last row and another sum. */
export function cutShort(output: string): { fault: string } | undefined {
  const isCut = output.endsWith("…") && byteLength(output) > SIZE.replyBytes / 2;
  return isCut ? { fault: "The reply is longer than the 256 KB that Pawl keeps. Ask for less." } : undefined;
}

function numbersIn(output: string, metric: string, { decimal }: Terms): Found<number[]> {
  try {
    return cutShort(output) ?? readMetrics(output, { metric, decimal: decimal ?? undefined });
  } catch (error) {
    if (!(error instanceof PawlError)) throw error;
    return { fault: error.code === "ambiguous_metric" ? `${error.message} ${error.hint}` : error.message };
  }
}

export function valueIn(output: string, terms: Terms): Found<number> {
  const values = numbersIn(output, terms.metric, terms);
  if ("fault" in values) return values;
  const { combine } = terms;
  if (combine === null && values.length > 1)
    return { fault: `The reply has ${values.length} values. Say with --combine which one counts.` };
  if (combine === "mean") return tidy(sumOf(values) / values.length);
  return sumOf(combine === "sum" ? values : values.slice(-1));
}

/** Undefined unless the reply names its cost: a number that stands alone is the value. */
export function reportedCost(output: string, terms: Terms): Money | undefined {
  const { costMetric } = terms;
  if (costMetric === null || !output.toLowerCase().includes(costMetric.toLowerCase().replace(/.*\./, "")))
    return undefined;
  const costs = numbersIn(output, costMetric, terms);
  return "fault" in costs || costs.some((cost) => cost < 0) ? undefined : moneyOf(sumOf(costs));
}
