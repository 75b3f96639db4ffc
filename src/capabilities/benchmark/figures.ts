import type { Cell } from "../../kernel/capability/panel.ts";
import type { Translator } from "../../kernel/language.ts";
import type { Comparison, Side, Verdict } from "./compare.ts";
import type { Environment } from "./measuring.ts";
import type { Requirement } from "./requirement.ts";

export type Fact = [label: string, value: Cell];

export function figure(value: number): string {
  return String(Math.abs(value) >= 10_000 ? Math.round(value) : Number(value.toPrecision(4)));
}

function signed(value: number, unit = ""): string {
  return `${value > 0 ? "+" : ""}${unit === "%" ? Number(value.toPrecision(3)) : figure(value)}${unit}`;
}

export function verdictText(verdict: Verdict, t: Translator): string {
  return { better: t`better`, worse: t`worse`, inconclusive: t`inconclusive` }[verdict];
}

export function requirementText({ kind, tolerance }: Requirement, t: Translator): string {
  return kind === "faster" ? t`faster than the base` : t`no slower than the base, within ${tolerance}%`;
}

export function effectText({ effect, percent }: Comparison, unit: string): string {
  if (effect === null) return "-";
  return signed(effect, unit) + (percent ? ` (${signed(percent.effect, "%")})` : "");
}

export function intervalText({ interval, percent }: Comparison, unit: string): string {
  const range = (ends: number[], unit: string): string => ends.map((end) => signed(end, unit)).join(" … ");
  if (interval === null) return "-";
  return range(interval, unit) + (percent?.interval ? ` (${range(percent.interval, "%")})` : "");
}

export function confidenceText({ confidence }: Comparison): string {
  return `${Number((100 * confidence).toPrecision(6))}%`;
}

const UNIT = /(?:^|[\s_.([])([nuµm]?s|secs?|seconds|[kmg]i?b|bytes)[)\]]?$/;
const RATE = /per[\s_]|\//;
const SYMBOLS: Record<string, string> = {
  ...{ us: "µs", sec: "s", secs: "s", seconds: "s" },
  ...{ kb: "kB", mb: "MB", gb: "GB", kib: "KiB", mib: "MiB", gib: "GiB" },
};

/** What follows a number: a wall time's unit, or the one that ends a metric's name, as in `time_ms`. */
export function unitOf(metric: string | null): string {
  const name = (metric ?? "ms").toLowerCase();
  const unit = UNIT.exec(name)?.[1];
  return unit && !RATE.test(name) ? ` ${SYMBOLS[unit] ?? unit}` : "";
}

/** `names` say what each side is. */
export function comparisonFacts(comparison: Comparison, unit: string, names: [string, string], t: Translator): Fact[] {
  const side = ({ median, samples }: Side, name: string): string =>
    t`median ${figure(median ?? 0) + unit}, n = ${samples}, ${name}`;
  return [
    [t`Effect`, effectText(comparison, unit)],
    [t`${confidenceText(comparison)} interval`, intervalText(comparison, unit)],
    [t`Baseline`, side(comparison.baseline, names[0])],
    [t`Candidate`, side(comparison.candidate, names[1])],
  ];
}

export function machineFacts({ cpu, cores, os, node, load }: Environment, t: Translator): Fact[] {
  return [
    [t`Machine`, t`${cores} × ${cpu}, ${os}, Node ${node}`],
    [t`Load`, [...new Set(load)].join(" … ")],
  ];
}
