import type { Cell, Panel } from "../../kernel/capability/panel.ts";
import type { Translator } from "../../kernel/language.ts";
import {
  comparisonFacts,
  effectText,
  type Fact,
  intervalText,
  machineFacts,
  requirementText,
  unitOf,
  verdictText,
} from "./figures.ts";
import type { BenchmarkView, Measurement } from "./state.ts";

const [ROWS, POINTS] = [10, 200];

const short = (commit: string): string => commit.slice(0, 7);

function standing({ data, goal }: BenchmarkView, last: Measurement | undefined, t: Translator): string {
  if (data.pending && goal.status === "active") return t`being measured`;
  if (data.accepted !== null && data.accepted === goal.head?.tree) return t`taken on the owner's word`;
  if (last?.tree !== goal.head?.tree || !last) return t`the newest work is not measured`;
  return "isMet" in last && last.isMet ? t`shown` : t`not shown`;
}

function latest(last: Measurement, t: Translator): Panel[] {
  const title = t`Latest measurement`;
  if ("failure" in last) return [{ kind: "text", title, text: t.known(last.failure) }];
  const { comparison, metric, samples, environment } = last;
  const points = (values: number[]): { x: number; y: number }[] =>
    values.slice(0, POINTS).map((y, i) => ({ x: i + 1, y }));
  const facts: Fact[] = [
    [t`Result`, verdictText(comparison.verdict, t)],
    ...comparisonFacts(comparison, unitOf(metric), [short(last.baseline), short(last.candidate)], t),
    ...machineFacts(environment, t),
  ];
  const series = [
    { name: t`Baseline`, points: points(samples.baseline) },
    { name: t`Candidate`, points: points(samples.candidate) },
  ];
  return [
    { kind: "facts", title, facts },
    { kind: "chart", title: t`Samples`, x: t`Run number`, y: metric ?? "ms", series },
  ];
}

function rowOf(each: Measurement, t: Translator): Cell[] {
  const start = [short(each.candidate), each.runs];
  if ("failure" in each) return [...start, t`no samples`, null, null];
  const [{ comparison }, unit] = [each, unitOf(each.metric)];
  return [...start, verdictText(comparison.verdict, t), effectText(comparison, unit), intervalText(comparison, unit)];
}

export function show(view: BenchmarkView, t: Translator): Panel[] {
  const { data } = view;
  const all = view.entries.filter((each) => each.purpose !== "trial" || "failure" in each);
  const own = all.filter(({ id }) => id > data.since);
  const last = own.findLast(({ tree }) => tree === view.goal.head?.tree) ?? own.at(-1);
  const facts: Fact[] = [
    [t`Required`, `${requirementText(data.requirement, t)}: ${standing(view, last, t)}`],
    [t`Measured by`, data.method.command],
    [t`Attempts left`, data.attemptsLeft],
  ];
  const columns = [t`Candidate`, t`Runs a side`, t`Result`, t`Effect`, t`Interval`];
  const rows = all.slice(-ROWS).map((each) => rowOf(each, t));
  return [
    { kind: "facts", title: t`Benchmark`, facts },
    ...(last ? latest(last, t) : []),
    ...(all.length > 1 ? [{ kind: "table" as const, title: t`Measurements`, columns, rows }] : []),
  ];
}
