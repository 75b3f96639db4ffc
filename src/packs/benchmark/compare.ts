import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import type { Side } from "../../capabilities/benchmark/compare.ts";
import { comparisonFacts, unitOf } from "../../capabilities/benchmark/figures.ts";
import { type Metric, readMetric, readPair } from "../../formats/metrics/read-metrics.ts";
import { MOST, UNNAMED } from "../../formats/metrics/series.ts";
import { badInput, PawlError } from "../../kernel/errors.ts";
import type { Translator } from "../../kernel/language.ts";
import { SIZE } from "../../kernel/limits.ts";
import { quoted } from "../../kernel/text.ts";
import type { BareContext } from "../../operations/context.ts";
import { oneOrMore, optional, text } from "../../operations/fields.ts";
import { defineOperation, type Parsed } from "../../operations/operation.ts";
import { decodeText, entryAt } from "../../providers/files.ts";
import { readInput } from "../../providers/read-input.ts";
import { better, decimal, verdictFields } from "./fields.ts";
import { isUnmet, type Judged, judgeBy, judgedText } from "./verdict.ts";

const fields = {
  baseline: text("FILE", "The samples from before, or - for standard input", SIZE.path),
  candidate: optional(
    text("FILE", "The samples from after (default: the baseline's second column or command)", SIZE.path),
  ),
  better,
  metric: oneOrMore(
    text("NAME", "The column, key or command, by name or place. Twice: one for each side", SIZE.command),
    2,
  ),
  decimal,
  ...verdictFields,
};
type Input = Parsed<typeof fields>;

type Source = Side & { file: string; metric: string };

export interface FilesCompared extends Judged {
  baseline: Source;
  candidate: Source;
  /** Null when the files do not say. */
  unit: string | null;
}

/** A stream's pieces, their sum and the text would all be in memory at once, so a plain file is read whole if it can be. */
async function textOf(path: string, signal: AbortSignal | undefined): Promise<string> {
  const entry = path === "-" ? undefined : entryAt(path);
  const isPlain = entry?.isFile() && entry.size <= MOST.bytes;
  const text = isPlain ? await readFile(path).then(decodeText, () => undefined) : undefined;
  return text ?? readInput(path, MOST.bytes / 2 ** 20, signal);
}

/** The command line offers the collector. The last text that a pattern matched is kept alive, so that goes first. */
function collect(): void {
  /^/.test("");
  globalThis.gc?.();
}

async function inFile<Read>({ cwd, signal }: BareContext, file: string, read: (text: string) => Read): Promise<Read> {
  collect();
  const text = await textOf(file === "-" ? file : resolve(cwd, file), signal);
  collect();
  try {
    return read(text);
  } catch (error) {
    throw error instanceof PawlError
      ? badInput(error.code, `In the file ${file}: ${error.message}`, error.hint)
      : error;
  }
}

async function metricsOf(context: BareContext, input: Input): Promise<[Metric, Metric]> {
  const { baseline, candidate, decimal, metric: [first, second = first] = [] } = input;
  const one =
    (metric: string | undefined) =>
    (text: string): Metric =>
      readMetric(text, { metric, decimal });
  if (candidate !== undefined && candidate !== baseline)
    return [await inFile(context, baseline, one(first)), await inFile(context, candidate, one(second))];
  return inFile(context, baseline, (text): [Metric, Metric] => {
    if (first !== second) return [one(first)(text), one(second)(text)];
    const pair = first === undefined ? readPair(text, decimal, candidate !== undefined) : undefined;
    if (pair) return pair;
    if (candidate === undefined)
      throw badInput(
        "missing_value",
        "There is only one side.",
        "Give the other with --candidate FILE, or --metric twice.",
      );
    const only = one(first)(text);
    return [only, only];
  });
}

/** Seconds against milliseconds would be a thousandfold gain. */
function sharedUnit(sides: Metric[]): string | null {
  const units = sides.map(({ name, isCommand }) => (isCommand ? "s" : unitOf(name).trim())).filter(Boolean);
  const [first = null, second = first] = units;
  if (first === second) return first;
  throw badInput(
    "ambiguous_metric",
    `The baseline is in ${first} and the candidate is in ${second}.`,
    "Give both sides in the same unit.",
  );
}

function nameOf({ file, metric }: Source): string {
  return metric === UNNAMED ? file : `${file} (${metric})`;
}

export const benchmarkCompare = defineOperation({
  summary: "Say whether one set of samples is better than another, worse, or neither for sure",
  who: "anyone",
  writes: false,
  storeless: true,
  fields,
  example: "pawl benchmark compare --baseline before.txt --candidate after.txt --better lower",
  async run(context: BareContext, input: Input): Promise<FilesCompared> {
    const judge = judgeBy(input, input.better);
    const [before, after] = await metricsOf(context, input);
    collect();
    const unit = sharedUnit([before, after]);
    const isTwoFiles = input.candidate !== undefined && input.candidate !== input.baseline;
    if (isTwoFiles && !input.metric && before.name !== after.name && !before.isCommand)
      context.report({
        type: "warning",
        text: `The two files name their samples differently: ${quoted(before.name)} and ${quoted(after.name)}.`,
      });
    const judged = judge({ baseline: before.values, candidate: after.values });
    return {
      ...judged,
      unit,
      baseline: { ...judged.baseline, file: input.baseline, metric: before.name },
      candidate: { ...judged.candidate, file: input.candidate ?? input.baseline, metric: after.name },
    };
  },
  text(compared: FilesCompared, t: Translator): string {
    const { baseline, candidate, unit } = compared;
    const facts = comparisonFacts(compared, unit ? ` ${unit}` : "", [nameOf(baseline), nameOf(candidate)], t);
    return judgedText(compared, facts, t);
  },
  isNotNow: isUnmet,
});
