import type { Contract } from "../../kernel/contract.ts";
import { hasOwnWords } from "../../kernel/contract.ts";
import type { Gate } from "../../kernel/gate.ts";
import type { Goal } from "../../kernel/goal.ts";
import { SIZE } from "../../kernel/limits.ts";
import { proofOf, standingOf } from "../../kernel/proof.ts";
import type { Note } from "../../kernel/slice.ts";
import { clipBytes } from "../../kernel/text.ts";
import { checksOf, type Todo } from "../../kernel/todo.ts";
import type { Role, Turn } from "../../kernel/turn.ts";
import { type Lines, lines } from "../layout.ts";
import { type NoteJson, withNotes } from "../note-json.ts";
import { plain } from "../plain.ts";
import { authorityLine, correctionsSection, item, laidOut, noteSections, quote, type Section } from "./brief-layout.ts";
import type { ErrandBrief } from "./errand-brief.ts";
import { firstFailures } from "./first-failures.ts";

export interface BriefFacts {
  goal: Goal;
  turn: Turn;
  todo: Todo | null;
  /** For a work turn, what the todo comes after. For a plan turn, the goal's other todos. */
  related: Todo[];
  answers: Gate[];
  /** The most relevant first. */
  notes: NoteJson[];
  /** Newest first. */
  corrections: Note[];
  /** What monitors saw. */
  news: string[];
  /** Why the last attempt was refused, or else what a red check last printed. */
  failure: { title: string; reason: string; output: string } | null;
  hasKeptEdits: boolean;
  conflicts: string[];
  answersInFile: boolean;
  /** What the todo's capability adds. */
  errand?: ErrandBrief | undefined;
}

const JSON_PROSE_BYTES = 1_500;

const TASKS: Partial<Record<Role, string>> = {
  work: "Do the todo below, in the current folder. Pawl then runs the checks itself on a clean copy of your files, and keeps the work only if they agree.",
  plan: "Plan; do not edit, since edits in this turn are thrown away. Read what you need, then return `todos`: small steps, each of which fits one turn.",
  repair:
    "Something stops all work on this goal. Make the smallest change in the current folder that mends it, and nothing else.",
};

function howToAnswer({ answersInFile, turn }: BriefFacts): string {
  return lines(
    answersInFile ? "Write one JSON object to the file that $PAWL_RESULT names." : "End with the structured result.",
    "Its `outcome` is one of:",
    turn.role === "plan"
      ? "- `done`, with `todos`: each has a `title`, and may have `paths`, `covers` and `after` (earlier titles or todo ids)"
      : [
          "- `done`: it is finished, and its check passes",
          "- `progress`: a useful part is finished; say in `handoff` what is left",
          turn.role === "work" && "- `replan`: it is too large, or the wrong thing to do",
          turn.role === "work" && "- `repair`: something outside this todo is broken",
        ],
    "- `ask`, with `questions`: only the owner can decide",
    "- `wait`, with `retry_at`: nothing can be done before then",
    "Add a short `summary`. Tests and their settings are protected: add tests freely, but weaken none. If one is wrong, correct it and `ask`. You need not commit.",
  );
}

export function researchLines({ research }: Contract): Lines {
  if (!research) return [];
  return [
    `Targets: ${research.targets.join("; ")}`,
    `Dimensions: ${research.dimensions.join("; ")}`,
    `As of: ${research.asOf}`,
    `Sources: ${research.sourceRequirements.join("; ")}`,
    `Format: ${research.deliverableFormat}`,
    `Audience: ${research.audience}`,
  ];
}

function goalLines({ goal }: BriefFacts): Lines {
  const { contract } = goal;
  const criteria = contract.criteria.map((criterion) => {
    const state = standingOf(goal, criterion).proven ? "passes, and must keep passing" : proofOf(goal, criterion);
    const { id, text, check, verify } = criterion;
    if (check === null)
      return item(`${id}: ${text} (${verify === "review" ? "a reviewer" : "the owner"} judges it at the end)`);
    return item(`${id}: ${hasOwnWords(criterion) ? `${text}: ` : ""}\`${check}\` (${state})`);
  });
  return [
    researchLines(contract),
    criteria.length > 0 && ["The goal is done when these pass:", criteria],
    contract.scope.length > 0 && `Change only files in: ${contract.scope.join(", ")}`,
    contract.protect.length > 0 && `Protected, like the tests: ${contract.protect.join(", ")}`,
    contract.unprotect.length > 0 && `Not protected: ${contract.unprotect.join(", ")}`,
    contract.guards.length > 0 && ["Guards:", contract.guards.map(item)],
    authorityLine(contract),
    contract.allow.length > 0 && `Beside the checks, you may use: ${contract.allow.join(", ")}`,
  ];
}

