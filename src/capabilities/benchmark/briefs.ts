import { ENGLISH } from "../../kernel/language.ts";
import { item, quote } from "../../views/briefs/brief-layout.ts";
import type { ErrandBrief } from "../../views/briefs/errand-brief.ts";
import { comparisonFacts, figure, requirementText, unitOf } from "./figures.ts";
import type { BenchmarkView, Measurement, Task } from "./state.ts";

const EARLIER = 5;

function found(measurement: Measurement): string {
  if ("failure" in measurement) return `The benchmark fails on this work:\n${quote(measurement.failure)}`;
  const { comparison, metric, baseline, candidate, purpose } = measurement;
  if (purpose === "trial")
    return `The base measures about ${figure(comparison.baseline.median ?? 0)}${unitOf(metric)}.`;
  const facts = comparisonFacts(comparison, unitOf(metric), [baseline.slice(0, 12), candidate.slice(0, 12)], ENGLISH);
  return [["Verdict", comparison.verdict], ...facts].map(([label, value]) => item(`${label}: ${value}`)).join("\n");
}

export function brief({ measurement, files, refusal }: Task, { data, entries, goal }: BenchmarkView): ErrandBrief {
  const { command, metric, better } = data.method;
  const refused = { title: "Why the last attempt was not accepted", body: quote(refusal ?? ""), weight: 2 };
  if (files.length > 0)
    return {
      task: `Put these files back as they are in the commit ${goal.origin}, and keep the rest of the work. The benchmark rests on them.`,
      sections: [{ title: "Files", body: quote(files.join("\n")), weight: 2 }, refused],
    };
  const own = entries.filter(({ id }) => id > data.since);
  const last = own.find(({ id }) => id === measurement);
  const earlier = own.filter(({ tree, purpose }) => tree !== last?.tree && purpose !== "trial").slice(-EARLIER);
  const method = [
    `Pawl runs this on the base and on your work, in turns, and compares ${metric === null ? "its wall time" : `the metric "${metric}"`}. A ${better} value is better.`,
    quote(command),
    "Change the code that it measures, and keep what that code does. A change to the benchmark's own files is refused.",
  ];
  return {
    task: `Make the work measurably ${requirementText(data.requirement, ENGLISH)}.`,
    sections: [
      { title: "How it is measured", body: method.join("\n"), weight: 3 },
      { title: "What Pawl measured", body: last ? found(last) : "", weight: 3 },
      refused,
      { title: "Earlier work, measured", body: earlier.map(found).join("\n\n"), weight: 1, keep: "end" },
    ],
  };
}
