import type { OwnersCall } from "../../capabilities/calls/owners-call.ts";
import { LEAST_CALLS } from "../../capabilities/connector/budget.ts";
import { type Kill, parseKill } from "../../capabilities/connector/kill.ts";
import { MOST_MONEY, moneyOf } from "../../capabilities/connector/money.ts";
import { COMBINERS, type Terms } from "../../capabilities/connector/trial.ts";
import { HOUR } from "../../kernel/duration.ts";
import { badInput } from "../../kernel/errors.ts";
import { PATIENCE } from "../../kernel/limits.ts";
import { quoted } from "../../kernel/text.ts";
import {
  choice,
  command,
  duration,
  type Field,
  id,
  number,
  oneOrMore,
  optional,
  text,
  toggle,
  whole,
} from "../../operations/fields.ts";
import { flagOf } from "../../operations/input.ts";
import type { Parsed } from "../../operations/operation.ts";
import { callField, callFields, callsOf, requireNoField } from "../call-flags.ts";

const [CALLS, MOST_CALLS, MOST_KILLS, NAME_LENGTH] = [1_000, 10_000, 10, 100];
const HELP = "See: pawl connector start --help";
const KILLS =
  '"below N" or "above N", perhaps with "after 5 reads" or "after 2d"; or "flat for 5 reads" or "flat for 2d"';

const money = (help: string): Field<number> => number("AMOUNT", help, { min: 0, max: MOST_MONEY });
const name = (help: string): Field<string> => text("NAME", help, NAME_LENGTH);
const isKill = (given: string): boolean => parseKill(given) !== undefined;

export const termFields = {
  name: id("NAME", "What the connector and its goal are called"),
  read: callField("The command or address that is read"),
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
  max_calls: optional(whole(`The most calls in all (default ${CALLS})`, 1, MOST_CALLS)),
  expires: optional(duration("How long the trial may last (default 7d)")),
  timeout: optional(duration("How long one call may take (default 30s)")),
  measure: optional(command("Is given each reply on stdin, and prints the value")),
  combine: optional(choice("What to make of a reply with several values", COMBINERS)),
  decimal: optional(choice("The decimal mark, where a reply leaves it in doubt", ["point", "comma"])),
  add_up: toggle("Each read tells what is new, and the value is their sum"),
  cost_metric: optional(name("The key or column in which a reply reports its cost, in place of the price")),
  write: optional(callField("What takes a write: on stdin, or as the body of a POST")),
  write_price: optional(money("What a write costs on top of its calls (default 0)")),
  read_back: optional(callField("What shows a write's text once it is sent (default: the read)")),
  ...callFields,
};
type TermInput = Parsed<typeof termFields>;

function requireSense(input: TermInput): void {
  const { kill = [], price, cap, cost_metric, write } = input;
  const stray = (["write_price", "read_back"] as const).find((key) => input[key] !== undefined);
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
}

/** Terms are fixed once a trial has begun, so what could never work is refused now. */
function requireWorkable({ kills, minimizes, write, cap, price, writePrice, maxCalls }: Terms): void {
  // With the direction mistaken, the worst value would be proof.
  const backwards = kills.find(({ kind }) => kind === (minimizes ? "below" : "above"));
  if (backwards && !kills.some(({ kind }) => kind === (minimizes ? "above" : "below"))) {
    const message = `The kill condition ${quoted(backwards.text)} would stop it for a better value.`;
    throw badInput("bad_value", message, "Give --minimize if, and only if, lower values are better.");
  }
  // One read is always under way.
  const calls = LEAST_CALLS + 1;
  if (write && (maxCalls < calls || calls * price + writePrice > cap))
    throw badInput(
      "bad_value",
      "The limits do not cover a read and a write, which take four calls and --write-price.",
      "Raise --cap or --max-calls, or leave out --write.",
    );
}

/** Throws for what is wrong, before anything is stored. */
export function termsOf(input: TermInput): Terms {
  requireSense(input);
  requireNoField({ write: input.write }, { read: input.read, read_back: input.read_back });
  const { measure } = input;
  const { send, reads } = callsOf(input.write, [input.read, input.read_back ?? input.read], input);
  const [read, readBack] = reads as [OwnersCall, OwnersCall];
  const terms = {
    ...{ name: input.name, read, write: send ? { send, readBack } : null },
    ...{ everyMs: input.every ?? HOUR, timeoutMs: input.timeout ?? PATIENCE.callMs },
    ...{ metric: input.metric, measure: measure === undefined ? null : { command: measure } },
    ...{ combine: input.combine ?? null, decimal: input.decimal ?? null, addsUp: input.add_up ?? false },
    ...{ target: input.target, minimizes: input.minimize ?? false },
    kills: (input.kill ?? []).flatMap((given) => parseKill(given) ?? []),
    ...{ cap: moneyOf(input.cap), price: moneyOf(input.price), writePrice: moneyOf(input.write_price ?? 0) },
    ...{ costMetric: input.cost_metric ?? null, maxCalls: input.max_calls ?? CALLS },
    lifeMs: input.expires ?? PATIENCE.monitorMs,
  };
  requireWorkable(terms);
  return terms;
}

/** The kill conditions that the trial's other limits always come before. It still ends, so this is no fault. */
export function idleKills({ kills, maxCalls, cap, price, costMetric, lifeMs, everyMs }: Terms): Kill[] {
  const paidFor = price === 0 || costMetric !== null ? maxCalls : Math.floor(cap / price);
  const reads = Math.min(maxCalls, paidFor, Math.floor(lifeMs / everyMs) + 1);
  // The first value is always the best so far.
  const readsFor = (kill: Kill): number => kill.reads + (kill.kind === "flat" ? 1 : 0);
  return kills.filter((kill) => readsFor(kill) > reads || kill.ms > (reads - 1) * everyMs);
}
