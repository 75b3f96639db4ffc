import { badInput } from "../kernel/errors.ts";
import { didYouMean, nearest, quoted, shellWord } from "../kernel/text.ts";
import { type AnyField, type FieldInfo, infoOf } from "./fields.ts";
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
  return numeric && /^-?(\d+(\.\d*)?|\.\d+)$/.test(text) ? Number(text) : text;
}

export interface Option extends Flag {
  /** As help shows it, such as `-h, --help`. */
  flags: string;
  /** Its field, or else its flags. */
  name: string;
  /** Its heading in help. Null for one that help leaves out. */
  group: string | null;
}

/** All the flags of one command. */
export function optionsOf({ fields, positional }: Operation): Option[] {
  const own = Object.entries(fields).filter(([name]) => !positional?.includes(name));
  const shown = (entries: [string, AnyField][], group: string): Option[] =>
    entries.map(([name, { info }]) => ({ ...info, flags: flagOf(name), name, group }));
  const hidden = (flags: string, name: string, value: string | null): Option => ({
    flags,
    name,
    value,
    help: "",
    group: null,
  });
  return [
    ...shown(own, "Flags:"),
    ...shown(Object.entries(COMMON), "Global flags:"),
    ...Object.entries(SURFACE_FLAGS).map(([flags, flag]) => ({ ...flag, flags, name: flags, group: "Global flags:" })),
    ...(fields.format ? [] : [hidden("--format", "--format", "FORMAT")]),
    hidden("--execute", "--execute", null),
    ...Object.entries(ALIASES).flatMap(([alias, names]) => {
      const name = names.find((name) => name in fields || name in COMMON);
      return name ? hidden(alias, name, "X") : [];
    }),
  ];
}

export function helpOf({ help, repeats }: Option): string {
  return repeats ? `${help}. Repeats` : help;
}

/** The longer comes last. */
export function spellingsOf({ flags }: Option): string[] {
  return flags.split(", ");
}

function unknownFlag(verb: string, options: readonly Option[], typed: string): Error {
  const flag = typed.split("=")[0] ?? typed;
  const known = options.filter(({ group }) => group !== null).flatMap((option) => spellingsOf(option).slice(-1));
  const meant = nearest(
    flag.replace(/^-+/, ""),
    known.map((name) => name.replace(/^-+/, "")),
  );
  const hint = meant
    ? `Did you mean ${known.find((name) => name.replace(/^-+/, "") === meant)}? `
    : "Put -- before text that starts with a dash. ";
  return badInput("unknown_flag", `pawl ${verb} has no flag ${quoted(flag)}.`, `${hint}See: pawl ${verb} --help`);
}

type Given = [option: Option, value: string | number | true];

/**
 * Sorts the arguments into flags, each with its value, and words. A general parser would take the `--json` of
 * `--check --json` for a command, and read the sentence "-h is broken" as a row of switches.
 */
function sortArguments(
  verb: string,
  options: readonly Option[],
  argv: readonly string[],
): { flags: Given[]; words: string[] } {
  const flagIn = (word: string): string => (word.startsWith("--") ? word.replace(/=.*/s, "") : word);
  const optionOf = (word: string): Option | undefined =>
    options.find((option) => spellingsOf(option).includes(flagIn(word)));
  const help = `See: pawl ${verb} --help`;
  const [flags, words, rest]: [Given[], string[], string[]] = [[], [], [...argv]];
  for (let word = rest.shift(); word !== undefined && word !== "--"; word = rest.shift()) {
    const option = optionOf(word);
    if (!option) {
      // A dash before a sentence or a number is text, and so is whatever a setting is set to.
      const isText =
        !/^--?[a-z][\w-]*(=|$)/i.test(word) ||
        (verb === "config set" && words.length === 1) ||
        (verb === "request" && words.length > 1);
      if (!isText) throw unknownFlag(verb, options, word);
      words.push(word);
    } else if (word.includes("=")) {
      if (option.value === null) throw badInput("bad_usage", `${flagIn(word)} takes no value: ${quoted(word)}.`, help);
      flags.push([option, typedValue(option, word.slice(word.indexOf("=") + 1))]);
    } else if (option.value !== null) {
      const value = rest.shift();
      if (value === undefined || value === "--" || optionOf(value)) {
        const literal =
          value && word.startsWith("--") ? `If ${quoted(value)} is the value, write ${word}=${shellWord(value)}. ` : "";
        throw badInput("missing_value", `${word} needs a value.`, literal + help);
      }
      flags.push([option, typedValue(option, value)]);
    } else flags.push([option, true]);
  }
  return { flags, words: [...words, ...rest] };
}

export function parseArguments(verb: string, operation: Operation, argv: readonly string[]): Arguments {
  const values: Record<string, unknown> = {};
  const { flags, words } = sortArguments(verb, optionsOf(operation), argv);
  for (const [{ flags: spelled, name, repeats }, value] of flags) {
    if (repeats) values[name] = [...((values[name] as unknown[]) ?? []), value];
    else if (values[name] === undefined || values[name] === value) values[name] = value;
    else
      throw badInput(
        "bad_usage",
        `${spelled} is given twice: ${quoted(values[name])} and ${quoted(value)}.`,
        "Give it once.",
      );
  }

  const hasSecrets = Object.values(operation.fields).some(({ info }) => info.isSecret);
  const free = (operation.positional ?? []).filter((name) => values[name] === undefined);
  for (const [i, word] of words.entries()) {
    const name = free[i];
    if (name === undefined)
      throw badInput(
        "bad_usage",
        `pawl ${verb} does not expect ${quoted(hasSecrets ? "…" : word)}.`,
        `Put quotes around text with spaces, and repeat a flag for each value. See: pawl ${verb} --help`,
      );
    const { repeats, joins } = infoOf(operation.fields[name]);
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
