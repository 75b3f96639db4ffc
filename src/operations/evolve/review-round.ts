import { reviewBrief } from "../../capabilities/evolve/briefs.ts";
import type { Finding } from "../../capabilities/evolve/finding.ts";
import type { Part, Target } from "../../capabilities/evolve/parts.ts";
import { type Review, readReview } from "../../capabilities/evolve/read-answers.ts";
import type { Reviewer } from "../../capabilities/evolve/reviewers.ts";
import { refusal } from "../../kernel/errors.ts";
import type { HostEnd } from "../../kernel/host-report.ts";
import { PATIENCE, SIZE } from "../../kernel/limits.ts";
import { count } from "../../kernel/text.ts";
import { addUsage, NO_USAGE, type Usage } from "../../kernel/turn.ts";
import type { Repository } from "../../providers/git/repository.ts";
import { masked } from "../../providers/masking.ts";
import { askingText } from "../../views/briefs/errand-brief.ts";
import { askHost } from "../ask-host.ts";
import { hostFor } from "../choose-host.ts";
import type { Context } from "../context.ts";
import { briefedNotes } from "../note/for-turn.ts";

export interface Round {
  project: string;
  repo: Repository;
  target: Target;
  parts: Part[];
  panel: Reviewer[];
  known: Finding[];
  timeoutMs: number | undefined;
  parallel: number | undefined;
}

export interface Reviewed {
  reviewer: string;
  /** A string is why it failed. */
  review: Review | string;
  usage: Usage;
}

function failureOf(end: HostEnd): string {
  if (end.kind === "rate_limited") return "It hit a rate limit.";
  if (end.kind === "result") return "It gave no answer.";
  return end.kind === "malformed" ? `The result is malformed: ${end.reason}` : "reason" in end ? end.reason : "";
}

async function reviewPart(
  context: Context,
  { project, repo, target, known, timeoutMs }: Round,
  reviewer: Reviewer,
  part: Part,
): Promise<Reviewed> {
  const chosen = await hostFor(context, reviewer.host);
  const errand = reviewBrief({ reviewer, part, isDiff: target.since !== null, known });
  const notes = await briefedNotes(context, { project }, errand.about ?? { words: "", paths: [] }, {
    commit: target.commit,
    isReviewer: true,
  });
  const asking = {
    role: "review",
    errand,
    contract: null,
    corrections: [],
    notes,
    answersInFile: chosen.host.answersInFile,
  } as const;
  let [usage, failure]: [Usage, string | null] = [NO_USAGE, null];
  for (let attempt = 1; ; attempt++) {
    const { report, folder, worktree } = await askHost(context, chosen, {
      ...{ role: "review", schema: errand.schema, files: { repo, commit: target.commit }, timeoutMs },
      text: (fullFile) => askingText({ ...asking, failure }, fullFile),
      json: { attempt, goal: null, todo: null, ...errand.json },
    });
    if (context.signal?.aborted)
      throw refusal("interrupted", "Stopped before the review ended.", "Run the command again.");
    usage = addUsage(usage, report.usage);
    const { end } = report;
    const read = end.kind === "answer" ? readReview(end.value, [worktree, repo.checkout.root]) : undefined;
    if (typeof read === "object") return { reviewer: reviewer.name, review: await masked(read, context.env), usage };
    failure = await masked(failureOf(read === undefined ? end : { kind: "malformed", reason: read }), context.env);
    if (attempt >= PATIENCE.answerTries || end.kind === "rate_limited" || (end.kind === "failed" && end.permanent))
      return { reviewer: reviewer.name, review: `${reviewer.name}: ${failure} Its log is in ${folder}`, usage };
    context.report({ type: "warning", text: `${reviewer.name}: ${failure} It is tried once more.` });
  }
}

/** Every reviewer reads every part, several at once. It returns only when no host is left running. */
export async function reviewAll(context: Context, round: Round): Promise<Reviewed[]> {
  const jobs = round.parts.flatMap((part) => round.panel.map((reviewer) => ({ part, reviewer })));
  const [queue, reviewed]: [ReturnType<typeof jobs.entries>, Reviewed[]] = [jobs.entries(), []];
  const work = async (): Promise<void> => {
    for (const [i, { reviewer, part }] of queue) {
      const report: Context["report"] = (progress) => context.report({ ...progress, lane: reviewer.name });
      report({
        type: "note",
        text: `Reviewing ${count(part.files.length, "file")} for ${reviewer.angles.join(", ")}.`,
      });
      reviewed[i] = await reviewPart({ ...context, report }, round, reviewer, part);
    }
  };
  const workers = Array.from({ length: round.parallel ?? SIZE.liveErrands }, work);
  await Promise.allSettled(workers);
  await Promise.all(workers);
  return reviewed;
}
