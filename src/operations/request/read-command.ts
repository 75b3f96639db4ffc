import { parse } from "shell-quote";
import { badInput } from "../../kernel/errors.ts";
import { quoted, shellWord } from "../../kernel/text.ts";
import { parseArguments } from "../command-line.ts";
import { parseInput } from "../input.ts";
import type { Operation } from "../operation.ts";
import { loadRequestable, REQUESTABLE_VERBS } from "./requestable.ts";

export interface OwnersCommand {
  /** As the owner would type it. Read again, it gives the same command, so what they approve is what runs. */
  text: string;
  verb: string;
  operation: Operation;
  goal: string | undefined;
  input: Record<string, unknown>;
}

/** Split as a shell would, but nothing is expanded, and no shell ever sees it. */
function wordsOf(text: string): string[] {
  const words = parse(text, (name) => `$${name}`).map((word) => {
    if (typeof word === "string") return word;
    if ("pattern" in word) return word.pattern;
    throw badInput("bad_value", `${quoted(text)} is more than one command.`, "Put quotes around each value.");
  });
  return words.slice(Number(words[0] === "pawl"));
}

export async function readCommand(given: string): Promise<OwnersCommand> {
  const words = wordsOf(given);
  const text = ["pawl", ...words.map(shellWord)].join(" ");
  const verb = REQUESTABLE_VERBS.find((each) => each.split(" ").every((word, i) => words[i] === word));
  if (verb === undefined) {
    const message = `A card can stand only for: ${REQUESTABLE_VERBS.join(", ")}.`;
    throw badInput("not_requestable", message, `The owner can run it in a terminal of their own: ${text}`);
  }
  const operation = await loadRequestable(verb);
  const { input: raw, folder, help } = parseArguments(verb, operation, words.slice(verb.split(" ").length));
  const { goal, agent, key, consumer, ...input } = parseInput(verb, operation, raw);
  if (help || [folder, agent, key, consumer].some((flag) => flag !== undefined)) {
    throw badInput("bad_usage", "A request takes no global flag but --goal.", "Leave the others out.");
  }
  return { text, verb, operation, goal, input };
}
