import { dirname, resolve } from "node:path";
import type { Side } from "../../capabilities/benchmark/compare.ts";
import { comparisonFacts, machineFacts, unitOf } from "../../capabilities/benchmark/figures.ts";
import {
  type Failed,
  jobOf,
  type Measured,
  orderOf,
  outcomeOf,
  type SideName,
  type Sides,
} from "../../capabilities/benchmark/measuring.ts";
import { badInput, type PawlError, refusal } from "../../kernel/errors.ts";
import { newGoal } from "../../kernel/goal.ts";
import type { Translator } from "../../kernel/language.ts";
import { SIZE } from "../../kernel/limits.ts";
import { DEFAULT_QUOTA } from "../../kernel/quota.ts";
import { quoted } from "../../kernel/text.ts";
import { readSettings } from "../../operations/config/settings.ts";
import type { Context } from "../../operations/context.ts";
import { commitOf } from "../../operations/evolve/target.ts";
import { optional, text } from "../../operations/fields.ts";
import { projectOf } from "../../operations/find.ts";
import { contractOf } from "../../operations/goal/add.ts";
import { contractFields } from "../../operations/goal/contract-fields.ts";
import { defineOperation, type Parsed } from "../../operations/operation.ts";
import { repositoryOf } from "../../operations/site.ts";
import { isFolder, writeWhole } from "../../providers/files.ts";
import { withLoneJob } from "../../verify/lone-job.ts";
import type { Site } from "../../verify/site.ts";
import { methodFields, methodOf, verdictFields } from "./fields.ts";
import { isUnmet, type Judged, judgeBy, judgedText } from "./verdict.ts";

const fields = {
  baseline: text("REV", "The commit or branch from before", SIZE.title),
  candidate: optional(text("REV", "The one from after (default: HEAD)", SIZE.title)),
  ...methodFields,
  setup: contractFields.setup,
  copy: contractFields.copy,
  save: optional(text("FILE", "Write the samples here, as CSV that benchmark compare reads", SIZE.path)),
  ...verdictFields,
};
type Input = Parsed<typeof fields>;

type Source = Side & { commit: string; values: number[] };

export interface CommitsCompared extends Judged, Pick<Measured, "environment"> {
  baseline: Source;
  candidate: Source;
  command: string;
  /** Null is the wall time, in milliseconds. */
  metric: string | null;
  warmup: number;
  /** Every run, warm-up first. */
  order: SideName[];
}

/** Checkouts are prepared by a goal's contract. This goal is never stored. */
async function siteFor(context: Context, { setup, copy, timeout }: Input): Promise<Site> {
  const { root } = await context.store.read((reader) => projectOf(context, reader));
  const repo = repositoryOf(context, root);
  const contract = contractOf(context, root, { objective: "", setup, copy });
  contract.checkTimeoutMs = Math.max(contract.checkTimeoutMs, timeout ?? 0);
  const wrapper = (await readSettings(context)).check_wrapper ?? [];
  return { ...context, repo, wrapper, goal: newGoal("", root, contract, DEFAULT_QUOTA, 0) };
}

function failure({ side, failure }: Failed, commits: Sides<string>): PawlError {
  const message = side
    ? `The benchmark failed on the commit ${commits[side].slice(0, 7)}.\n${failure.trimEnd()}`
    : `The benchmark could not be measured.\n${failure.trimEnd()}`;
  const hint = "A run that fails is no sample. Each side has only its committed files, --setup and --copy.";
  return refusal("benchmark_failed", message, hint);
}

function csvOf({ baseline, candidate }: Sides<number[]>): string {
  return [["baseline", "candidate"], ...baseline.map((value, i) => [value, candidate[i]]), []].join("\n");
}

async function run(context: Context, input: Input): Promise<CommitsCompared> {
  const method = methodOf(input);
  const judge = judgeBy(input, method.better);
  const file = input.save && resolve(context.cwd, input.save);
  if (file && (isFolder(file) || !isFolder(dirname(file))))
    throw badInput(
      "bad_value",
      `The samples cannot be saved as ${quoted(file, 200)}.`,
      "Name a file in a folder that exists.",
    );
  const site = await siteFor(context, input);
  const commits = {
    baseline: await commitOf(site.repo, input.baseline),
    candidate: await commitOf(site.repo, input.candidate ?? "HEAD"),
  };
  if (!input.candidate && (await site.repo.git.run(["--no-optional-locks", "status", "--porcelain", "-uno"])).trim())
    context.report({ type: "warning", text: "Your uncommitted changes are not measured." });
  const { command, metric, runs, warmup } = method;
  context.report({ type: "note", text: `Measuring ${runs} runs a side, after ${warmup} of warm-up.` });
  const { samples, environment } = await withLoneJob(site, jobOf(method, commits), (reply) => {
    const outcome = outcomeOf(method, reply);
    if (file && "samples" in outcome) writeWhole(file, csvOf(outcome.samples));
    return outcome;
  }).then((outcome) => ("failure" in outcome ? Promise.reject(failure(outcome, commits)) : outcome));
  const judged = judge(samples);
  const source = (side: SideName): Source => ({ ...judged[side], commit: commits[side], values: samples[side] });
  const sides = { baseline: source("baseline"), candidate: source("candidate") };
  return { ...judged, ...sides, command, metric, warmup, order: orderOf(method), environment };
}

export const benchmarkRun = defineOperation({
  summary: "Measure two commits in turns, each in a checkout of its own, and compare them",
  who: "anyone",
  writes: false,
  stoppable: true,
  fields,
  example: 'pawl benchmark run --baseline main --command "node bench.js"',
  run,
  text(ran: CommitsCompared, t: Translator): string {
    const names: [string, string] = [ran.baseline.commit.slice(0, 7), ran.candidate.commit.slice(0, 7)];
    return judgedText(
      ran,
      [...comparisonFacts(ran, unitOf(ran.metric), names, t), ...machineFacts(ran.environment, t)],
      t,
    );
  },
  isNotNow: isUnmet,
});
