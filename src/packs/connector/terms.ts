import {
  callOf,
  isAddress,
  isHeader,
  isWellFormed,
  namedIn,
  requireNoSecret,
} from "../../capabilities/connector/calls.ts";
import { parseKill } from "../../capabilities/connector/kill.ts";
import { MOST_MONEY, moneyOf } from "../../capabilities/connector/money.ts";
import { COMBINERS, type Terms } from "../../capabilities/connector/trial.ts";
import { HOUR } from "../../kernel/duration.ts";
import { badInput } from "../../kernel/errors.ts";
import { PATIENCE, SIZE } from "../../kernel/limits.ts";
import {
  choice,
  command,
  duration,
  type Field,
  id,
  number,
  oneOrMore,
  optional,
  repeated,
  secret,
  text,
  toggle,
} from "../../operations/fields.ts";
import { flagOf } from "../../operations/input.ts";
import type { Parsed } from "../../operations/operation.ts";
import type { Env } from "../../providers/environment.ts";

const [CALLS, MOST_CALLS, MOST_KILLS, NAME_LENGTH] = [1_000, 10_000, 10, 100];
const HELP = "See: pawl connector start --help";
const KILLS =
  '"below N" or "above N", perhaps with "after 5 reads" or "after 2d"; or "flat for 5 reads" or "flat for 2d"';

const way = (help: string): Field<string> => secret("CMD|URL", help, SIZE.command);
const money = (help: string): Field<number> => number("AMOUNT", help, { min: 0, max: MOST_MONEY });
const name = (help: string): Field<string> => text("NAME", help, NAME_LENGTH);
const isKill = (given: string): boolean => parseKill(given) !== undefined;

export const termFields = {
  name: id("NAME", "What the connector and its goal are called"),
  read: way("The command or address that is read"),
  metric: name("What is measured: a key or column of the reply, or your word for its one number"),
  target: number("N", "The value that proves it", { min: -Number.MAX_SAFE_INTEGER, max: Number.MAX_SAFE_INTEGER }),
  kill: oneOrMore(
    text("CONDITION", 'When to give up, as in "below 10 after 5 reads" or "flat for 2d"', NAME_LENGTH, isKill, KILLS),
    MOST_KILLS,
  ),
  cap: money("The most that its calls may cost in all"),
  price: money("What one call costs, or 0"),
  minimize: toggle("Lower values are better"),
  every: optional(duration("The time between reads (default 1h)")),
  max_calls: optional(
    number("N", `The most calls in all (default ${CALLS})`, { min: 1, max: MOST_CALLS, whole: true }),
  ),
  expires: optional(duration("How long the trial may last (default 7d)")),
  timeout: optional(duration("How long one call may take (default 30s)")),
  header: repeated(secret("NAME:VALUE", "A header for each address", SIZE.command)),
  credential: repeated(secret("VARIABLE", "A variable that holds a secret for the commands", NAME_LENGTH)),
  measure: optional(command("Is given each reply on stdin, and prints the value")),
  combine: optional(choice("What to make of a reply with several values", COMBINERS)),
  decimal: optional(choice("The decimal mark, where a reply leaves it in doubt", ["point", "comma"])),
  add_up: toggle("Each read tells what is new, and the value is their sum"),
  cost_metric: optional(name("The key or column in which a reply reports its cost, in place of the price")),
  write: optional(way("What takes a write: on stdin, or as the body of a POST")),
  write_field: optional(name("Send a write as a JSON object, with its text under this key")),
  write_price: optional(money("What a write costs on top of its calls (default 0)")),
  read_back: optional(way("What shows a write's text once it is sent (default: the read)")),
};
export type TermInput = Parsed<typeof termFields>;

const WAYS = ["read", "write", "read_back"] as const;

