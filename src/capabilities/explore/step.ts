import type { Outcome, Proposals, ProposedErrand, ProposedGate } from "../../kernel/capability/capability.ts";
import { clip, oneLine } from "../../kernel/text.ts";
import { options } from "../../kernel/transitions/own-gates.ts";
import type { Files } from "../capability.ts";
import type { Answer, Citation } from "./answer.ts";
import { cutOff, frontier } from "./frontier.ts";
import {
  type Branch,
  type Exploration,
  type ExploreView,
  Graph,
  type GraphNode,
  LIMITS,
  type Source,
  type Task,
} from "./graph.ts";
import { newsOf, summaryOf } from "./report.ts";
import { sourceChecker } from "./sources.ts";
import { isUndecided, standingOf } from "./standing.ts";

export type Moves = Proposals<Exploration, Task, GraphNode>;

/** The subject of its one gate. */
export const NO_ANSWER = "no_answer";

function answerOf(outcome: Outcome | null): Answer | undefined {
  return (outcome?.said ?? undefined) as Answer | undefined;
}

/** Gives how much of the answer found no room. */
function takeIn(
  graph: Graph,
  branch: Branch,
  answer: Answer,
  turn: string,
  check: (cited: Citation) => Source,
): number {
  const edges = graph.edgeCount();
  const unraised = answer.branches.filter((wanted) => !graph.raise(wanted, branch));
  const unrecorded = answer.findings.filter(({ text, about, stance, ...cited }) => {
    const named =
      about === null
        ? branch
        : (graph.branch(about.toUpperCase()) ?? graph.saying("hypothesis", about) ?? graph.saying("question", about));
    // What is about something unknown must not decide the turn's own hypothesis.
    const bearing = { on: (named ?? branch).id, stance: named?.kind === "hypothesis" ? stance : "informs", text, turn };
    return !graph.record(check(cited), bearing);
  });
  Object.assign(branch, { visits: [...branch.visits, turn], failures: [] });
  if (answer.deadEnd !== null) branch.deadEnd ??= { cause: "agent", words: answer.deadEnd };
  if (graph.edgeCount() === edges && isUndecided(standingOf(graph, branch)))
    branch.deadEnd ??= { cause: "nothing_new", words: null };
  return answer.omitted + unraised.length + unrecorded.length;
}

function noteFailure(branch: Branch, { reason }: Outcome): void {
  const words = clip(oneLine(reason), LIMITS.text);
  if (branch.failures.push(words) >= LIMITS.failures) branch.deadEnd ??= { cause: "failed", words };
}

/** A trial is given one turn, where a review may take two, and its host has a copy to try things in. */
function errandFor({ id, text }: Branch): ProposedErrand<Task> {
  const title = `Explore ${id}: ${oneLine(text)}`;
  return { role: "work", lands: false, checked: false, title, data: { branch: id }, subjects: [id] };
}

function noAnswerGate(why: string, { spent, budget }: Exploration): ProposedGate {
  const retry = spent < budget ? "It is mended" : "It is mended. Allow one turn more than the budget";
  const choices = options({ retry, stop: "Give the exploration up" });
  const title = "No turn of the exploration has given an answer. Mend its host, then retry?";
  return { subject: NO_ANSWER, title, detail: why, options: choices, stakes: "medium", holds: "goal" };
}

/** Takes in the turns that have ended, and sends the next down the best branches, or ends. */
export async function step(view: ExploreView, project: Pick<Files, "sizes" | "texts">): Promise<Moves> {
  const [graph, data, { head }] = [new Graph(view), { ...view.data }, view.goal];
  // What was checked on an older commit may be gone, or have come.
  const stale = head?.commit === data.commit ? [] : graph.findings;
  const cited = view.ended.flatMap(({ outcome }) => answerOf(outcome)?.findings ?? []);
  const check = await sourceChecker([...stale.map(({ source }) => source), ...cited], head?.tree ?? "", project);
  for (const finding of stale) finding.source = check(finding.source);
  data.commit = head?.commit ?? null;

  const [back, cut] = [[] as Branch[], cutOff(graph)];
  for (const { data: task, outcome } of view.ended.toSorted((a, b) => (a.data.branch < b.data.branch ? -1 : 1))) {
    const [branch, answer] = [graph.branch(task.branch), answerOf(outcome)];
    if (!branch) continue;
    branch.isOut = false;
    back.push(branch);
    if (outcome && answer) data.omitted += takeIn(graph, branch, answer, outcome.turn, check);
    else if (outcome) noteFailure(branch, outcome);
    else if (!branch.isOrdered && !cut.has(branch.id)) branch.deadEnd ??= { cause: "cancelled", words: null };
  }
  const failed = graph.branches.filter(
    ({ id, failures, deadEnd }) => failures.length > 0 && !cut.has(id) && deadEnd?.cause !== "cancelled",
  );
  const decision = view.heard.find(({ subject }) => subject === NO_ANSWER)?.answer;
  if (decision === "stop") return { cancel: true };
  if (decision === "retry") {
    for (const branch of failed) Object.assign(branch, { deadEnd: null, failures: [] });
    data.budget = Math.max(data.budget, data.spent + 1);
  }

  const [leads, out] = [frontier(graph), graph.branches.filter(({ isOut }) => isOut).length];
  const chosen = leads.slice(0, Math.max(0, Math.min(data.width - out, data.budget - data.spent)));
  for (const { branch } of chosen) Object.assign(branch, { isOut: true, isOrdered: false });
  data.spent += chosen.length;
  const moves = { entries: graph.changed(), news: newsOf(graph, back, chosen) };
  if (chosen.length + out > 0)
    return { ...moves, data: { ...data, end: null }, errands: chosen.map(({ branch }) => errandFor(branch)) };

  const why = graph.branches.every(({ visits }) => visits.length === 0) && failed[0]?.failures.at(-1);
  if (why) return { ...moves, data, gates: [noAnswerGate(why, data)] };
  data.end = leads.length > 0 ? "budget" : "exhausted";
  return { ...moves, data, proof: { by: "rule", reason: summaryOf(graph, data) } };
}
