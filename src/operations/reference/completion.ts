import { isGoalId } from "../../kernel/goal.ts";
import { hasStore } from "../../store/open-store.ts";
import { completionScript, type Offer, SHELLS } from "../../views/completion.ts";
import { helpOf, optionsOf, spellingsOf } from "../command-line.ts";
import { nameField } from "../config/setting-value.ts";
import { SETTING_HELP } from "../config/settings.ts";
import type { BareContext } from "../context.ts";
import { choice, infoOf, toggle } from "../fields.ts";
import { defineOperation, type Operation, type Parsed } from "../operation.ts";
import { withOwnStore } from "../upkeep/own-store.ts";

interface Verb {
  verb: string;
  load: () => Promise<Operation>;
}

const fields = {
  shell: choice("The shell", SHELLS),
  goals: toggle("Print the goals' ids instead, as the script does to complete one"),
};

/** What may be typed for a value, going by how help shows it. */
function valuesOf(shown: string, help: string): Offer[] {
  if (shown === "DIR") return [[":folder"]];
  if (/^(FILE|PATH|GLOB|RECEIPT)$/.test(shown)) return [[":file"]];
  if (shown === "ID" && /^The goal\b(?!')/.test(help)) return [[":goal"]];
  if (help === infoOf(nameField).help) return Object.entries(SETTING_HELP);
  const words = (shown === "0-4" ? "0|1|2|3|4" : shown)
    .split("|")
    .filter((word) => /^([a-z][a-z0-9_.-]*|\d+)$/.test(word));
  return words.length > 0 ? words.map((word) => [word]) : [[":text"]];
}

function addCommand(table: Map<string, Offer[]>, verb: string, operation: Operation): void {
  const options = optionsOf(operation).map((option) => ({ ...option, flag: spellingsOf(option).at(-1) ?? "" }));
  table.set(
    `flags ${verb}`,
    options.filter(({ group }) => group !== null).map((option) => [option.flag, helpOf(option)]),
  );
  for (const { flag, value, help } of options)
    if (value !== null) table.set(`value ${verb} ${flag}`, valuesOf(value, help));
  for (const [place, name] of (operation.positional ?? []).entries()) {
    const { value, help, repeats } = infoOf(operation.fields[name]);
    const offers = valuesOf(value ?? "", help);
    if (offers[0]?.[0] !== ":text") table.set(`value ${verb} ${repeats ? "more" : place}`, offers);
  }
}

/** All that can be offered, under the keys that the scripts look up. */
async function tableOf(verbs: readonly Verb[]): Promise<Map<string, Offer[]>> {
  const table = new Map<string, Offer[]>();
  const addWord = (before: string, word: string, summary: string): void => {
    const offers = (table.get(`words ${before}`) ?? []).filter(([other]) => other !== word);
    table.set(`words ${before}`, [...offers, [word, summary]]);
  };
  const bare = { summary: "", fields: {} } as Operation;
  addCommand(table, "", bare);
  table.get("flags ")?.push(["--version", "Show the version"]);
  for (const { verb, load } of verbs) {
    const operation = await load();
    const [first = "", second] = verb.split(" ");
    if (second !== undefined && !table.has(`flags ${first}`)) {
      addWord("", first, `The ${first} commands`);
      addCommand(table, first, bare);
    }
    addWord(second === undefined ? "" : first, second ?? first, operation.summary);
    addCommand(table, verb, operation);
  }
  addWord("", "help", "Show a command's help");
  // What the global flags take is said once.
  for (const [key, offers] of table) {
    const global = /^value .+ (-\S+)$/.exec(key)?.[1];
    if (global && String(table.get(`value  ${global}`)) === String(offers)) table.delete(key);
  }
  return table;
}

/** Pressing Tab makes no store, and prints no error. */
async function goalIds(bare: BareContext): Promise<string[]> {
  if (!hasStore(bare.home, bare.env.PAWL_DATABASE_URL)) return [];
  const goals = await withOwnStore(bare, ({ store }) => store.read((reader) => reader.goalNames(null)));
  return goals.map(({ id }) => id).filter(isGoalId);
}

/** It is made from the table that lists it, and so is handed that table. */
export function completionOf(verbs: readonly Verb[]): Operation<typeof fields, { text: string }> {
  return defineOperation({
    summary: "Print a script that completes Pawl's commands in bash, zsh or fish",
    who: "anyone",
    writes: false,
    storeless: true,
    verbatim: true,
    fields,
    positional: ["shell"],
    example: "pawl completion fish > ~/.config/fish/completions/pawl.fish",
    async run(bare: BareContext, { shell, goals }: Parsed<typeof fields>): Promise<{ text: string }> {
      return { text: goals ? (await goalIds(bare)).join("\n") : completionScript(shell, await tableOf(verbs)) };
    },
    text: ({ text }: { text: string }): string => text,
  });
}