function requireSense(input: TermInput): void {
  const { kill = [], price, cap, cost_metric, write, header = [] } = input;
  const stray = (["write_field", "write_price", "read_back"] as const).find((key) => input[key] !== undefined);
  if (kill.length === 0)
    throw badInput(
      "missing_value",
      "A connector needs a kill condition.",
      'Add one, as in: --kill "below 10 after 5 reads"',
    );
  if (price > cap) throw badInput("bad_value", "The cap does not cover one call.", "Raise --cap, or correct --price.");
  if (cost_metric !== undefined && price === 0)
    throw badInput(
      "bad_value",
      "A call that reports no cost would count as free.",
      "Give what you expect a call to cost as --price.",
    );
  if (stray && write === undefined) throw badInput("bad_usage", `${flagOf(stray)} needs --write.`, HELP);
  if (header.length > 0 && !WAYS.some((key) => isAddress(input[key] ?? "")))
    throw badInput("bad_usage", "--header is for an address, and none is given.", HELP);
}

function requireWellFormed(input: TermInput, sent: readonly string[]): void {
  const wrong = WAYS.find((key) => !isWellFormed(input[key] ?? ""));
  if (wrong)
    throw badInput(
      "bad_value",
      `${flagOf(wrong)} is not an address that Pawl can call.`,
      "Give http:// or https://, and put a login in --header.",
    );
  if (!(input.header ?? []).every(isHeader))
    throw badInput("bad_value", "A --header is not a name, a colon and a value in ASCII.", HELP);
  const [, bare] = /\$([A-Z_][A-Z\d_]+)/.exec(sent.join(" ")) ?? [];
  if (bare)
    throw badInput("bad_value", `In an address or header, ${bare} needs braces.`, `Write it as: ${`\${${bare}}`}`);
}

/** A name that is not fit to be one may be the secret itself, and is not shown. */
function requireSet(credentials: readonly string[], env: Env): void {
  if (!credentials.every((each) => /^[A-Za-z_]\w*$/.test(each)))
    throw badInput("bad_value", "A credential must be the name of a variable, and not its value.", HELP);
  const unset = credentials.find((each) => !env[each]);
  if (unset !== undefined)
    throw badInput("bad_value", `The credential ${unset} is not set.`, "Export it, then run again.");
}

/** Throws for what is wrong, before anything is stored. */
export function termsOf(input: TermInput, env: Env): Terms {
  const { read, write, header = [], measure, write_field: field = null } = input;
  const sent = [...WAYS.map((key) => input[key] ?? "").filter(isAddress), ...header];
  const credentials = [...new Set([...(input.credential ?? []), ...namedIn(sent)])];
  for (const key of [...WAYS, "header", "measure", "credential"] as const)
    for (const given of [input[key] ?? []].flat()) requireNoSecret(flagOf(key), given, credentials, env);
  requireSense(input);
  requireWellFormed(input, sent);
  requireSet(credentials, env);

  const call = (given: string, ...first: string[]): Terms["read"] => callOf(given, [...first, ...header], credentials);
  const type = `Content-Type:${field === null ? "text/plain;charset=utf-8" : "application/json"}`;
  return {
    ...{
      name: input.name,
      read: call(read),
      everyMs: input.every ?? HOUR,
      timeoutMs: input.timeout ?? PATIENCE.callMs,
    },
    write: write === undefined ? null : { send: call(write, type), readBack: call(input.read_back ?? read), field },
    ...{ metric: input.metric, measure: measure === undefined ? null : { command: measure } },
    ...{ combine: input.combine ?? null, decimal: input.decimal ?? null, addsUp: input.add_up ?? false },
    ...{ target: input.target, minimizes: input.minimize ?? false },
    kills: (input.kill ?? []).flatMap((given) => parseKill(given) ?? []),
    ...{ cap: moneyOf(input.cap), price: moneyOf(input.price), writePrice: moneyOf(input.write_price ?? 0) },
    ...{ costMetric: input.cost_metric ?? null, maxCalls: input.max_calls ?? CALLS },
    lifeMs: input.expires ?? PATIENCE.monitorMs,
  };
}
