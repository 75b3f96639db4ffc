import type { Cell, Panel, Series, Tone } from "../../kernel/capability/panel.ts";
import type { Translator } from "../../kernel/language.ts";
import { SIZE } from "../../kernel/limits.ts";
import { clip } from "../../kernel/text.ts";
import { cellText } from "../../views/panels-text.ts";
import { changedParams, paramsText } from "./change.ts";
import { budgetOf, isStopped } from "./course.ts";
import {
  bestOf,
  ideasIn,
  isGain,
  isGround,
  isLive,
  type LabView,
  parentOf,
  type Status,
  type Trial,
  valueOn,
} from "./trial.ts";

function statusWords(t: Translator): Record<Status, string> {
  return {
    ...{ baseline: t`baseline`, waiting: t`to be measured`, measuring: t`being measured`, refused: t`turn refused` },
    ...{ repeat: t`a repeat`, failed: t`run failed`, no_gain: t`no gain`, not_replicated: t`not replicated` },
    ...{ replicated: t`replicated`, declined: t`declined by you`, promoted: t`promoted`, outdated: t`measured again` },
    dropped: t`given up`,
  };
}

function toneOf(trial: Trial): Tone {
  if (isLive(trial)) return "active";
  return isGain(trial) ? "good" : ["baseline", "outdated", "dropped"].includes(trial.status) ? "plain" : "bad";
}

/** The best holds until it is beaten, so its line is level between gains, and up to the last trial. */
function steps(points: Series["points"], last: number): Series["points"] {
  return points.flatMap((point, i) => {
    const until = points[i + 1]?.x ?? last;
    return until > point.x ? [point, { ...point, x: until }] : point;
  });
}

export function show({ data: lab, entries }: LabView, t: Translator): Panel[] {
  const { terms, queue } = lab;
  const [words, best, metric] = [statusWords(t), bestOf(entries), terms.metric ?? t`Score`];
  const scoreOf = (trial: Trial): number | null => valueOn(trial, terms.seed);
  const named = (trial: Trial | undefined): Cell =>
    trial && scoreOf(trial) !== null ? `${trial.name}: ${cellText(scoreOf(trial))}` : null;
  const recent = entries.slice(-SIZE.page);
  // Scores from before the latest baseline are of other code or data, and would not match.
  const since = Math.max(
    0,
    entries.findLastIndex(({ status }) => status === "baseline"),
  );
  const isMatched = (trial: Trial | undefined): boolean =>
    trial !== undefined &&
    (trial.status === "baseline" ? trial === entries[since] : isMatched(parentOf(entries, trial)));
  const points = (isShown: (trial: Trial) => boolean): Series["points"] =>
    entries.flatMap((trial, x) => {
      const y = scoreOf(trial);
      return y !== null && isShown(trial) && isMatched(trial) ? { x, y, label: trial.name } : [];
    });
  const bests = points((trial) => isGain(trial) || isGround(trial));
  const facts: [string, Cell][] = [
    [t`Metric`, terms.better === "higher" ? t`${metric}, higher is better` : t`${metric}, lower is better`],
    [t`Baseline`, named(entries[since])],
    [t`Best`, best && !isGround(best) ? t`${named(best) ?? ""}, not promoted yet` : named(best)],
    [t`Parameters`, paramsText(best?.params ?? {}) || null],
    [t`Data version`, entries.findLast(isGround)?.dataVersion ?? null],
    [t`Trials`, isStopped(lab) ? ideasIn(entries).length : `${ideasIn(entries).length} / ${budgetOf(lab)}`],
    [t`Evaluations`, entries.reduce((sum, { runs }) => sum + runs.length, 0)],
    [t`Your hypotheses to try`, queue.join("; ") || null],
  ];
  return [
    { kind: "facts", title: t`Experiment`, facts: facts.filter(([, value]) => value !== null) },
    {
      ...{ kind: "chart", title: t`${metric} on seed ${terms.seed}`, x: t`Trial`, y: metric },
      series: [
        { name: t`Each trial`, points: points(() => true).slice(-SIZE.entries) },
        { name: t`Best`, isLine: true, points: steps(bests, entries.length - 1) },
      ],
    },
    {
      ...{ kind: "graph", title: t`Lineage` },
      nodes: recent.map((trial) => ({
        ...{ id: trial.name, tone: toneOf(trial) },
        label: `${trial.name} ${clip(trial.hypothesis, 70) || (trial.parent ? "" : words.baseline)}`.trim(),
      })),
      edges: recent.flatMap((trial) => {
        const parent = parentOf(recent, trial);
        return parent ? { from: parent.name, to: trial.name, label: words[trial.status] } : [];
      }),
    },
    {
      ...{ kind: "table", title: t`Trials` },
      columns: [t`Trial`, t`Outcome`, metric, t`Gain`, t`Seeds`, t`Parameters`],
      rows: recent.map((trial) => [
        ...[trial.name, words[trial.status], scoreOf(trial), trial.gain?.amount ?? null],
        ...[trial.gain?.seeds.length ?? null, changedParams(trial, parentOf(entries, trial)) || null],
      ]),
    },
  ];
}
