import type { ContractError } from "../../kernel/contract.ts";
import { SIZE } from "../../kernel/limits.ts";
import type { Said } from "../../kernel/spec/draft.ts";
import { lines } from "../layout.ts";
import { quote } from "./brief-layout.ts";

export interface DraftFacts {
  words: readonly Said[];
  project: string;
  today: string;
  /** The last draft, or the confirmed contract, as a goal file. */
  previous: object | null;
  isConfirmed: boolean;
  /** Faults of the plan that this answer is to mend. */
  repairs: readonly ContractError[];
  /** Why the last answer could not be read. */
  unread: string | null;
  /** Given only to a host that answers in a file, and so is not held to it otherwise. */
  schema: object | null;
}

const RULES = `Turn the owner's words into a goal that can be checked. You have no tools. Do not begin the work.

- Fill a field only from what the owner said or the project shows. Where only the owner can know, leave it empty ("" or []), and say in \`questions\` what to ask. Do not guess to look complete: code checks the draft and asks the owner.
- Each criterion must be something that two people would judge alike. Give a measure in place of words such as "good", "fast" or "professional". Verify by \`check\` where a command can, by \`review\` where a reader of the files can, and otherwise by \`owner\`.
- A check runs in a clean checkout, also before any work. If the work is to create the script that it runs, end it with "|| false".
- Each step has an expected output, and leaves it as files in the project. Every criterion is covered by a step.
- Write in the owner's language.`;

function saidLines({ question, text }: Said): string {
  const answer = text === null ? "They leave this to you: fill it in." : quote(text);
  return question === null ? answer : `Asked: ${question}\n${answer}`;
}

export function draftPrompt(facts: DraftFacts): string {
  const { words, project, today, previous, isConfirmed, repairs, unread, schema } = facts;
  const section = (title: string, body: string): string => `\n## ${title}\n\n${body}`;
  const keep =
    "Give the whole goal again. Change only what the owner's words call for, and keep every other id and text exactly, since work on a step that reads differently is done again.";
  return `${lines(
    `# Pawl draft\n\n${RULES}`,
    section("The owner's words, the oldest first", words.map(saidLines).join("\n\n")),
    section(`The project, on ${today}`, quote(project)),
    previous && section(isConfirmed ? "The goal to amend" : "The last draft", `${keep}\n\n${JSON.stringify(previous)}`),
    repairs.length > 0 &&
      section(
        "Mend these faults of its plan",
        lines(repairs.slice(0, SIZE.page).map(({ code, message }) => `- ${code}: ${message}`)),
      ),
    unread !== null && section("Your last answer could not be read", quote(unread)),
    section(
      "How to answer",
      schema
        ? `Write one JSON object, with no code fence, to the file that $PAWL_RESULT names. Its schema:\n\n${JSON.stringify(schema)}`
        : "With one JSON object under the schema, and no code fence.",
    ),
  )}\n`;
}
