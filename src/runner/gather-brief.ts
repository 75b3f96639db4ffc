import type { Goal } from "../kernel/goal.ts";
import { SIZE } from "../kernel/limits.ts";
import { proofOf, standingOf } from "../kernel/proof.ts";
import { quoted } from "../kernel/text.ts";
import { type Todo, UNFINISHED_QUEUES } from "../kernel/todo.ts";
import { isFailure, type Turn } from "../kernel/turn.ts";
import { answersFor } from "../operations/inbox/answers-for.ts";
import type { Reader } from "../store/reader.ts";
import type { BriefFacts } from "../views/briefs/brief.ts";

async function failureOf(reader: Reader, goal: Goal, turn: Turn, todo: Todo | null): Promise<BriefFacts["failure"]> {
  if (turn.role === "repair" && goal.fault)
    return { title: "The fault", reason: goal.fault.message, output: goal.fault.output };
  if (todo?.lastFailure) return { title: "Why the last attempt failed", ...todo.lastFailure };
  const red = goal.contract.criteria.find((criterion) => proofOf(goal, criterion) === "failing");
  const [run] = await reader.evidence(red ? [standingOf(goal, red).last?.evidence ?? ""] : []);
  const [, previous] = todo ? [] : await reader.turns({ goal: goal.id }, 2);
  const refused =
    previous?.role === turn.role && isFailure(previous.resultKind)
      ? `\nThe last plan was refused: ${previous.reason}`
      : "";
  return run && red
    ? {
        title: "What fails now",
        reason: `${red.id}: ${quoted(run.command, SIZE.title)}${red.verify === "review" ? ". A reviewer gave these reasons." : ""}${refused}`,
        output: run.output,
      }
    : null;
}

/** What the store knows that a turn should. */
export async function gatherBrief(
  reader: Reader,
  goal: Goal,
  turn: Turn,
  todo: Todo | null,
): Promise<Pick<BriefFacts, "goal" | "turn" | "todo" | "related" | "answers" | "corrections" | "news" | "failure">> {
  const related =
    turn.role === "work"
      ? await reader.rows("todo", todo?.after.slice(-SIZE.page) ?? [])
      : await reader.todos(goal, [...UNFINISHED_QUEUES, "cancelled", "done"], SIZE.page);
  return {
    goal,
    turn,
    todo,
    related: related.filter(({ id }) => id !== todo?.id),
    answers: await answersFor(reader, goal.id, todo),
    corrections: await reader.corrections(goal),
    news: [...(todo?.news ?? []), ...(await reader.notes(goal.id, "news", 3)).map(({ text }) => text)],
    failure: await failureOf(reader, goal, turn, todo),
  };
}
