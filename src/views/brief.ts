import type { Contract } from "../kernel/contract.ts";
import type { Gate } from "../kernel/gate.ts";
import type { Goal } from "../kernel/goal.ts";
import { SIZE } from "../kernel/limits.ts";
import { proofOf, standingOf } from "../kernel/proof.ts";
import type { Note } from "../kernel/slice.ts";
import { byteLength, clipBytes } from "../kernel/text.ts";
import { checksOf, type Todo } from "../kernel/todo.ts";
import type { Role, Turn } from "../kernel/turn.ts";
import { firstFailures } from "./first-failures.ts";
import { type Lines, lines } from "./layout.ts";
import { NOTE_BYTES, type NoteJson, withinBrief } from "./note-json.ts";
import { noteLabel } from "./note-text.ts";
import { plain } from "./plain.ts";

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
}

interface Section {
  title: string;
  body: string;
  /** Its share of the room when not everything fits. */
  weight: number;
  keep?: "end";
  /** Its lines, where each must keep a share of the room. */
  parts?: string[];
  /** What is cut in place of the body, when that does not fit. */
  short?: string;
}

/** Agents' words and programs' output are set off, so that they cannot pose as a section of the brief. */
export function quote(text: string): string {
  return text.trim() === "" ? "" : plain(text).trimEnd().replace(/^/gm, "> ");
}

function item(text: string): string {
  return `- ${text.replaceAll("\n", "\n  ")}`;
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
    return item(`${id}: ${text === `${check} passes` ? "" : `${text}: `}\`${check}\` (${state})`);
  });
  return [
    researchLines(contract),
    criteria.length > 0 && ["The goal is done when these pass:", criteria],
    contract.scope.length > 0 && `Change only files in: ${contract.scope.join(", ")}`,
    contract.protect.length > 0 && `Protected, like the tests: ${contract.protect.join(", ")}`,
    contract.unprotect.length > 0 && `Not protected: ${contract.unprotect.join(", ")}`,
    contract.guards.length > 0 && ["Guards:", contract.guards.map(item)],
    contract.authoritySources.length > 0 && `These outrank your memory: ${contract.authoritySources.join(", ")}`,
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
      "The last attempt's edits are still in the folder, and are not accepted yet. Mend or undo them.",
    conflicts.length > 0 && `They conflict with newer work. Resolve the markers in: ${conflicts.join(", ")}`,
    todo.expectedOutput && `Expected output: ${todo.expectedOutput}`,
  ];
}

/** Only the label is Pawl's own line. When room is short, one long note must not push out those after it. */
function noteSection(title: string, notes: NoteJson[], weight: number): Section {
  const entries = notes.map((note) => `${noteLabel(note)}\n${quote(note.text)}`);
  const short = entries.map((entry) => clipBytes(entry, NOTE_BYTES));
  return { title, body: entries.join("\n\n"), short: short.join("\n\n"), weight };
}

function sectionsOf(facts: BriefFacts): Section[] {
  const { goal, todo, turn, related, answers, notes, corrections, news, failure } = facts;
  const handoff = todo?.handoff ?? goal.handoff;
  const output = plain(failure?.output ?? "");
  const answer = ({ title, answer, status }: Gate): string =>
    item(`${title}\n${status === "defaulted" ? "Its default was taken" : "The owner answered"}: ${answer}`);
  const produced = ({ id, title, status, summary }: Todo): string =>
    item(`${id} (${status}): ${title}${summary ? `\n${quote(summary)}` : ""}`);
  const corrected = [...new Set(corrections.map(({ text }) => plain(item(text))))];
  const [pinned, others] = [notes.filter((note) => note.pinned), notes.filter((note) => !note.pinned)];
  const sections: Section[] = [
    { title: "Goal", body: goal.contract.objective, weight: 3 },
    { title: "Contract", body: lines(goalLines(facts)), weight: 4 },
    { title: "Corrections from the owner, the newest first", body: lines(corrected), parts: corrected, weight: 24 },
    { title: todo ? "Todo" : "Why this turn", body: lines(todoLines(facts)), weight: 4 },
    { title: "Answers", body: lines(answers.map(answer)), weight: 3 },
    { title: failure?.title ?? "", body: failure?.reason ?? "", weight: 2 },
    { title: "The first failures in its output", body: quote(firstFailures(output)), weight: 4 },
    { title: "The end of its output", body: quote(output), weight: 5, keep: "end" },
    { title: "Handoff from an earlier turn", body: quote(handoff ?? ""), weight: 3 },
    { title: turn.role === "work" ? "Done before this" : "Other todos", body: lines(related.map(produced)), weight: 2 },
    { title: "What monitors saw", body: news.map(quote).join("\n\n"), weight: 2 },
    noteSection("Pinned notes", pinned, 4),
    noteSection("Notes that may apply", others, 3),
  ];
  return sections.map((section) => ({ ...section, body: plain(section.body) })).filter(({ body }) => body !== "");
}

/** Short sections stay whole. The long ones share what is left, by weight. */
function fitted(sections: Section[], bytes: number): Section[] {
  const need = ({ body, weight }: Section): number => byteLength(body) / weight;
  const bodies = new Map<Section, string>();
  let [room, weights] = [bytes, sections.reduce((sum, { weight }) => sum + weight, 0)];
  for (const section of sections.toSorted((a, b) => need(a) - need(b))) {
    const share = Math.floor((room * section.weight) / weights);
    const parts = section.parts?.map((body) => ({ title: "", body, weight: 1 }));
    const shared = parts && fitted(parts, share - parts.length + 1).map(({ body }) => body);
    const whole = byteLength(section.body) > share ? (section.short ?? section.body) : section.body;
    const body = clipBytes(shared ? lines(shared) : whole, share, section.keep);
    bodies.set(section, body);
    [room, weights] = [room - byteLength(body), weights - section.weight];
  }
  return sections.map((section) => ({ ...section, body: bodies.get(section) ?? "" }));
}

/** The brief within its limit, and the whole of it, which belongs in `fullFile`. They are equal when it all fits. */
export function briefText(facts: BriefFacts, fullFile: string): { prompt: string; full: string } {
  const sections = sectionsOf(facts);
  const render = (parts: Section[], footnote: string | false): string =>
    `${lines(
      `# Pawl ${facts.turn.role} turn\n\n${TASKS[facts.turn.role] ?? ""}`,
      parts.map(({ title, body }) => `\n## ${title}\n\n${body}`),
      `\n## How to answer\n\n${howToAnswer(facts)}`,
      footnote,
    )}\n`;
  const full = render(sections, false);
  if (byteLength(full) <= SIZE.briefBytes) return { prompt: full, full };
  const footnote = `\nParts marked … were cut to fit. The whole brief is in ${fullFile}`;
  const frame = render(
    sections.map((section) => ({ ...section, body: "" })),
    footnote,
  );
  return { prompt: render(fitted(sections, SIZE.briefBytes - byteLength(frame)), footnote), full };
}

/** The brief for programs. Output and handoff are cut, since the Markdown beside it has the whole. */
export function briefJson({ goal, turn, todo, failure, corrections, notes }: BriefFacts): object {
  const { contract } = goal;
  const handoff = todo?.handoff ?? goal.handoff;
  return {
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
    corrections: corrections.slice(0, 5).map(({ text }) => clipBytes(text, SIZE.title)),
    notes: withinBrief(notes),
    handoff: handoff && clipBytes(handoff, JSON_PROSE_BYTES),
    failure: failure && { reason: failure.reason, output: clipBytes(failure.output, JSON_PROSE_BYTES, "end") },
  };
}
