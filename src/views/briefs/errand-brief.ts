import type { Contract } from "../../kernel/contract.ts";
import type { Note } from "../../kernel/slice.ts";
import type { Role } from "../../kernel/turn.ts";
import { lines } from "../layout.ts";
import type { NoteJson } from "../note-json.ts";
import { authorityLine, correctionsSection, item, laidOut, noteSections, type Section } from "./brief-layout.ts";

/** What a capability tells the host of one of its errands. */
export interface ErrandBrief {
  task: string;
  /** When all do not fit, each gets room by its `weight`. The rest goes in a file that the brief names. */
  sections?: Section[];
  /** How to answer. */
  answer?: string | undefined;
  /** The JSON Schema of its answer. Work that has one only answers, so it cannot ask or wait and take another turn. */
  schema?: object;
  /** For other work, more keys of its result, each with its JSON Schema. */
  keys?: Record<string, object>;
  /** What the notes that apply are chosen by. */
  about?: { words: string; paths: string[] };
  /** More keys of the brief for programs. */
  json?: object;
}

/** Its host gives an answer, and not the result of a todo. */
export function isAnswered(role: Role, { schema }: ErrandBrief): boolean {
  return role !== "work" || schema !== undefined;
}

/** A host that answers in a file is held to no schema, so without the capability's own words it is shown that. */
export function answerText({ answer, schema, keys }: ErrandBrief): string | undefined {
  if (answer !== undefined || !(schema ?? keys)) return answer;
  return schema
    ? `It must fit this JSON Schema: ${JSON.stringify(schema)}`
    : `Add these keys, each of which must fit its JSON Schema: ${JSON.stringify(keys)}`;
}

interface Asking {
  role: Role;
  errand: ErrandBrief;
  /** Null outside a goal. */
  contract: Contract | null;
  corrections: readonly Note[];
  notes: readonly NoteJson[];
  /** Why its last answer could not be read. */
  failure: string | null;
  answersInFile: boolean;
}

/** The brief of a host that only answers. It hears nothing of what any agent claimed for its work. */
export function askingText(asking: Asking, fullFile: string): { prompt: string; full: string } {
  const { role, errand, contract, corrections, failure, answersInFile } = asking;
  const terms = contract && [
    contract.objective,
    contract.guards.map((guard) => item(`Guard: ${guard}`)),
    authorityLine(contract),
    contract.allow.length > 0 && `You may use: ${contract.allow.join(", ")}`,
  ];
  const sections = [
    { title: "Goal", body: lines(terms), weight: 3 },
    correctionsSection(corrections),
    { title: "Why the last attempt failed", body: failure ?? "", weight: 2 },
    ...noteSections(asking.notes),
    ...(errand.sections ?? []),
  ];
  const how = answersInFile
    ? "Write one JSON object to the file that $PAWL_RESULT names."
    : "Answer with one JSON object.";
  return laidOut({ role, task: errand.task, sections, answer: `${how} ${answerText(errand) ?? ""}` }, fullFile);
}
