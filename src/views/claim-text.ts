import { facts, type Lines } from "./layout.ts";
import type { BriefNotes } from "./note-json.ts";
import { briefNoteLines } from "./note-text.ts";
import { line } from "./plain.ts";
import type { TodoJson } from "./todo-json.ts";
import { expectedOf } from "./todo-text.ts";
import type { TurnJson } from "./turn-json.ts";

export interface Claimed extends BriefNotes {
  todo: TodoJson;
  turn: TurnJson;
  /** What the last turn said that the next should know. */
  handoff: string | null;
  /** The owner's corrections, newest first. */
  corrections: string[];
  /** What the monitors that held this todo saw. */
  news: string[];
  /** The answers to the gates that held this todo, and then to the goal's latest questions. */
  answers: { question: string; answer: string | null }[];
}

export function claimedLines({ todo, turn, handoff, answers, corrections, news, ...notes }: Claimed): Lines {
  const expected = expectedOf(todo);
  const about = facts(
    {
      Turn: `${turn.id}, until ${turn.expires_at}`,
      Check: todo.check && line(todo.check, 400),
      Expected: expected.value,
      Corrections: line(corrections.join("; "), 2_000),
      "Monitors saw": line(news.join("; "), 1_000),
      Handoff: handoff && line(handoff, 1_000),
      "Last failure": todo.last_failure && line(todo.last_failure, 400),
      Answers: line(answers.map(({ question, answer }) => `${question} ${answer}`).join("; "), 1_000),
    },
    "  ",
  );
  return [
    `Claimed ${todo.id}: ${line(todo.title, 500)}`,
    about,
    briefNoteLines(notes).map((row) => `  ${row}`),
    expected.passage,
  ];
}
