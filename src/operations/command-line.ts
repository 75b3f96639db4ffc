import { Command, Option } from "commander";
import { badInput } from "../kernel/errors.ts";
import { didYouMean, nearest, quoted, shellWord } from "../kernel/text.ts";
import { type FieldInfo, infoOf } from "./fields.ts";
import { COMMON, flagOf } from "./input.ts";
import type { Operation } from "./operation.ts";

export interface Arguments {
  input: Record<string, unknown>;
  folder: string | undefined;
  help: boolean;
}

type Flag = Pick<FieldInfo, "help" | "value" | "repeats" | "numeric">;

const SURFACE_FLAGS: Record<string, Flag> = {
  "-C": { value: "DIR", help: "Act as if started in this folder" },
  "--json": { value: null, help: "Print one JSON object; progress goes to stderr" },
  "--debug": { value: null, help: "Show a stack trace with an error" },
  "-h, --help": { value: null, help: "Show this help" },
};

/** Other spellings, each with the fields that it may stand for. The first that the operation has is meant. */
const ALIASES: Record<string, readonly string[]> = {
  "--goal-id": ["goal"],
  "--agent-id": ["agent"],
  "--claimed-by": ["agent"],
  "--todo-id": ["todo"],
  "--text": ["title", "objective", "note", "evidence", "next_action", "value"],
};

function typedValue({ numeric }: Flag, text: string): string | number {
  return numeric && /^-?(\d+\.?\d*|\.\d+)$/.test(text) ? Number(text) : text;
}

/** The one command that was invoked. Parsing it fills `values`, by field name or else by flag. */
export function buildCommand(verb: string, operation: Operation, values: Record<string, unknown> = {}): Command {
  const command = new Command(`pawl ${verb}`).description(`${operation.summary}.`).helpOption(false);
  const add = (flags: string, name: string, flag: Flag, group: string | null): void => {
    const option = new Option(
      flag.value === null ? flags : `${flags} <${flag.value}>`,
      flag.help + (flag.repeats ? ". Repeats" : ""),
    );
    // `--no-block` is a switch of its own, not the opposite of a `--block`.
    option.negate = false;
    command.addOption(group === null ? option.hideHelp() : option.helpGroup(group));
    command.on(`option:${option.name()}`, (text: string) => {
      const value = flag.value === null ? true : typedValue(flag, text);
      if (flag.repeats) values[name] = [...((values[name] as unknown[]) ?? []), value];
      else if (values[name] === undefined || values[name] === value) values[name] = value;
      else
        throw badInput(
          "bad_usage",
          `${flags} is given twice: ${quoted(values[name])} and ${quoted(value)}.`,
          "Give it once.",
        );
    });
  };

  const fields = { ...operation.fields, ...COMMON };
  for (const [name, schema] of Object.entries(operation.fields)) {
    const info = infoOf(schema);
    if (!operation.positional?.includes(name)) add(flagOf(name), name, info, "Flags:");
    else command.argument(`[${info.value}]`, info.help);
  }
  for (const [name, schema] of Object.entries(COMMON)) add(flagOf(name), name, infoOf(schema), "Global flags:");
  for (const [flags, flag] of Object.entries(SURFACE_FLAGS)) add(flags, flags, flag, "Global flags:");
  if (!operation.fields.format) add("--format", "--format", { value: "FORMAT", help: "" }, null);
  add("--execute", "--execute", { value: null, help: "" }, null);
  for (const [alias, names] of Object.entries(ALIASES)) {
    const name = names.find((name) => name in fields);
    if (name) add(alias, name, { value: "X", help: "" }, null);
  }
  return command;
}

function unknownFlag(verb: string, command: Command, typed: string): Error {
  const flag = typed.split("=")[0] ?? typed;
  const known = command.options.filter(({ hidden }) => !hidden).map(({ long, short }) => long ?? short ?? "");
  const meant = nearest(
    flag.replace(/^-+/, ""),
    known.map((name) => name.replace(/^-+/, "")),
  );
  const hint = meant
    ? `Did you mean ${known.find((name) => name.replace(/^-+/, "") === meant)}? `
    : "Put -- before text that starts with a dash. ";
  return badInput("unknown_flag", `pawl ${verb} has no flag ${quoted(flag)}.`, `${hint}See: pawl ${verb} --help`);
}

/**
 * Sorts the arguments into flags, each with its value, and words. Commander alone would take the `--json` of
 * `--check --json` for a command, and read the sentence "-h is broken" as a row of switches.
 */
function sortArguments(verb: string, command: Command, argv: readonly string[]): { flags: string[]; words: string[] } {
  const optionOf = (word: string): Option | undefined =>
    command.options.find(({ long, short }) => word === short || word.split("=")[0] === long);
  const help = `See: pawl ${verb} --help`;
  const [flags, words, rest]: [string[], string[], string[]] = [[], [], [...argv]];
  for (let word = rest.shift(); word !== undefined && word !== "--"; word = rest.shift()) {
    const option = optionOf(word);
    if (!option) {
      // A dash before a sentence or a number is text, and so is whatever a setting is set to.
      const isText =
        !/^--?[a-z][\w-]*(=|$)/i.test(word) ||
        (verb === "config set" && words.length === 1) ||
        (verb === "request" && words.length > 1);
      if (!isText) throw unknownFlag(verb, command, word);
      words.push(word);
    } else if (word.includes("=")) {
      if (!option.required) throw badInput("bad_usage", `${option.long} takes no value: ${quoted(word)}.`, help);
      flags.push(word);
    } else if (option.required) {
      const value = rest.shift();
      if (value === undefined || value === "--" || optionOf(value)) {
        const literal =
          value && option.long ? `If ${quoted(value)} is the value, write ${word}=${shellWord(value)}. ` : "";
        throw badInput("missing_value", `${word} needs a value.`, literal + help);
      }
      flags.push(word, value);
    } else flags.push(word);
  }
  return { flags, words: [...words, ...rest] };
}

export function parseArguments(verb: string, operation: Operation, argv: readonly string[]): Arguments {
  const values: Record<string, unknown> = {};
  const command = buildCommand(verb, operation, values);
  const { flags, words } = sortArguments(verb, command, argv);
  command.parseOptions(flags);

  const hasSecrets = Object.values(operation.fields).some((schema) => infoOf(schema).isSecret);
  const free = (operation.positional ?? []).filter((name) => values[name] === undefined);
  for (const [i, word] of words.entries()) {
    const name = free[i];
    if (name === undefined)
      throw badInput(
        "bad_usage",
        `pawl ${verb} does not expect ${quoted(hasSecrets ? "…" : word)}.`,
        `Put quotes around text with spaces, and repeat a flag for each value. See: pawl ${verb} --help`,
      );
    const { repeats, joins } = infoOf(operation.fields[name] ?? {});
    values[name] = repeats ? words.slice(i) : joins ? words.slice(i).join(" ") : word;
    if (repeats || joins) break;
  }
  const format = values["--format"] ?? "text";
  if (format !== "json" && format !== "text") {
    throw badInput(
      "bad_value",
      `--format ${quoted(format)} is not valid.`,
      `${didYouMean(String(format), ["json", "text"])}Use json or text.`,
    );
  }
  return {
    input: Object.fromEntries(Object.entries(values).filter(([name]) => !name.startsWith("-"))),
    folder: values["-C"] as string | undefined,
    help: values["-h, --help"] === true,
  };
}
