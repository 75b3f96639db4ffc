import * as z from "zod/mini";
import { checkedOf } from "../kernel/contract.ts";
import { SIZE } from "../kernel/limits.ts";
import type { Said, Source, Suggestion } from "../kernel/spec/draft.ts";
import { sourceOf, textOf, wronglyDropped } from "../kernel/spec/sources.ts";
import type { Spec } from "../kernel/spec/spec.ts";
import { asText } from "../kernel/text.ts";
import { goalFileOf, specFrom } from "./goal-file.ts";
import { RESEARCH_KEYS } from "./goal-keys.ts";

const said = <Schema extends z.ZodMiniType>(schema: Schema, text: string): Schema => schema.check(z.describe(text));
const text = (description: string): z.ZodMiniString => said(z.string(), description);
const texts = (description: string): z.ZodMiniArray<z.ZodMiniString> => said(z.array(z.string()), description);

const QUESTIONS = z.array(
  z.object({ field: z.string(), question: z.string(), answers: texts("Up to three likely ones") }),
);
const QUOTES = z.array(z.object({ field: z.string(), quote: text("Copied exactly") }));

/** Nothing in it is optional or nullable, since services limit how much of a strict schema may be. */
const CANDIDATE = z.object({
  goal: text("The objective, in one or two sentences"),
  research: said(z.boolean(), "True when the result is a study or a report, and not a change to a program"),
  targets: texts("Research: what is studied"),
  dimensions: texts("Research: in what respects"),
  as_of: text("Research: the date that it must hold for, as YYYY-MM-DD"),
  source_requirements: texts("Research: which sources it may rest on"),
  deliverable_format: text("Research: the form of the result"),
  audience: text("Research: who reads it"),
  scope: texts("Globs of the files that may change. None means all"),
  guards: texts("Rules that the owner set"),
  authority_sources: texts("Files or URLs that outrank a model's memory"),
  allow: texts('"web", and commands that agents need beside the checks'),
  acceptance_criteria: z.array(
    z.object({
      id: text("C1, C2, …"),
      text: text("One condition of done that two people would judge alike"),
      verify: z.enum(["check", "review", "owner"]),
      check: text("For verify: check, a shell command that exits 0 when it holds"),
    }),
  ),
  plan_steps: z.array(
    z.object({
      id: text("P1, P2, …"),
      goal: text("Work for one sitting"),
      depends_on: texts("Ids of steps"),
      expected_output: text("What it leaves behind: a file's path where it can be"),
      covers: texts("Ids of criteria"),
      paths: texts("Globs of the files that it changes"),
      check: text("A shell command that shows this step to be done"),
    }),
  ),
  missing: texts("Fields that only the owner can fill"),
  questions: said(QUESTIONS, "For each of those, what to ask"),
  quotes: said(QUOTES, "For each field that you filled from the owner's words or the project's summary, the passage"),
  removed: texts("Fields of the last draft from which the owner has since taken something out"),
});

export function candidateSchema(): object {
  return z.toJSONSchema(CANDIDATE);
}

/** What a candidate is read against. */
export interface Grounds {
  previous: Spec;
  sources: Record<string, Source>;
  /** The keys that the candidate may not change. */
  isFixed: (key: string) => boolean;
  /** All of the owner's words, of which `previous` was made from the first `heard`. */
  words: readonly Said[];
  heard: number;
  /** The project's summary. */
  project: string;
}

export interface Candidate {
  spec: Spec;
  sources: Record<string, Source>;
  suggestions: Suggestion[];
}

/** What grants something is the owner's only if they spelt it out. */
const GRANTS = ["allow", "setup", "probe", "unprotect", "copy"];

/** Fields that hold the owner's words as they are. One that the model leaves empty takes the answer to its card. */
const TOLD = [...RESEARCH_KEYS, "guards", "authority_sources"];

type File = Record<string, unknown>;

function isEmpty(value: unknown): boolean {
  return (
    value === undefined ||
    value === null ||
    String(typeof value === "object" ? Object.keys(value) : value).trim() === ""
  );
}

/** The goal file's keys that hold something. */
export function filledKeys(spec: Spec): string[] {
  return Object.entries(goalFileOf("", spec)).flatMap(([key, value]) =>
    isEmpty(value) || value === "none" ? [] : key,
  );
}

function quoteFor(given: File, key: string): string | undefined {
  return z.safeParse(QUOTES, given.quotes).data?.find(({ field }) => field === key)?.quote;
}

/** What was settled stays settled: a field that the model leaves empty keeps its value, unless the owner took it back. */
function merged(given: File, { previous, isFixed, words, heard }: Grounds): File {
  const removed = [given.removed].flat();
  const old = goalFileOf("", previous) as File;
  const kept = Object.entries(old).filter(
    ([key]) => key !== "id" && (isFixed(key) || (isEmpty(given[key]) && !removed.includes(key))),
  );
  const open = Object.entries(given).filter(([key]) => key !== "id" && !isFixed(key));
  const file = Object.fromEntries([...open, ...kept]);
  for (const key of TOLD.filter((key) => !isFixed(key) && !removed.includes(key))) {
    const answer = words.findLast(({ field }) => field === key)?.text ?? "";
    const [was, items] = [old[key], [given[key]].flat().filter((item) => !isEmpty(item))];
    if (Array.isArray(was)) file[key] = [...wronglyDropped(key, was, items.map(asText), words, heard), ...items];
    if (isEmpty(file[key]) && answer !== "" && answer.length <= SIZE.title) file[key] = answer;
  }
  return file;
}

/** A model is not asked for a step's priority or doer, or when a check runs, so its silence changes none of them. */
function keepUnasked({ contract, steps }: Spec, previous: Spec): void {
  const olds = new Map(previous.steps.map((step) => [step.id, step]));
  for (const step of steps) {
    const old = olds.get(step.id);
    if (old) Object.assign(step, { priority: old.priority, for: old.for });
  }
  for (const criterion of checkedOf(contract))
    criterion.at = previous.contract.criteria.find(({ check }) => check === criterion.check)?.at ?? criterion.at;
}

/** A model's answer as a spec, or why it has not the shape of one. Its own view of what is missing is not read. */
export function readCandidate(value: unknown, grounds: Grounds): Candidate | { fault: string } {
  const { previous, words, project } = grounds;
  const faultIn = ({ faults }: ReturnType<typeof specFrom>): string =>
    faults
      .slice(0, 3)
      .map(({ message }) => message)
      .join(" ");
  const given = value as File;
  const alone = faultIn(specFrom(value, previous.contract, "candidate"));
  const read = alone
    ? undefined
    : specFrom(merged(given, grounds), previous.contract, "candidate", undefined, previous.steps);
  if (!read || read.faults.length > 0) return { fault: read ? faultIn(read) : alone };

  const { spec } = read;
  keepUnasked(spec, previous);
  const { allow, research } = spec.contract;
  if (research && !previous.contract.research && !allow.includes("web")) spec.contract.allow = [...allow, "web"];
  const [before, after] = [previous, spec].map((each) => goalFileOf("", each) as File);
  const sources = filledKeys(spec).map((key) => {
    const earlier = JSON.stringify(before?.[key]) === JSON.stringify(after?.[key]) ? grounds.sources[key] : undefined;
    const quote = GRANTS.includes(key) ? undefined : quoteFor(given, key);
    return [key, earlier && earlier !== "assumed" ? earlier : sourceOf(after?.[key], quote, textOf(words), project)];
  });
  return {
    spec,
    sources: Object.fromEntries(sources),
    suggestions: z.safeParse(QUESTIONS, given.questions).data ?? [],
  };
}
