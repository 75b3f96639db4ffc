import type { Host } from "../hosts/host.ts";
import { SIZE } from "../kernel/limits.ts";
import { clipBytes } from "../kernel/text.ts";
import type { Turn } from "../kernel/turn.ts";
import type { Context } from "../operations/context.ts";
import { briefedNotes, queryFor } from "../operations/note/for-turn.ts";
import { siteOf } from "../operations/site.ts";
import { showWork } from "../verify/show-work.ts";
import { type BriefFacts, briefJson, briefText } from "../views/briefs/brief.ts";
import { answerText, askingText, isAnswered } from "../views/briefs/errand-brief.ts";
import { reviewPrompt } from "../views/briefs/review-prompt.ts";
import { gatherBrief } from "./gather-brief.ts";
import type { Pending } from "./pending.ts";

interface Briefing {
  prompt: string;
  full: string;
  json: object;
}

/** A reviewer that can read no file gets the work in its prompt. */
async function reviewBriefing(
  context: Context,
  host: Host,
  turn: Turn,
  tree: string,
  fullFile: string,
): Promise<Briefing> {
  const site = await siteOf(context, turn.goalId);
  const { id, contract, deliverables } = site.goal;
  const facts = { contract, deliverables, criterion: turn.title, answersInFile: host.answersInFile };
  const work = await showWork(site, tree, SIZE.reviewBytes, host.hasTools ? [] : contract.authoritySources);
  const full = reviewPrompt({ ...facts, work, workFile: null });
  const short = reviewPrompt({ ...facts, work: clipBytes(work, SIZE.briefBytes / 2), workFile: fullFile });
  const criterion = { id: contract.criteria.find(({ text }) => text === turn.title)?.id ?? null, text: turn.title };
  const json = {
    role: turn.role,
    turn: turn.id,
    attempt: turn.attempt,
    goal: { id, objective: contract.objective },
    todo: null,
    criterion,
  };
  return { prompt: host.hasTools ? short : full, full, json };
}

type Briefed = Pick<BriefFacts, "goal" | "turn" | "todo" | "errand"> & { pending: Pending };

/** What a host is told: in its prompt, in full in a file, and as JSON. */
export async function briefingOf(
  context: Context,
  host: Host,
  { goal, turn, todo, errand, pending }: Briefed,
  fullFile: string,
): Promise<Briefing> {
  const { base, startTree, conflicts } = pending;
  if (turn.role === "verify" && !errand) return reviewBriefing(context, host, turn, base.tree, fullFile);
  const isReviewer = errand !== undefined && turn.role !== "work";
  const facts = {
    ...(await context.store.read((reader) => gatherBrief(reader, goal, turn, todo))),
    notes: await briefedNotes(context, goal, errand?.about ?? queryFor(goal, todo), {
      commit: base.commit,
      isReviewer,
    }),
    ...{ hasKeptEdits: startTree !== base.tree, conflicts, answersInFile: host.answersInFile, errand },
  };
  if (!errand || !isAnswered(turn.role, errand)) {
    const told = errand && { ...errand, answer: answerText(errand) };
    return { ...briefText({ ...facts, errand: told }, fullFile), json: briefJson(facts) };
  }
  const failure = todo?.lastFailure?.reason ?? null;
  const { prompt, full } = askingText(
    { ...facts, role: turn.role, errand, contract: goal.contract, failure },
    fullFile,
  );
  return {
    prompt: host.hasTools ? prompt : full,
    full,
    json: { ...briefJson({ ...facts, answers: [] }), handoff: null },
  };
}
