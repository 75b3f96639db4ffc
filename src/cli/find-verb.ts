import { badInput, type PawlError } from "../kernel/errors.ts";
import { didYouMean, quoted } from "../kernel/text.ts";
import { ENTRIES, type Entry, everyEntry } from "../table.ts";

/** Global flags whose next word is their value, and so is no verb. */
const TAKE_A_VALUE = [
  "-C",
  "--goal",
  "--goal-id",
  "--agent",
  "--agent-id",
  "--claimed-by",
  "--key",
  "--consumer",
  "--format",
];
const SWITCHES = ["--json", "--debug", "--help", "--execute"];

export interface Found {
  /** Absent when the words name only a group, or nothing. */
  entry: Entry | undefined;
  group: string | undefined;
  /** The arguments without the verb's words. */
  rest: string[];
  /** The verb was given after the word `help`. */
  wantsHelp: boolean;
}

export function verbsOf(group: string): Entry[] {
  return everyEntry().filter(({ verb }) => verb.startsWith(`${group} `));
}

/** The places of the leading words, among global flags that may stand before and between them. */
function wordPlaces(argv: readonly string[]): number[] {
  const places: number[] = [];
  for (let i = 0; i < argv.length && argv[i] !== "--" && places.length < 3; i++) {
    const word = argv[i] ?? "";
    if (TAKE_A_VALUE.includes(word)) i++;
    else if (!word.startsWith("-")) places.push(i);
  }
  return places;
}

export function leadingWord(argv: readonly string[]): string | undefined {
  return argv[wordPlaces(argv)[0] ?? -1];
}

/** A flag that is not global, and may take the next word as its value. */
function isOwnFlag(word: string): boolean {
  return /^--[^=]+$/.test(word) && !SWITCHES.includes(word);
}

/** `before` is the argument in front of the word, which may be a flag whose value the word is. */
function unknownCommand(group: string | undefined, word: string, before: string): PawlError {
  const help = `See: pawl ${group ? `${group} ` : ""}--help`;
  if (isOwnFlag(before)) {
    const hint = `${didYouMean(before, [...SWITCHES, ...TAKE_A_VALUE])}A command's own flags go after it. ${help}`;
    return badInput("unknown_flag", `${quoted(before)} is not a global flag.`, hint);
  }
  const typed = group ? `${group} ${word}` : word;
  const verbs = ENTRIES.map(([, { verb }]) => verb);
  const candidates = group
    ? verbs.filter((verb) => verb.split(" ")[0] === group)
    : [...verbs.map((verb) => verb.split(" ")[0] ?? ""), "help", "--version"];
  const meanings = verbs.filter((verb) => verb.endsWith(` ${typed}`)).map((verb) => `"${verb}"`);
  if (word === "list" && group && verbs.includes(group)) meanings.push(`"${group}"`);
  const meant = meanings.length > 0 ? `Did you mean ${meanings.join(" or ")}? ` : didYouMean(typed, candidates);
  return badInput("unknown_command", `There is no command ${quoted(typed)}.`, meant + help);
}

/** Finds the verb without a parser, so that only its own command is ever built. */
export function findVerb(argv: readonly string[]): Found {
  const places = wordPlaces(argv);
  const wantsHelp = argv[places[0] ?? -1] === "help";
  const [first, second] = places.slice(Number(wantsHelp)).map((place) => argv[place]);
  const named = (verb: string | undefined): Entry | undefined => ENTRIES.find(([, entry]) => entry.verb === verb)?.[1];
  const siblings = first === undefined ? [] : verbsOf(first);
  // In `inbox --limit 1` the second word is a flag's value.
  const isValue = isOwnFlag(argv[(places[Number(wantsHelp) + 1] ?? 0) - 1] ?? "");
  const alone = siblings.length === 0 || second === undefined || isValue ? named(first) : undefined;
  const entry = named(`${first} ${second}`) ?? alone;

  if (!entry && first !== undefined && (siblings.length === 0 || second !== undefined)) {
    const at = places[Number(wantsHelp) + Number(siblings.length > 0)] ?? 0;
    throw unknownCommand(siblings.length > 0 ? first : undefined, argv[at] ?? "", argv[at - 1] ?? "");
  }
  const used = places.slice(0, Number(wantsHelp) + (entry?.verb ?? first ?? "").split(" ").filter(Boolean).length);
  return {
    entry,
    group: siblings.length > 0 ? first : undefined,
    rest: argv.filter((_, i) => !used.includes(i)),
    wantsHelp,
  };
}
