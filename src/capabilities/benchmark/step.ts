import { isDeepStrictEqual } from "node:util";
import type { Proposals } from "../../kernel/capability/capability.ts";
import type { Reading } from "../../kernel/capability/outside.ts";
import type { Snapshot } from "../../kernel/evidence.ts";
import type { Files } from "../capability.ts";
import { CARDS, changedCard, failedCard, figuresOf, missedCard } from "./cards.ts";
import { compare } from "./compare.ts";
import { jobOf, outcomeOf, RUNS } from "./measuring.ts";
import { changedBenchmark, isObjection } from "./own-files.ts";
import { confidenceAt, isLikely, isMet } from "./requirement.ts";
import {
  type BenchmarkView,
  type Data,
  type Measurement,
  type Plan,
  type Settings,
  startOf,
  type Task,
} from "./state.ts";

type Next = Proposals<Data, Task, Measurement>;

function idOf(number: number): string {
  return `m${String(number).padStart(4, "0")}`;
}

/** Every comparison that the goal has made counts against the next, whatever was measured. */
function measurementOf({ entries, now }: BenchmarkView, data: Data, plan: Plan, reading: Reading): Measurement {
  const { method, requirement } = data;
  const taken = { ...plan, metric: method.metric, at: now };
  const outcome = outcomeOf({ ...method, runs: plan.runs, warmup: plan.warmup }, reading);
  if ("failure" in outcome) return { ...taken, ...outcome };
  const look = entries.filter((entry) => "comparison" in entry && entry.purpose !== "trial").length + 1;
  const { baseline, candidate } = outcome.samples;
  const comparison = compare(baseline, candidate, { better: method.better, confidence: confidenceAt(look) });
  return { ...taken, ...outcome, comparison, isMet: isMet(requirement, comparison, method.better) };
}

function hear({ heard }: BenchmarkView, data: Data, head: Snapshot): void {
  for (const { answer } of heard) {
    if (answer === "retry") data.attemptsLeft = data.attempts;
    if (answer === "measure") data.isRepeatDue = true;
    if (answer === "accept") data.accepted = head.tree;
    if (answer === "allow") data.allowed = head.commit;
    if (answer === "restore") data.restoring = head.commit;
  }
}

function measure(data: Data, wanted: Omit<Plan, "id">): Next {
  const plan = { ...wanted, id: idOf(++data.begun) };
  Object.assign(data, { pending: plan, isRepeatDue: false });
  const title =
    plan.purpose === "trial" ? "Try the benchmark on the base" : `Measure the benchmark, ${plan.runs} runs a side`;
  const call = jobOf({ ...data.method, runs: plan.runs, warmup: plan.warmup }, plan);
  return { monitors: [{ subject: plan.id, title, call }] };
}

/** It goes on from a refused turn's edits, unless those changed the benchmark. */
function work({ ended }: BenchmarkView, title: string, task: Omit<Task, "refusal">): Next {
  const refused = ended.findLast(({ outcome }) => outcome?.accepted === false);
  const refusal = refused?.outcome && isObjection(refused.outcome.reason) ? refused.outcome.reason : null;
  return {
    errands: [{ role: "work", title, data: { ...task, refusal }, follows: refusal ? null : (refused?.todo ?? null) }],
  };
}

/** What follows from the measurement of the goal's own commits. */
function judge(view: BenchmarkView, data: Data, last: Measurement): Next {
  const { requirement, method } = data;
  const isFailed = "failure" in last;
  const { baseline, candidate, tree, warmup, purpose } = last;
  const repeat = (runs: number): Next =>
    measure(data, { baseline, candidate, tree, warmup, runs, purpose: isFailed ? purpose : "repeat" });
  const more = Math.min(2 * last.runs, RUNS.most);
  if (!isFailed && last.isMet) return { proof: { by: "rule", reason: figuresOf(last) } };
  if (data.isRepeatDue) return repeat(isFailed ? last.runs : more);
  if (isFailed && (last.side !== "candidate" || purpose === "trial"))
    return { gates: [failedCard(view.goal.id, data, last)] };
  // Noise is no reason to spend a turn.
  if (!isFailed && purpose === "first" && isLikely(requirement, last.comparison, method.better)) return repeat(more);
  if (data.attemptsLeft === 0) return { gates: [missedCard(data, last)] };
  data.attemptsLeft--;
  const title = isFailed ? "Make the benchmark run again" : "Make the benchmark faster";
  return work(view, title, { measurement: last.id, files: [] });
}

async function next(view: BenchmarkView, data: Data, origin: string, head: Snapshot, files: Files): Promise<Next> {
  const { goal, entries } = view;
  if (data.isObjectiveDue) {
    data.isObjectiveDue = false;
    return { todos: [{ title: goal.objective, detail: goal.objective }] };
  }
  if (goal.todosLeft > 0 || data.pending) return {};
  if (data.accepted === head.tree) return { proof: { by: "owner", reason: "The owner took the work without proof." } };
  const isUnchanged = (await files.changed(origin, head.commit)).length === 0;
  if (isUnchanged && data.requirement.kind === "no-slower")
    return { proof: { by: "rule", reason: "Its files are the same as the base's." } };

  const changed = await changedBenchmark(data, origin, head.commit, files);
  if (changed.length > 0) {
    if (data.restoring !== head.commit) return { gates: [changedCard(changed)] };
    data.restoring = null;
    return work(view, "Put the benchmark's files back", { measurement: null, files: changed });
  }
  // A pair is measured once. Work that goes back to an earlier tree finds that tree's result.
  const last = entries.findLast(
    ({ id, baseline, tree }) => id > data.since && baseline === origin && tree === head.tree,
  );
  if (last) return judge(view, data, last);
  const { runs, warmup } = data.method;
  const pair = { baseline: origin, candidate: head.commit, tree: head.tree };
  return measure(
    data,
    isUnchanged ? { ...pair, runs: 1, warmup: 0, purpose: "trial" } : { ...pair, runs, warmup, purpose: "first" },
  );
}

function newsOf(measurement: Measurement): string[] {
  if ("failure" in measurement) return ["The benchmark failed."];
  return measurement.purpose === "trial" ? [] : [figuresOf(measurement)];
}

export async function step(view: BenchmarkView, files: Files): Promise<Next> {
  const { head, origin } = view.goal;
  if (head === null || origin === null) return {};
  const data = { ...view.data };
  const { pending } = data;
  hear(view, data, head);
  const reading = view.readings.find(({ subject }) => subject === pending?.id);
  const entries = pending && reading ? [measurementOf(view, data, pending, reading)] : [];
  const isMoot = pending && (pending.baseline !== origin || pending.tree !== head.tree);
  if (isMoot || !view.monitors.includes(pending?.id ?? "")) data.pending = null;
  const proposals = await next({ ...view, entries: [...view.entries, ...entries] }, data, origin, head, files);
  return { ...proposals, data, entries, withdrawn: isMoot ? [pending.id] : [], news: entries.flatMap(newsOf) };
}

/** The owner's new settings. What was measured stays on record, and no longer proves anything. */
export function resettled(data: Data, settings: Settings): Pick<Next, "data" | "withdrawn" | "proof"> | undefined {
  const { requirement, method, attempts, begun, pending } = data;
  if (isDeepStrictEqual({ requirement, method, attempts }, settings)) return undefined;
  return {
    data: { ...startOf(settings, data.isObjectiveDue), begun, since: idOf(begun) },
    withdrawn: [...CARDS, ...(pending ? [pending.id] : [])],
    proof: false,
  };
}
