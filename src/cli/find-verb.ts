import { badInput } from "../kernel/errors.ts";
import { didYouMean, quoted } from "../kernel/text.ts";
import { ENTRIES, type Entry } from "../table.ts";

/** Global flags whose next word is their value, and so is no verb. */
const TAKE_A_VALUE = ["-C", "--goal", "--goal-id", "--agent", "--agent-id", "--claimed-by", "--key", "--format"];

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
  return ENTRIES.map(([, entry]) => entry).filter(({ verb }) => verb.startsWith(`${group} `));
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

/** Finds the verb without a parser, so that only its own command is ever built. */
export function findVerb(argv: readonly string[]): Found {
  const places = wordPlaces(argv);
  const wantsHelp = argv[places[0] ?? -1] === "help";
  const [first, second] = places.slice(Number(wantsHelp)).map((place) => argv[place]);
  const verbs = ENTRIES.map(([, { verb }]) => verb);
  const named = (verb: string | undefined): Entry | undefined => ENTRIES.find(([, entry]) => entry.verb === verb)?.[1];
  const siblings = first === undefined ? [] : verbsOf(first).map(({ verb }) => verb);
  const entry = siblings.length > 0 && second !== undefined ? named(`${first} ${second}`) : named(first);

  if (!entry && first !== undefined && (siblings.length === 0 || second !== undefined)) {
    const typed = siblings.length > 0 ? `${first} ${second}` : first;
    const groups = verbs.map((verb) => verb.split(" ")[0] ?? "");
    const bySecondWord = verbs.find((verb) => verb.endsWith(` ${typed}`));
    const meant = bySecondWord
      ? `Did you mean "${bySecondWord}"? `
      : didYouMean(typed, siblings.length > 0 ? siblings : groups);
    throw badInput(
      "unknown_command",
      `There is no command ${quoted(typed)}.`,
      `${meant}See: pawl ${siblings.length > 0 ? `${first} ` : ""}--help`,
    );
  }
  const used = places.slice(0, Number(wantsHelp) + (entry?.verb ?? first ?? "").split(" ").filter(Boolean).length);
  return {
    entry,
    group: siblings.length > 0 ? first : undefined,
    rest: argv.filter((_, i) => !used.includes(i)),
    wantsHelp,
  };
}
