import { type Method, RUNS } from "../../capabilities/benchmark/measuring.ts";
import { KINDS, type Requirement, TOLERANCE } from "../../capabilities/benchmark/requirement.ts";
import { badInput } from "../../kernel/errors.ts";
import { PATIENCE, SIZE } from "../../kernel/limits.ts";
import { choice, command, duration, number, optional, text, whole } from "../../operations/fields.ts";
import type { Parsed } from "../../operations/operation.ts";

export const better = choice("Which way is better", ["lower", "higher"]);
export const decimal = optional(choice("The decimal mark, for a number such as 1,234", ["point", "comma"]));
export const tolerance = optional(
  number("PERCENT", `With no-slower: how much worse still counts (default ${TOLERANCE})`, { min: 0, max: 1_000 }),
);

export const verdictFields = {
  confidence: optional(number("P", "How sure a verdict must be (default 0.98)", { min: 0.8, max: 0.999999 })),
  require: optional(choice("Exit 3 unless the candidate is shown to be this", KINDS)),
  tolerance,
};

export const methodFields = {
  command: command("What to measure. It runs at the root of each checkout"),
  metric: optional(
    text("NAME", "Compare what it prints under this name, and not its wall time. A lone number is: value", SIZE.title),
  ),
  better: optional(better),
  decimal,
  runs: optional(whole(`Runs of each side (default ${RUNS.usual})`, 1, RUNS.most)),
  warmup: optional(whole(`Runs of each side first, which do not count (default ${RUNS.warmup})`, 0, 100)),
  timeout: optional(duration("How long one run may take (default 10m)")),
};

export function methodOf(input: Parsed<typeof methodFields>): Method {
  const { command, metric = null, decimal = null, better, runs = RUNS.usual, warmup = RUNS.warmup } = input;
  if (metric !== null && better === undefined)
    throw badInput("missing_value", "--metric needs --better.", "Add --better lower or --better higher.");
  if (metric === null && (better === "higher" || decimal !== null))
    throw badInput(
      "bad_usage",
      "With no --metric, the wall time is compared.",
      "Name what the command prints with --metric.",
    );
  return {
    command,
    metric,
    decimal,
    better: better ?? "lower",
    runs,
    warmup,
    timeoutMs: input.timeout ?? PATIENCE.checkMs,
  };
}

export function requirementOf<Kind extends Requirement["kind"] | undefined>(
  kind: Kind,
  given: number | undefined,
): { kind: Kind; tolerance: number } {
  if (given !== undefined && kind !== "no-slower")
    throw badInput("bad_usage", "--tolerance goes only with no-slower.", "Require no-slower, or leave it out.");
  return { kind, tolerance: given ?? (kind === "no-slower" ? TOLERANCE : 0) };
}
