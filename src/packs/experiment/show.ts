import { paramsText } from "../../capabilities/experiment/change.ts";
import { budgetOf, isStopped } from "../../capabilities/experiment/course.ts";
import { experiment } from "../../capabilities/experiment/experiment.ts";
import {
  bestOf,
  type Gain,
  type LabView,
  type Params,
  type Status,
  type Trial,
  valueOn,
} from "../../capabilities/experiment/trial.ts";
import { iso } from "../../kernel/duration.ts";
import { badInput } from "../../kernel/errors.ts";
import { quoted } from "../../kernel/text.ts";
import { type Shown, shownOf } from "../../operations/capability/show.ts";
import type { Context } from "../../operations/context.ts";
import { id, optional } from "../../operations/fields.ts";
import { defineOperation, type Parsed } from "../../operations/operation.ts";
import { columns, facts, lines, quotation } from "../../views/layout.ts";
import { cellText, panelsText } from "../../views/panels-text.ts";
import { line } from "../../views/plain.ts";

const fields = { trial: optional(id("TRIAL", "Show this trial and its runs, as in T3")) };

export interface TrialJson {
  id: string;
  parent: string | null;
  retests: string | null;
  status: Status;
  hypothesis: string;
  by: Trial["by"];
  reason: string | null;
  owner_says: string | null;
  turn: string | null;
  commit: string | null;
  params: Params;
  data_version: string | null;
  /** On the first seed. Null when it has no score. */
  value: number | null;
  gain: Gain | null;
  runs: {
    seed: number;
    value: number | null;
    metrics: Record<string, number>;
    failure: string | null;
    log: string | null;
    duration_ms: number;
  }[];
  created_at: string;
}

export interface ShownExperiment extends Shown {
  command: string;
  metric: string | null;
  better: "lower" | "higher";
  seed: number;
  max_trials: number;
  stopped: boolean;
  best: string | null;
  queue: string[];
  trials: TrialJson[];
  /** The one that was asked for. */
  trial: TrialJson | null;
}

function trialJson({ entries, data }: LabView, trial: Trial): TrialJson {
  const nameOf = (other: string | null): string | null => entries.find((each) => each.id === other)?.name ?? null;
  const { status, hypothesis, by, reason, turn, params, gain } = trial;
  return {
    ...{ id: trial.name, parent: nameOf(trial.parent), retests: nameOf(trial.retests), status, hypothesis, by, reason },
    ...{ owner_says: trial.words, turn, commit: trial.work?.commit ?? null, params, data_version: trial.dataVersion },
    ...{ value: valueOn(trial, data.terms.seed), gain },
    runs: trial.runs.map(({ durationMs, log = null, ...run }) => ({ ...run, log, duration_ms: durationMs })),
    created_at: iso(trial.at),
  };
}

export const experimentShow = defineOperation({
  summary: "Show an experiment's metric, lineage and trials",
  who: "anyone",
  writes: false,
  fields,
  positional: ["trial"],
  async run(context: Context, input: Parsed<typeof fields>): Promise<ShownExperiment> {
    const { view, shown } = await shownOf(context, experiment);
    const { command, metric, better, seed } = view.data.terms;
    const trials = view.entries.map((trial) => trialJson(view, trial));
    const trial = trials.find(({ id }) => id === input.trial?.toUpperCase()) ?? null;
    if (input.trial !== undefined && !trial)
      throw badInput(
        "unknown_trial",
        `The experiment has no trial ${quoted(input.trial)}.`,
        "See them with: pawl experiment show",
      );
    return {
      ...{ ...shown, command, metric, better, seed, max_trials: budgetOf(view.data), stopped: isStopped(view.data) },
      ...{ best: bestOf(view.entries)?.name ?? null, queue: view.data.queue, trials, trial },
    };
  },
  text({ panels, trial }: ShownExperiment): string {
    if (!trial) return panelsText(panels);
    const { id, gain, runs } = trial;
    const about = facts({
      ...{
        Status: trial.status,
        Why: line(trial.reason ?? "", 1_000),
        "You said": line(trial.owner_says ?? "", 1_000),
      },
      Gain: gain && `${cellText(gain.amount)}${gain.interval ? ` (${gain.interval.map(cellText).join(" … ")})` : ""}`,
      ...{ Parent: trial.parent, Commit: trial.commit, Turn: trial.turn },
      ...{ Parameters: line(paramsText(trial.params), 1_000), "Data version": line(trial.data_version ?? "") },
    });
    const rows = runs.map(({ seed, value, failure }) => [`seed ${seed}`, line(failure ?? cellText(value), 400)]);
    return lines(
      `${id}: ${line(trial.hypothesis, 500) || trial.status}`,
      "",
      about,
      rows.length > 0 && "",
      columns(rows),
      quotation(runs.at(-1)?.log ?? ""),
    );
  },
});
