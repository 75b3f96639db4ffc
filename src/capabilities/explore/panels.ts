import type { Cell, Panel, Tone } from "../../kernel/capability/panel.ts";
import type { Translator } from "../../kernel/language.ts";
import { SIZE } from "../../kernel/limits.ts";
import { clip } from "../../kernel/text.ts";
import { frontier } from "./frontier.ts";
import { type Branch, type ExploreView, type Finding, Graph, type Stance } from "./graph.ts";
import {
  checkInWords,
  deadEndInWords,
  endInWords,
  placeOf,
  scoreInWords,
  stanceInWords,
  standingInWords,
} from "./labels.ts";
import { isUndecided, type Standing, sorted, standingOf } from "./standing.ts";

const LABEL_LENGTH = 140;

function toneOf({ isOut, status, basis }: Branch & Standing): Tone {
  if (isOut) return "active";
  // A tick or a cross would pass for Pawl's own word.
  if (basis !== "checked" || status === "contested") return "plain";
  return status === "refuted" ? "bad" : "good";
}

/** A branch's standing is on the arrow to it. Doubt about a source comes before anyone's words, so it is never cut off. */
export function graphPanel(graph: Graph, t: Translator, most = Number.POSITIVE_INFINITY): Panel & { kind: "graph" } {
  const branches = graph.branches.slice(0, most).map((branch) => ({ ...branch, ...standingOf(graph, branch) }));
  const findings = graph.branches.length + graph.findings.length > most ? [] : graph.findings;
  const node = (id: string, mark: string, text: string, tone: Tone): { id: string; label: string; tone: Tone } => ({
    ...{ id, tone },
    label: `${mark} ${clip(text, LABEL_LENGTH)}`,
  });
  const nodes = [
    ...branches.map((branch) => node(branch.id, branch.id, branch.text, toneOf(branch))),
    ...findings.map(({ id, source, text }) =>
      node(id, source.check === "checked" ? id : `${id} (${checkInWords(source, t)})`, text, "plain"),
    ),
  ];
  const edges = [
    ...findings.flatMap(({ id, bearings }) =>
      bearings.map(({ on, stance }) => ({ from: on, to: id, label: stanceInWords(stance, t) })),
    ),
    ...branches.flatMap((branch) => {
      const label = branch.deadEnd && isUndecided(branch) ? t`dead end` : standingInWords(branch, t);
      return branch.parents.map((from) => ({ from, to: branch.id, label }));
    }),
  ];
  const shown = new Set(nodes.map(({ id }) => id));
  return { kind: "graph", title: t`The graph`, nodes, edges: edges.filter(({ from }) => shown.has(from)) };
}

export function panels(view: ExploreView, t: Translator): Panel[] {
  const [graph, { data, goal }] = [new Graph(view), view];
  const { supported, refuted, open } = sorted(graph);
  const table = (title: string, columns: string[], rows: Cell[][]): Panel[] => {
    const counted = rows.length > SIZE.page ? t`${title}, the first ${SIZE.page} of ${rows.length}` : title;
    return rows.length > 0 ? [{ kind: "table", title: counted, columns, rows: rows.slice(0, SIZE.page) }] : [];
  };
  const weighed = (branch: Branch & Standing): Cell => {
    const counted = graph.evidence(branch).filter(({ finding }) => finding.source.check === branch.basis);
    const on = (side: Stance): number => counted.filter(({ stance }) => stance === side).length;
    const sides = t`${on("supports")} for, ${on("refutes")} against`;
    return branch.basis === "unchecked" ? t`${sides}, on unchecked sources` : branch.basis && sides;
  };
  const part = (title: string, branches: (Branch & Standing)[]): Panel[] =>
    table(
      title,
      [t`Node`, t`What it says`, t`Evidence`],
      branches.map((branch) => [branch.id, branch.text, weighed(branch)]),
    );
  const sourceRow = ({ id, source }: Finding): Cell[] => [id, checkInWords(source, t), placeOf(source)];
  const facts: [string, Cell][] = [
    [t`Asked`, data.question],
    [t`Turns sent`, `${data.spent}/${data.budget}`],
    [t`Progress so far`, endInWords(data, t)],
    [t`Full report`, `pawl explore report --goal ${goal.id}`],
  ];
  if (data.end === "budget") facts.push([t`To allow more turns`, `pawl explore set --budget N --goal ${goal.id}`]);
  const deadEnds = graph.branches.flatMap(({ id, deadEnd }) => (deadEnd ? [[id, deadEndInWords(deadEnd, t)]] : []));
  const leads = frontier(graph).map((lead) => [lead.branch.id, scoreInWords(lead, t)]);
  return [
    { kind: "facts", title: t`Exploration`, facts },
    ...[part(t`Supported`, supported), part(t`Refuted`, refuted), part(t`Still open`, open)].flat(),
    ...table(t`Dead ends`, [t`Node`, t`Why it ended`], deadEnds),
    ...table(t`Next in line`, [t`Node`, t`Its score`], leads),
    graphPanel(graph, t, SIZE.page),
    ...table(t`Sources cited`, [t`Node`, t`Checked by Pawl`, t`Cited from`], graph.findings.map(sourceRow)),
  ];
}
