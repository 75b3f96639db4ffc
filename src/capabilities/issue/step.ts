import { DAY } from "../../kernel/duration.ts";
import { branchOf } from "../../kernel/goal.ts";
import { PATIENCE, SIZE } from "../../kernel/limits.ts";
import { lines } from "../../views/layout.ts";
import type { Files, Providers } from "../capability.ts";
import { actOnAnswer } from "./answers.ts";
import { addressOf, type CaseView, type Feedback, type Pull, type Route, TRIES } from "./case.ts";
import { deliver, ownWork } from "./deliver.ts";
import { titleOf } from "./feedback.ts";
import { Move, type Proposed } from "./move.ts";
import { referenceTo } from "./references.ts";
import { followUpOf, subjectOf } from "./report.ts";
import { ALTERS } from "./reproduction.ts";
import { takeIn } from "./take-in.ts";

/** Reviews take weeks. After this long with no news, the owner is asked whether to go on. */
const WATCH_MS = 30 * DAY;

/** Its provider says when there is nothing new, so a read that follows an answer need not wait. */
const AT_ONCE = { afterMs: 0, timeoutMs: PATIENCE.effectMs };

const isLeft = ({ status }: Feedback): boolean => status === "open" || status === "working";

function read(move: Move): void {
  const { issue } = move.data;
  const call = move.github({ does: "read", number: issue.number });
  move.out.monitors.push({ subject: "read", title: `Read ${referenceTo(issue)}`, call, ...AT_ONCE });
}

function watch(move: Move, known: Pull): void {
  const { pushed: commit, everyMs } = move.data;
  move.out.monitors.push({
    ...{ subject: `watch-${commit}`, title: `Watch ${known.url}`, everyMs },
    call: move.github({ does: "watch", known, commit, seen: move.feedback.map(({ id }) => id) }),
    ...{ ...AT_ONCE, expiresMs: WATCH_MS },
  });
}

function reproduceOrFix(move: Move): void {
  const { effort, reproduction } = move.data;
  if (effort.isOut) return;
  if (effort.tries >= TRIES) {
    move.ask(reproduction ? "unfixed" : "unreproduced", effort.failure);
    return;
  }
  const [{ number }, { follows }, subject] = [addressOf(move.data), effort, subjectOf(move.data)];
  effort.isOut = true;
  if (!reproduction) {
    const trial = { lands: false, checked: false, follows };
    move.out.errands.push({
      role: "work",
      title: `Reproduce issue ${number}`,
      data: { kind: "reproduce", subject },
      ...trial,
    });
    return;
  }
  // An attempt that spoiled the test is not built on.
  const from = follows === null || effort.failure.startsWith(ALTERS) ? reproduction.edits : undefined;
  move.out.errands.push({ role: "work", title: `Fix issue ${number}`, data: { kind: "fix", subject }, from, follows });
}

function answerFeedback(move: Move): void {
  const left = move.feedback.filter(isLeft);
  const [working, open] = [
    left.filter(({ status }) => status === "working"),
    left.filter(({ status }) => status === "open"),
  ];
  for (const item of open.filter(({ tries }) => tries < TRIES).slice(0, SIZE.liveErrands - working.length)) {
    const { id, follows } = item;
    item.status = "working";
    move.out.errands.push({
      role: "work",
      title: titleOf(item),
      data: { kind: "feedback", id, subject: followUpOf(item) },
      subjects: [id],
      follows,
    });
  }
  if (left.length > 0 && left.every(({ status }) => status === "open"))
    move.ask("stuck", lines(left.map((item) => [titleOf(item), item.failure])));
}

async function goOn(move: Move, providers: Providers): Promise<void> {
  const { data, view } = move;
  if (!data.report) return read(move);
  if (!data.reproduction || !data.isFixed) return reproduceOrFix(move);
  if (move.feedback.some(isLeft) || view.goal.todosLeft > 0) move.dropOffer();
  else await deliver(move, data.reproduction, providers);
  answerFeedback(move);
}

/** The merge ends the goal whatever is left, so the proof says when that is less than the goal has done. */
async function conclude(move: Move, { url }: Pull, project: Files): Promise<Proposed["proof"]> {
  for (const item of move.feedback.filter(isLeft)) {
    item.status = "skipped";
    move.out.dropped.push(item.id);
  }
  const { commit, files, digest } = await ownWork(move.view, project);
  const { pushed, settled } = move.data;
  const isWhole = pushed === commit || settled === digest || Object.keys(files).length === 0;
  if (isWhole) return { by: "rule", reason: `The pull request was merged: ${url}` };
  const reason = `${url} was merged without the latest work on ${branchOf(move.view.goal.id)}.`;
  move.out.news.push(reason);
  return { by: "rule", reason };
}

/** Takes in what has happened, and then proposes whatever the case lacks. So it may be run on any state, and again. */
export async function step(view: CaseView, providers: Providers): Promise<Proposed> {
  const move = new Move(view);
  const { data, out } = move;
  await takeIn(move, providers);
  await actOnAnswer(move, providers);
  const { pull } = data;
  if (pull && pull.state !== "open") {
    move.dropOffer();
    if (pull.state === "merged" || data.question?.topic !== "closed") move.dropQuestion();
  }

  const proof = pull?.state === "merged" ? await conclude(move, pull, providers) : undefined;
  if (pull?.state === "closed") move.ask("closed", pull.url);
  else if (!proof) {
    if (!data.question) await goOn(move, providers);
    if (pull && data.question?.topic !== "unwatched") watch(move, pull);
  }
  if (data.question) move.dropOffer();
  data.awaited = out.monitors.map(({ subject }) => subject);
  out.withdrawn.push(...view.monitors.filter((live) => !data.awaited.includes(live)));
  const waits = data.question?.answer === null ? "A question about the issue waits for you: pawl inbox" : undefined;
  return { ...move.proposals(), waits, proof };
}

/** Sends the fix another way. Nothing once a pull request is open, or may be. */
export function rerouted(view: CaseView, route: Route): Proposed | undefined {
  const move = new Move(view);
  if (view.data.pull || view.results.length > 0 || !move.dropOffer()) return undefined;
  if (view.data.question?.topic === "unsent") move.dropQuestion();
  Object.assign(move.data, { route, pushed: null, settled: null, comparison: null });
  return move.proposals();
}
