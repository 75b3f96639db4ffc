import type { EffectResult, Reading } from "../../kernel/capability/outside.ts";
import { SIZE } from "../../kernel/limits.ts";
import { clip, shellWord } from "../../kernel/text.ts";
import { lines } from "../../views/layout.ts";
import type { Ended, Providers } from "../capability.ts";
import { signsOfAFix } from "./cards.ts";
import { type Comparison, type Effort, FRESH, type Pull, type Report, type Task, TRIES } from "./case.ts";
import { asksForWork } from "./feedback.ts";
import type { Watched } from "./github.ts";
import type { Move } from "./move.ts";
import { tryOut } from "./reproduction.ts";

const CANCELLED = "Its todo was cancelled.";

/** The owner's cancelling, or the agent's giving up, is not answered with another try. */
function fail(effort: Effort, { todo }: Ended<Task>, failure: string, isFinal: boolean): void {
  Object.assign(effort, {
    tries: isFinal ? TRIES : effort.tries + 1,
    follows: todo,
    failure: clip(failure, SIZE.note),
  });
}

async function takeTest(move: Move, ended: Ended<Task>, providers: Providers): Promise<void> {
  const [{ data, view }, { outcome }] = [move, ended];
  if (!outcome?.accepted) return fail(data.effort, ended, outcome?.reason ?? CANCELLED, !outcome);
  if (!outcome.edits) return fail(data.effort, ended, lines("The agent wrote no test.", "", outcome.summary), true);
  const told = lines(
    data.report?.title,
    data.report?.body,
    data.report?.comments.map(({ text }) => text),
    data.advice,
  );
  const seen = await tryOut(outcome.edits, view.goal.checks, told, providers);
  if (typeof seen === "string") return fail(data.effort, ended, seen, false);
  data.reproduction = seen;
  Object.assign(data.effort, FRESH);
  move.out.news.push(`Reproduced: ${seen.command} fails with the new test, twice.`);
}

async function takeEnded(move: Move, ended: Ended<Task>, providers: Providers): Promise<void> {
  const [{ data }, { data: task, outcome }] = [move, ended];
  if (task.kind === "feedback") {
    const item = move.feedback.find(({ id }) => id === task.id);
    if (item?.status !== "working") return;
    item.status = !outcome ? "skipped" : !outcome.accepted ? "open" : outcome.commit ? "changed" : "declined";
    item.reply = clip(outcome?.summary ?? "", SIZE.title);
    if (outcome?.accepted === false) fail(item, ended, outcome.reason, false);
    return;
  }
  data.effort.isOut = false;
  if (task.kind === "reproduce") await takeTest(move, ended, providers);
  else if (outcome?.accepted) data.isFixed = true;
  else fail(data.effort, ended, outcome?.reason ?? CANCELLED, !outcome);
}

function takeWatched(move: Move, { pull, remarks }: Watched): void {
  const { data } = move;
  // Someone else has pushed.
  if (pull.head !== data.pull?.head && pull.head !== data.pushed)
    Object.assign(data, { settled: null, comparison: null });
  data.pull = pull;
  if (pull.state === "merged") move.out.news.push("The pull request is merged. Get the fix with git pull.");
  for (const remark of remarks) {
    if (remark.kind !== "ci" || remark.where === data.pushed) move.add(remark);
    if (remark.kind === "notice") move.out.news.push(remark.text);
  }
  // GitHub shows a member whose membership is private as an outsider, so nobody is passed over in silence.
  const unheard = remarks.filter((each) => !asksForWork(each, data.trusted) && asksForWork(each, [each.who]));
  for (const who of new Set(unheard.map((remark) => remark.who))) {
    const flags = [...data.trusted, who].map((login) => `--trust ${shellWord(login)}`).join(" ");
    move.out.news.push(
      `A comment by ${who} is not acted on. To have it count: pawl issue fix ${data.issue.url} ${flags}`,
    );
  }
}

function takeReading(move: Move, { subject, status, output, value }: Reading): void {
  const { data } = move;
  const [kind, why] = [subject.split("-")[0], status === "stopped" ? "Its monitor was stopped." : output];
  if (status !== "ok") {
    if (kind === "watch") move.dropQuestion();
    move.ask(kind === "read" ? "unread" : kind === "watch" ? "unwatched" : "unsent", why);
  } else if (kind === "watch") takeWatched(move, value as Watched);
  else if (kind === "compare") data.comparison = value as Comparison;
  else {
    data.report = value as Report;
    const signs = signsOfAFix(data, data.report);
    if (signs.length > 0) move.ask("existing", lines(signs));
  }
}

function takeResult(move: Move, { subject, status, words, sent, read }: EffectResult): void {
  const { data } = move;
  const { offer } = data;
  if (offer?.subject !== subject) return;
  Object.assign(data, { offer: null, comparison: null });
  if (status === "done" && offer.kind === "push") Object.assign(data, { pushed: offer.commit, settled: offer.work });
  // One that the owner only says has happened has no number. It is offered again, and GitHub's refusal leads to it.
  if (status === "done" && offer.kind === "open" && read?.status === "ok") {
    data.pull = read.value as Pull;
    move.out.news.push(`Opened ${data.pull.url}`);
  }
  const isOvertaken =
    offer.kind === "push" && /\[rejected\] \((fetch first|non-fast-forward)\)/.test(sent?.output ?? "");
  if (status === "done" || status === "void" || isOvertaken) return;
  if (words) move.order(words);
  else if (status === "rejected") move.ask("unsent", "You rejected it.");
  else {
    const byHand = `If it cannot be merged for you, pull it into the goal's branch yourself, and switch back.`;
    move.ask("unsent", lines(offer.kind === "merge" && byHand, "", sent?.output));
  }
}

/** Brings the case up to date with all that has ended or arrived. */
export async function takeIn(move: Move, providers: Providers): Promise<void> {
  for (const ended of move.view.ended) await takeEnded(move, ended, providers);
  for (const result of move.view.results) takeResult(move, result);
  for (const reading of move.view.readings) if (move.data.awaited.includes(reading.subject)) takeReading(move, reading);
  for (const item of move.feedback)
    if (item.status === "ignored" && asksForWork(item, move.data.trusted)) item.status = "open";
}
