import { clip, oneLine } from "../../kernel/text.ts";
import { quote } from "../../views/briefs/brief-layout.ts";
import type { ErrandBrief } from "../../views/briefs/errand-brief.ts";
import { lines } from "../../views/layout.ts";
import { cellText } from "../../views/panels-text.ts";
import { changedParams } from "./change.ts";
import { isFailedIdea, isGain, type LabView, parentOf, type Task, type Terms, type Trial, valueOn } from "./trial.ts";

const [MOST_TOLD, MOST_IN_JSON] = [200, 10];

function accountOf(trials: readonly Trial[], trial: Trial): string {
  const params = changedParams(trial, parentOf(trials, trial));
  const parts = [
    trial.hypothesis || "(no hypothesis given)",
    params !== "" && `[${clip(params, 200)}]`,
    trial.reason && `→ ${trial.reason}`,
    trial.words && `The owner said: ${trial.words}`,
  ];
  return oneLine(parts.filter(Boolean).join(" "));
}

/** For the project's memory, which reaches goals of any kind. */
export function lessonOf({ metric, command }: Terms, trials: readonly Trial[], trial: Trial): string {
  return `An experiment on ${metric ?? clip(command, 100)} tried this without success: ${accountOf(trials, trial)}`;
}

function proposalBrief(
  task: Task & { kind: "propose" },
  { data: { terms }, goal, entries, others }: LabView,
): ErrandBrief {
  const all = [...entries, ...others];
  const parent = entries.find(({ id }) => id === task.parent);
  const score = parent ? valueOn(parent, terms.seed) : null;
  const isLoss = (trial: Trial): boolean =>
    isFailedIdea(trial) || trial.status === "refused" || trial.status === "repeat";
  const losses = [...entries.filter(isLoss).reverse(), ...others.filter(isFailedIdea)].slice(0, MOST_TOLD);
  // What the owner asks for must not also be forbidden.
  const isAsked = ({ hypothesis }: Trial): boolean => hypothesis === task.hypothesis;
  const gains = entries.filter(isGain).reverse();
  const nameOf = (trial: Trial): string => (trial.goal === goal.id ? trial.name : `${trial.goal} ${trial.name}`);
  const told = (trials: Trial[]): string =>
    quote(lines(trials.map((each) => `${nameOf(each)}: ${accountOf(all, each)}`)));
  const setting = lines(
    `Metric: ${terms.metric ?? "what the evaluation prints"}; ${terms.better} is better${terms.minGain > 0 ? `, by more than ${terms.minGain}` : ""}.`,
    `The folder holds ${parent?.name}, the best so far, which scores ${cellText(score)} on seed ${terms.seed}.`,
    `Evaluation: \`${terms.command}\`, with the seed in $PAWL_SEED.`,
    terms.paramsFile !== null && `Parameters: edit ${terms.paramsFile}. The evaluation gets it as $PAWL_PARAMS.`,
    `You may not change the evaluation's scripts or existing tests${terms.dataPaths.length > 0 ? `, nor the data: ${terms.dataPaths.join(", ")}` : ""}.`,
  );
  return {
    task: `Make one change in the current folder that ${task.hypothesis === null ? "you expect to improve the metric" : "tests the owner's hypothesis below"}. Pawl then runs the evaluation itself, and counts a gain only if it holds on fresh seeds. No score that you report is used.`,
    sections: [
      { title: "The experiment", body: setting, weight: 8 },
      { title: "The owner's hypothesis", body: quote(task.hypothesis ?? ""), weight: 8 },
      { title: "How it went before", body: told(losses.filter(isAsked)), weight: 4 },
      {
        title: "Ideas that failed, the latest first. Do not try them again",
        body: told(losses.filter((each) => !isAsked(each))),
        weight: 12,
      },
      {
        title: "What the last failed run printed",
        body: quote(entries.at(-1)?.runs.at(-1)?.log ?? ""),
        weight: 2,
        keep: "end",
      },
      { title: "Gains so far", body: told(gains), weight: 3 },
    ],
    answer: "Answer `done`, and give `hypothesis`: one sentence on what you changed and why it should help.",
    keys: { hypothesis: { type: "string" } },
    json: {
      experiment: {
        ...{ metric: terms.metric, better: terms.better, params_file: terms.paramsFile, hypothesis: task.hypothesis },
        parent: { id: parent?.name, value: score },
        failed: losses
          .slice(0, MOST_IN_JSON)
          .map(({ goal, name, status, hypothesis }) => ({ goal, id: name, status, hypothesis: clip(hypothesis, 200) })),
      },
    },
  };
}

/** Work that is carried or promoted needs an agent only when it no longer merges. */
export function brief(task: Task, view: LabView): ErrandBrief {
  if (task.kind === "propose") return proposalBrief(task, view);
  return {
    task: "The change below was made on older code, and has been merged into the current folder. Resolve any conflict so that it does what it did, and change nothing else.",
    sections: [{ title: "The change", body: quote(task.hypothesis), weight: 4 }],
  };
}

export function describe(task: Task, said: unknown): { subject: string; trailers: string[] } {
  const subject = `feat: ${task.hypothesis || Object(said).hypothesis || "experiment"}`;
  return { subject, trailers: task.kind === "promote" ? [`Pawl-Trial: ${task.name}`] : [] };
}