function todoLines({ goal, todo, turn, hasKeptEdits, conflicts }: BriefFacts): Lines {
  if (!todo) return [turn.title];
  const checks = checksOf(todo, goal.contract);
  return [
    `${todo.id}: ${todo.title}`,
    turn.role === "plan" &&
      `Split this todo. ${todo.planDue ?? ""} It stays, with its check, and comes after the parts.`,
    checks.length > 0 && `Its check: ${checks.map((check) => `\`${check}\``).join(", ")}`,
    todo.covers.length > 0 && `It covers: ${todo.covers.join(", ")}`,
    todo.paths.length > 0 && `Its files: ${todo.paths.join(", ")}`,
    turn.role === "work" && `This is attempt ${turn.attempt}.`,
    hasKeptEdits &&
      !todo.merges &&
      // An errand's first turn starts from a trial that its capability chose, which is nothing to mend.
      (!todo.errand || turn.attempt > 1) &&
      "The last attempt's edits are still in the folder, and are not accepted yet. Mend or undo them.",
    conflicts.length > 0 && `They conflict with newer work. Resolve the markers in: ${conflicts.join(", ")}`,
    todo.expectedOutput?.includes("\n")
      ? ["Expected output, and details:", quote(todo.expectedOutput)]
      : todo.expectedOutput && `Expected output: ${todo.expectedOutput}`,
  ];
}

function sectionsOf(facts: BriefFacts): Section[] {
  const { goal, todo, turn, related, answers, notes, corrections, news, failure } = facts;
  const handoff = todo?.handoff ?? goal.handoff;
  const output = plain(failure?.output ?? "");
  const answer = ({ title, answer, status }: Gate): string =>
    item(`${title}\n${status === "defaulted" ? "Its default was taken" : "The owner answered"}: ${answer}`);
  const produced = ({ id, title, status, summary }: Todo): string =>
    item(`${id} (${status}): ${title}${summary ? `\n${quote(summary)}` : ""}`);
  return [
    { title: "Goal", body: goal.contract.objective, weight: 3 },
    { title: "Contract", body: lines(goalLines(facts)), weight: 4 },
    correctionsSection(corrections),
    { title: todo ? "Todo" : "Why this turn", body: lines(todoLines(facts)), weight: 4 },
    ...(facts.errand?.sections ?? []),
    { title: "Answers", body: lines(answers.map(answer)), weight: 3 },
    { title: failure?.title ?? "", body: failure?.reason ?? "", weight: 2 },
    { title: "The first failures in its output", body: quote(firstFailures(output)), weight: 4 },
    { title: "The end of its output", body: quote(output), weight: 5, keep: "end" },
    { title: "Handoff from an earlier turn", body: quote(handoff ?? ""), weight: 3 },
    { title: turn.role === "work" ? "Done before this" : "Other todos", body: lines(related.map(produced)), weight: 2 },
    { title: "What monitors saw", body: news.map(quote).join("\n\n"), weight: 2 },
    ...noteSections(notes),
  ];
}

export function briefText(facts: BriefFacts, fullFile: string): { prompt: string; full: string } {
  const { turn, errand } = facts;
  const task = errand?.task ?? TASKS[turn.role] ?? "";
  return laidOut(
    { role: turn.role, task, sections: sectionsOf(facts), answer: lines(howToAnswer(facts), errand?.answer) },
    fullFile,
  );
}

/** The brief for programs. Output and handoff are cut, since the Markdown beside it has the whole. */
export function briefJson({ goal, turn, todo, failure, answers, corrections, notes, errand }: BriefFacts): object {
  const { contract } = goal;
  const handoff = todo?.handoff ?? goal.handoff;
  const brief = {
    role: turn.role,
    turn: turn.id,
    attempt: turn.attempt,
    goal: {
      id: goal.id,
      objective: contract.objective,
      scope: contract.scope,
      guards: contract.guards,
      authority_sources: contract.authoritySources,
      criteria: contract.criteria.map((c) => ({ id: c.id, text: c.text, check: c.check, proof: proofOf(goal, c) })),
    },
    todo: todo && {
      id: todo.id,
      title: todo.title,
      paths: todo.paths,
      checks: checksOf(todo, contract),
      expected_output: todo.expectedOutput,
      covers: todo.covers,
    },
    answers: answers.slice(0, 3).map(({ title, answer }) => ({
      question: clipBytes(title, SIZE.title),
      answer: clipBytes(answer ?? "", SIZE.title),
    })),
    corrections: corrections.slice(0, 5).map(({ text }) => clipBytes(text, SIZE.title)),
    handoff: handoff && clipBytes(handoff, JSON_PROSE_BYTES),
    failure: failure && { reason: failure.reason, output: clipBytes(failure.output, JSON_PROSE_BYTES, "end") },
    ...errand?.json,
  };
  return withNotes(brief, notes);
}
