import { arch, availableParallelism, cpus, release, totalmem, type } from "node:os";
import { median } from "simple-statistics";
import { readMetrics } from "../../formats/metrics/read-metrics.ts";
import type { Decimal } from "../../formats/metrics/series.ts";
import type { JobCall, RunResult } from "../../kernel/capability/job.ts";
import type { Reading } from "../../kernel/capability/outside.ts";
import { PawlError } from "../../kernel/errors.ts";
import { passed } from "../../kernel/evidence.ts";
import type { Better } from "./compare.ts";

export type SideName = "baseline" | "candidate";
export type Sides<Value> = Record<SideName, Value>;

export const RUNS = { usual: 20, warmup: 2, most: 1_000 };

/** How a commit is measured. */
export interface Method {
  command: string;
  /** Null is the wall time, in milliseconds. */
  metric: string | null;
  decimal: Decimal | null;
  better: Better;
  runs: number;
  warmup: number;
  timeoutMs: number;
}

export interface Environment {
  cpu: string;
  cores: number;
  memory_bytes: number;
  os: string;
  node: string;
  /** The least and the most that the load average was as a run ended. */
  load: [number, number];
}

export interface Measured {
  samples: Sides<number[]>;
  environment: Environment;
}

export interface Failed {
  /** Null when no run is to blame, as when setup fails. */
  side: SideName | null;
  failure: string;
}

/** Warm-up comes first. Each round turns the last one around, so that drift and going first favour neither side. */
export function orderOf({ runs, warmup }: Pick<Method, "runs" | "warmup">): SideName[] {
  return Array.from({ length: 2 * (warmup + runs) }, (_, i) => (i % 4 === 0 || i % 4 === 3 ? "baseline" : "candidate"));
}

/** A run is not told which side it is on. */
export function jobOf(method: Method, commits: Sides<string>): JobCall {
  const { command, timeoutMs } = method;
  return { via: "job", timeoutMs, runs: orderOf(method).map((side) => ({ commit: commits[side], command })) };
}

function environmentOf(results: RunResult[]): Environment {
  const loads = results.map(({ load = 0 }) => Number(load.toFixed(2)));
  return {
    ...{ cpu: cpus()[0]?.model.trim() ?? arch(), cores: availableParallelism(), memory_bytes: totalmem() },
    ...{ os: `${type()} ${release()} ${arch()}`, node: process.version },
    load: [Math.min(...loads), Math.max(...loads)],
  };
}

/** Numbers from one process share its luck, so a run is one sample however many it prints. */
function sampleOf({ durationMs, output }: RunResult, { metric, decimal }: Method): number | string {
  if (metric === null) return Number(durationMs.toFixed(3));
  if (output === null) return "It printed too much to keep. Write only the metric to the file that $PAWL_OUTPUT names.";
  try {
    return median(readMetrics(output, { metric, decimal: decimal ?? undefined }));
  } catch (error) {
    if (!(error instanceof PawlError)) throw error;
    return `Its metric cannot be read. Print only that, or write it to the file that $PAWL_OUTPUT names.\n${error.message}`;
  }
}

/** What a job that has ended comes to. One run that fails leaves no samples at all. */
export function outcomeOf(method: Method, reading: Pick<Reading, "status" | "output" | "value">): Measured | Failed {
  const [order, results] = [orderOf(method), (reading.value ?? []) as RunResult[]];
  if (reading.status !== "ok")
    return {
      side: order[results.findIndex((result) => !passed(result))] ?? null,
      failure: reading.output || "It was stopped before it ended.",
    };
  const samples: Sides<number[]> = { baseline: [], candidate: [] };
  for (const [i, side] of order.entries()) {
    if (i < 2 * method.warmup) continue;
    const sample = sampleOf(results[i] as RunResult, method);
    if (typeof sample === "string") return { side, failure: sample };
    samples[side].push(sample);
  }
  return { samples, environment: environmentOf(results) };
}
