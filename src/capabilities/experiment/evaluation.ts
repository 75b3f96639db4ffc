import { median } from "simple-statistics";
import { type Metric, readAllMetrics, readMetric } from "../../formats/metrics/read-metrics.ts";
import type { JobRun, RunResult } from "../../kernel/capability/job.ts";
import { PawlError } from "../../kernel/errors.ts";
import { howItEnded, passed } from "../../kernel/evidence.ts";
import { clip } from "../../kernel/text.ts";
import type { Run, Terms, Trial } from "./trial.ts";

const [MOST_METRICS, NAME_LENGTH] = [20, 60];

/** A parameter is an agent's word. It gets a variable only under Pawl's prefix, and only if no shell could split it. */
export function jobRunOf({ command }: Terms, { work, params }: Trial, seed: number): JobRun {
  const plain = Object.entries(params).filter(
    ([name, value]) => /^\w+$/.test(name) && typeof value !== "object" && /^[\w.,:+/-]*$/.test(String(value)),
  );
  const named = Object.fromEntries(plain.map(([name, value]) => [`PAWL_PARAM_${name.toUpperCase()}`, String(value)]));
  const env = { ...named, PAWL_PARAMS: JSON.stringify(params), PAWL_SEED: String(seed) };
  return { commit: work?.commit ?? "", command, env };
}

/** The other metrics are only for the record, so one that cannot be read fails nothing. */
function otherMetrics(output: string, decimal: Terms["decimal"]): Run["metrics"] {
  try {
    const all = Object.entries(readAllMetrics(output, decimal)).slice(0, MOST_METRICS);
    return Object.fromEntries(
      all.flatMap(([name, values]) => values.slice(-1).map((v) => [clip(name, NAME_LENGTH), v])),
    );
  } catch (error) {
    if (error instanceof PawlError) return {};
    throw error;
  }
}

/** Of a series, as a log by epoch is, the last value counts. Hyperfine's times are samples of one thing. */
function scoreIn({ values, isCommand }: Metric): number | null {
  return isCommand ? median(values) : (values.at(-1) ?? null);
}

export function runOf({ metric, decimal }: Terms, seed: number, result: RunResult): Run {
  const failed = { seed, value: null, metrics: {}, durationMs: Math.round(result.durationMs) };
  const { output } = result;
  if (!passed(result)) return { ...failed, failure: `The evaluation ${howItEnded(result)}.` };
  if (output === null) return { ...failed, failure: "Its output is too long. Write the metric to $PAWL_OUTPUT." };
  try {
    const found = readMetric(output, { metric: metric ?? undefined, decimal });
    return {
      ...failed,
      value: scoreIn(found),
      metrics: found.isCommand ? {} : otherMetrics(output, decimal),
      failure: null,
    };
  } catch (error) {
    if (!(error instanceof PawlError)) throw error;
    return { ...failed, failure: `Its output gives no metric. ${clip(error.message, 300)}` };
  }
}
