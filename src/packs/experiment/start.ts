import { existsSync } from "node:fs";
import { join, normalize } from "node:path";
import { paramsFault, parseParams } from "../../capabilities/experiment/change.ts";
import { experiment } from "../../capabilities/experiment/experiment.ts";
import { HYPOTHESIS_LENGTH, newLab, type Terms } from "../../capabilities/experiment/trial.ts";
import { HOUR } from "../../kernel/duration.ts";
import { badInput } from "../../kernel/errors.ts";
import { SIZE } from "../../kernel/limits.ts";
import { quoted } from "../../kernel/text.ts";
import type { Context } from "../../operations/context.ts";
import {
  choice,
  command,
  duration,
  given,
  glob,
  id,
  listOrNone,
  number,
  optional,
  repeated,
  text,
  whole,
} from "../../operations/fields.ts";
import { projectFor } from "../../operations/goal/add.ts";
import { defineOperation, type Parsed } from "../../operations/operation.ts";
import { checkoutOf, repositoryOf } from "../../operations/site.ts";
import { readText } from "../../providers/files.ts";
import { masked } from "../../providers/masking.ts";
import { requireCommit } from "../../runner/first-hour.ts";
import { decimal } from "../benchmark/fields.ts";
import { PACK_RUN, type PackInput, type PackRun, packFields, runPack } from "../run-pack.ts";

const DEFAULTS = { seed: 1, maxSeeds: 20, minGain: 0, maxTrials: 20, plateau: 5, timeoutMs: HOUR };

const fields = {
  objective: optional(text("OBJECTIVE", "What is to be improved, in words", SIZE.objective)),
  eval: command("Your evaluation, which prints the metric for the seed in $PAWL_SEED"),
  better: choice("Which way the metric should go", ["lower", "higher"]),
  metric: optional(id("NAME", "The metric, if the evaluation prints several")),
  decimal,
  params: optional(glob("A committed JSON file of parameters, which agents may change", "FILE")),
  data: repeated(
    glob("A file or folder of data, tracked or not. It is protected, and its digest is the data version", "PATH"),
  ),
  data_version: optional(id("LABEL", "A name for data that is outside the project")),
  hypothesis: repeated(text("TEXT", "An idea of your own, to be tried first", HYPOTHESIS_LENGTH)),
  max_trials: optional(whole(`Ask whether to stop after this many trials (default ${DEFAULTS.maxTrials})`, 1, 500)),
  plateau: optional(
    whole(`Ask whether to stop after this many in a row with no gain (default ${DEFAULTS.plateau})`, 1, 500),
  ),
  min_gain: optional(
    number("N", "A gain must be larger than this, in the metric's unit (default 0)", { min: 0, max: 1e15 }),
  ),
  seed: optional(whole(`The first seed. Replication uses those after it (default ${DEFAULTS.seed})`, 0, 1e9)),
  max_seeds: optional(
    whole(`The most fresh seeds that one replication may use (default ${DEFAULTS.maxSeeds})`, 10, 100),
  ),
  eval_timeout: optional(duration("How long one evaluation may take (default 1h)")),
  ...packFields,
};
type Input = Parsed<typeof fields>;

const tidy = (path: string): string => normalize(path).replace(/\/$/, "");

function termsOf(input: Input): Terms {
  const {
    seed,
    plateau,
    max_seeds: maxSeeds,
    min_gain: minGain,
    max_trials: maxTrials,
    eval_timeout: timeoutMs,
  } = input;
  return {
    ...{ command: input.eval, metric: input.metric ?? null, better: input.better },
    ...{ paramsFile: input.params ? tidy(input.params) : null, dataLabel: input.data_version ?? null },
    dataPaths: [...new Set(input.data?.map(tidy))].sort(),
    ...DEFAULTS,
    ...given({ decimal: input.decimal, seed, maxSeeds, minGain, maxTrials, plateau, timeoutMs }),
  };
}

function requireFiles(root: string, { paramsFile, dataPaths }: Terms): void {
  const hint = "Give its path from the project's root. For data outside the project, use --data-version LABEL.";
  const missing = [paramsFile ?? [], dataPaths].flat().find((path) => path === "." || !existsSync(join(root, path)));
  if (missing !== undefined)
    throw badInput("bad_value", `${quoted(missing)} is no file or folder in the project.`, hint);
  if (paramsFile !== null && !parseParams(readText(join(root, paramsFile))))
    throw badInput("bad_value", paramsFault(paramsFile), "Mend that file, or leave out --params.");
}

/** The goal's flags, widened so that checkouts have the data that git lacks, and agents may change the parameters. */
async function flagsFor(context: Context, project: string, input: Input, terms: Terms): Promise<Partial<PackInput>> {
  const { git } = repositoryOf(context, project);
  const untracked: string[] = [];
  for (const path of terms.dataPaths)
    if ((await git.list(["--literal-pathspecs", "ls-files", "-z", "--others", "--", path])).length > 0)
      untracked.push(path);
  const scope = listOrNone(input.scope) ?? [];
  return given({
    copy: untracked.length > 0 ? [...(listOrNone(input.copy) ?? []), ...untracked] : undefined,
    scope: terms.paramsFile && scope.some((glob) => !glob.startsWith("!")) ? [...scope, terms.paramsFile] : undefined,
  });
}

export const experimentStart = defineOperation({
  ...PACK_RUN,
  summary: "Have agents try changes against your evaluation, and keep the gains that replicate",
  fields,
  positional: ["objective"],
  example: 'pawl experiment start --eval "python eval.py" --metric accuracy --better higher --params params.json',
  async run(context: Context, input: Input): Promise<PackRun> {
    const [terms, project] = [termsOf(input), await projectFor(context)];
    requireFiles(checkoutOf(context, project)?.root ?? project, terms);
    return runPack(context, input, experiment, async (run) => {
      await requireCommit(run, project);
      return {
        objective: input.objective ?? `Improve ${terms.metric ?? "the score"}`,
        criterion: "The experiment has ended, and only replicated gains were promoted",
        data: newLab(terms, await masked(input.hypothesis ?? [], context.env)),
        flags: await flagsFor(context, project, input, terms),
      };
    });
  },
});
