import { BATCH_SIZE, folded } from "../attention.ts";
import type { ContractError } from "../contract.ts";
import { iso } from "../duration.ts";
import type { Gate, GateOption } from "../gate.ts";
import { isUnconfirmed } from "../goal.ts";
import type { GoalState } from "../goal-state.ts";
import { SIZE } from "../limits.ts";
import type { Draft, Suggestion } from "../spec/draft.ts";
import { isAboutIntent } from "../spec/spec-errors.ts";
import { clip, oneLine, quoted } from "../text.ts";
import { openGates, raise, withdraw } from "./gates.ts";
import { options } from "./own-gates.ts";

/** In the order in which they are asked. */
const QUESTIONS: Record<string, string> = {
  goal: "What is to be achieved?",
  targets: "What exactly is to be studied?",
  dimensions: "In what respects is it to be compared?",
  acceptance_criteria: "How will you know that it is done?",
  as_of: "As of which date must it hold?",
  source_requirements: "Which sources may it rest on?",
  deliverable_format: "In what form do you want it?",
  audience: "Who will read it?",
};

const LEAVE_IT = options({ assume: "Let the model choose. You see its choice before you confirm" });
const WHY = "The goal cannot be confirmed without this. Your own words answer it too.";
const MOST_SUGGESTIONS = 3;

interface Topic {
  field: string;
  title: string;
  detail: string[];
  answers: string[];
}

/** All faults of one field are one question. */
function topicsOf(errors: readonly ContractError[], suggestions: readonly Suggestion[], now: number): Topic[] {
  const usual: Record<string, string[]> = { as_of: [iso(now).slice(0, 10)], deliverable_format: ["Markdown"] };
  return Object.entries(QUESTIONS).flatMap(([field, title]) => {
    const faults = errors.filter((error) => (error.field ?? "acceptance_criteria").split(".")[0] === field);
    const { question = null, answers = [] } = suggestions.find((each) => each.field === field) ?? {};
    const vague = faults.filter(({ code }) => code === "vague_criterion").map(({ message }) => message);
    const detail = [
      ...vague.slice(0, SIZE.questionsPerTurn),
      ...(question ? [`The model asks ${quoted(question, 300)}`] : []),
    ];
    return faults.length > 0 ? [{ field, title, detail, answers: [...answers, ...(usual[field] ?? [])] }] : [];
  });
}

function together(topics: readonly Topic[]): Omit<Topic, "field"> {
  const suggested = topics.flatMap(({ field, answers: [first] }) => (first ? `${field}: ${first}` : []));
  // A suggestion that settles only some of it would cost another round.
  const answers = suggested.length === topics.length ? [suggested.join("; ")] : [];
  const detail = topics.flatMap(({ title, detail }) => [title, ...detail]);
  return { title: "What else should be settled?", detail, answers };
}

function choicesOf(answers: readonly string[], fixed: GateOption[]): GateOption[] {
  const values = answers.map((answer) => clip(oneLine(answer), SIZE.title));
  const keys = values.map(folded);
  const distinct = values.filter(
    (value, i) => keys.indexOf(folded(value)) === i && !fixed.some(({ value }) => value === keys[i]),
  );
  return [...distinct.slice(0, MOST_SUGGESTIONS).map((value) => ({ value, label: value })), ...fixed];
}

/** A draft's faults as at most one batch of cards. Those of its plan are asked about only when no other is left. */
export function raiseClarifyGates(state: GoalState, { id, errors }: Draft, suggestions: readonly Suggestion[]): void {
  const holds = isUnconfirmed(state.goal) ? "goal" : "nothing";
  const fixed = holds === "goal" ? LEAVE_IT : [...LEAVE_IT, ...options({ reject: "Keep the contract as it is" })];
  const topics = topicsOf(errors.filter(isAboutIntent), suggestions, state.now);
  const asked =
    topics.length > BATCH_SIZE ? [...topics.slice(0, BATCH_SIZE - 1), together(topics.slice(BATCH_SIZE - 1))] : topics;
  for (const [i, { title, detail, answers }] of asked.entries()) {
    const asking = {
      title,
      detail: [WHY, ...detail].join("\n"),
      options: choicesOf(answers, fixed),
    };
    raise(state, `${id} ${i}`, { cause: "clarify", ...asking }, holds);
  }
  if (asked.length > 0) return;
  const detail = [WHY, ...errors.slice(0, SIZE.questionsPerTurn).map(({ message }) => message)].join("\n");
  raise(
    state,
    id,
    { cause: "clarify", title: "The plan has faults. How should they be mended?", detail, options: fixed },
    holds,
  );
}

/** An answer is one more thing that the owner has said. The next draft is made from it. */
export function answerClarify(state: GoalState, answer: string, _todos: unknown, { title, detail }: Gate): void {
  const { goal } = state;
  if (answer === "reject" && !isUnconfirmed(goal)) {
    goal.drafting = null;
    withdraw(state, openGates(state, ["clarify"]), "The contract stays as it is.");
  }
  const question = [title, ...detail.split("\n").slice(1)].join(" ");
  const field = Object.keys(QUESTIONS).find((key) => QUESTIONS[key] === title);
  goal.drafting?.words.push({ question, field, text: answer === "assume" ? null : answer });
}
