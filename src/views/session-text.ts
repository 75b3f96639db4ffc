import type { Next } from "../kernel/attachment.ts";
import type { Translator } from "../kernel/language.ts";
import { count, shellWord } from "../kernel/text.ts";
import type { Turn } from "../kernel/turn.ts";
import type { GoalStateJson } from "./goal-json.ts";
import { todoCounts } from "./goal-text.ts";
import { facts, type Lines, lines } from "./layout.ts";
import { line } from "./plain.ts";

export const GOALS_SHOWN = 3;

/** A goal in a few lines, for a model: where it stands, its handoff, and what waits for the owner. */
export function goalInBrief(goal: GoalStateJson): Lines {
  const proof = goal.criteria.filter((criterion) => criterion.proof === "fresh").length;
  const proven = goal.criteria.length > 0 ? ` Criteria proven: ${proof} of ${goal.criteria.length}.` : "";
  return [
    `Goal ${goal.id}: ${line(goal.objective, 160)}`,
    `  ${goal.state}: ${line(goal.reason, 200)} Todos: ${todoCounts(goal)}.${proven}`,
    goal.handoff !== null && `  Handoff: ${line(goal.handoff, 300)}`,
    goal.open_gates > 0 && `  ${count(goal.open_gates, "card waits", "cards wait")} for the owner.`,
  ];
}

/** What a runner's brief would say of the contract. */
export function termsInBrief(goal: GoalStateJson): Lines {
  const listed = (items: readonly string[]): string => line(items.join("; "), 600);
  const terms = {
    "Done when": listed(goal.criteria.map(({ check, text }) => check ?? text)),
    "Change only": listed(goal.scope),
    Guards: listed(goal.guards),
    Authority: listed(goal.authority_sources),
  };
  return [`Goal ${goal.id}: ${line(goal.objective, 600)}`, facts(terms, "  ")];
}

export interface OwnersWords {
  answers: { title: string; answer: string | null }[];
  /** After a refused test change: how to put the files back. */
  refusal: string | null;
  corrections: string[];
}

const WORDS_SHOWN = 5;

export function ownersWordsText({ answers, refusal, corrections }: OwnersWords): Lines {
  return [
    answers
      .slice(0, WORDS_SHOWN)
      .map(({ title, answer }) => `Answered: ${line(title, 120)} → ${line(answer ?? "", 600)}`),
    refusal !== null && line(refusal, 1_000),
    corrections.slice(0, WORDS_SHOWN).map((text) => `The owner's correction: ${line(text, 600)}`),
  ];
}

export function sessionStartText(
  goals: readonly GoalStateJson[],
  total: number,
  held: Turn | undefined,
  words: OwnersWords,
): string {
  return lines(
    "Pawl keeps this project's goals. Use its tools when the user asks about them or for work on them.",
    goals.map(goalInBrief),
    total > goals.length && `And ${count(total - goals.length, "more goal")}: pawl status`,
    held && `This session holds ${held.todo}: ${line(held.title, 160)}. Name that todo in update or complete.`,
    ownersWordsText(words),
  );
}

function taskText({ task, reason, todo }: Next): string {
  const named = todo && `${todo.id} (${line(todo.title, 120)})`;
  if (task === "finish")
    return `You still hold ${named}. Finish it and call Pawl's complete tool, or call ask if only the owner can unblock it.`;
  if (task === "plan")
    return `${line(reason, 300)} Add ${named ? `one smaller todo, which will come before ${named},` : "the next steps"} with Pawl's add tool, then claim one.`;
  if (task === null) return line(reason, 300);
  return `${named ? `${named} is ready.` : line(reason)} Call Pawl's claim tool.`;
}

export function nextText(step: Next & OwnersWords & { gates: number }): string {
  const verdict = step.task === null ? "Should-run says no, so take no new work. " : "Should-run says yes. ";
  return lines(
    ownersWordsText(step),
    `${step.task === "finish" ? "" : verdict}${taskText(step)}`,
    step.task === null && step.gates > 0 && "If the person is here, call inbox.",
  );
}

/** Hosts show this to the person too. */
export function keepGoingText(goal: string, step: Next, words: OwnersWords): string {
  const order = `Pawl keeps this session on the goal ${goal}. ${taskText(step)} To leave the loop: pawl detach`;
  return lines(order, ownersWordsText(words));
}

/** For the person alone. */
export function letGoText(goal: string, reason: string, openGates: number, t: Translator): string {
  const cards = openGates > 0 ? ` ${t`To answer, ask for Pawl's inbox here, or run in a terminal: pawl inbox`}` : "";
  return `${t`Pawl lets this session stop (${goal}).`} ${line(t.known(reason), 300)}${cards}`;
}

export function refusedEditText(fault: string): string {
  return `Pawl would not accept this edit. ${line(fault, 600)} Keep to the todo's bounds. Only the owner widens a scope: call inbox with a request such as 'goal edit --scope A --scope B'. To undo a change there, use git. To leave the todo: pawl detach`;
}

/** For a scheduler that starts a fresh session each time. The first step costs one call when there is no work. */
export function heartbeatPrompt({ id, project }: { id: string; project: string }, agent: string): string {
  const flags = `--goal ${id} --agent ${shellWord(agent)}`;
  return lines(
    `Take one turn on the Pawl goal ${id}, in ${shellWord(project)}. Use Pawl's tools with goal ${id}, or else the commands shown, each with ${flags}`,
    `1. Call status (pawl quota should-run ${flags}). If should-run says no, end at once: give its reason in one line, and read and change nothing.`,
    "2. If a plan is due, add the next todos with add (pawl todo add TITLE).",
    "3. Call claim (pawl todo claim), and do that one todo.",
    "4. Call complete with a handoff (pawl todo complete TODO, then pawl quota spend-slot). If it is refused, mend the work. If you cannot finish, call update with release (pawl todo update TODO --note TEXT, then pawl quota spend-slot).",
    "Nobody is watching: put any question through ask (pawl ask TITLE), do not call inbox, and end after this turn.",
  );
}
