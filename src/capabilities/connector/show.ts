import type { Cell, Panel } from "../../kernel/capability/panel.ts";
import { iso } from "../../kernel/duration.ts";
import type { Translator } from "../../kernel/language.ts";
import { clip } from "../../kernel/text.ts";
import { booksOf, ledgerOf } from "./ledger.ts";
import { amountOf, moneyText } from "./money.ts";
import { byOwner } from "./stops.ts";
import { endOf, nextReadAt, READ, type Row, type Stop, type Trial, type TrialView } from "./trial.ts";

const [ROWS, POINTS, OUTPUT_LINES, OUTPUT_LENGTH] = [10, 200, 20, 2_000];

/** A trial as it stands, with what no step has taken in. */
interface Standing {
  trial: Trial;
  ledger: Row[];
  stop: Stop | null;
  /** When its next read is due. */
  nextAt: number | null;
}

export function standing(view: TrialView): Standing {
  const books = booksOf(view);
  const { trial } = books;
  const stop = trial.stop ?? (view.goal.status === "cancelled" ? byOwner(view.now) : null);
  const nextAt = !stop && view.monitors.includes(READ) ? nextReadAt(trial) : null;
  return { trial, ledger: ledgerOf(view, books), stop, nextAt };
}

function secondOf(at: number): string {
  return iso(at).replace(/\.\d+/, "");
}

function outcomeText(outcome: Row["outcome"], t: Translator): string {
  return {
    ...{ measured: t`measured`, measuring: t`being measured`, no_value: t`no value`, away: t`no answer` },
    ...{ refused: t`refused`, failed: t`failed`, stopped: t`cut short`, done: t`sent`, rejected: t`rejected` },
    ...{ abandoned: t`perhaps sent`, void: t`withdrawn` },
  }[outcome];
}

/** Only what is said of an answer with no value is Pawl's own. */
function noteText({ outcome, note }: Row, t: Translator): string {
  return outcome === "no_value" ? t.known(note) : note;
}

function factsOf({ trial, ledger, stop, nextAt }: Standing, t: Translator): [string, Cell][] {
  const { terms, value, spent, calls, trouble } = trial;
  const state = trouble === null ? t`On trial` : `${t`Waits for you.`} ${t.known(trouble)}`;
  const verdict = stop?.by === "target" ? t`Reached its target.` : t`Stopped short of its target.`;
  const times: [string, Cell][] = [
    [t`Next read`, nextAt === null ? null : secondOf(nextAt)],
    [t`Ends by`, secondOf(endOf(trial))],
  ];
  const last = ledger.findLast(({ kind }) => kind === "read");
  // A table's cell is too short for the whole of a fault.
  const fault: [string, Cell][] = last?.note ? [[t`Last read`, noteText(last, t)]] : [];
  return [
    [t`State`, stop ? `${verdict} ${t.known(stop.reason)}` : state],
    [terms.metric, value ?? t`not measured yet`],
    [t`Target`, `${terms.minimizes ? "≤" : "≥"} ${terms.target}`],
    [t`Kill condition`, terms.kills.map(({ text }) => text).join("; ")],
    [t`Cost`, `${moneyText(spent)} / ${moneyText(terms.cap)}`],
    [t`Calls`, `${calls} / ${terms.maxCalls}`],
    ...fault,
    ...(stop ? [] : times),
  ];
}

/** Value and cost have units of their own, so each has its chart. Both are by call, keep their last point, and draw their bound. */
function chartsOf({ trial, ledger }: Standing, t: Translator): Panel[] {
  let [calls, spent] = [0, 0];
  const all = ledger.map((row) => {
    [calls, spent] = [calls + row.calls, spent + row.cost];
    return { x: calls, value: row.value, cost: amountOf(spent) };
  });
  const chart = (title: string, name: string, key: "value" | "cost", bound: string, y: number): Panel[] => {
    const points = all.flatMap(({ x, [key]: each }) => (each === null ? [] : { x, y: each }));
    const stride = Math.ceil(points.length / POINTS);
    const kept = points.filter((_, i) => (points.length - 1 - i) % stride === 0);
    const ends = [...kept.slice(0, 1), ...kept.slice(-1)].map(({ x }) => ({ x, y }));
    const series = [
      { name, isLine: true, points: kept },
      { name: bound, isLine: true, points: ends },
    ];
    return points.length > 1 ? [{ kind: "chart", title, x: t`Calls`, y: name, series }] : [];
  };
  const { metric, target, cap } = trial.terms;
  return [
    ...chart(t`Measured value`, metric, "value", t`Target`, target),
    ...chart(t`Cost so far`, t`Cost`, "cost", t`Cost cap`, amountOf(cap)),
  ];
}

function startOf(output: string): string {
  const all = clip(output, OUTPUT_LENGTH).trimEnd().split("\n");
  return (all.length > OUTPUT_LINES ? [...all.slice(0, OUTPUT_LINES), "…"] : all).join("\n");
}

export function numberOf({ id }: Row): number {
  return Number(id.replace(/\D+/, ""));
}

/** `rows` is how many of the ledger's latest are listed. */
export function show(view: TrialView, t: Translator, rows = ROWS): Panel[] {
  const now = standing(view);
  const { terms, writes, latest } = now.trial;
  const cells = (row: Row): Cell[] => [
    ...[numberOf(row), secondOf(row.at), row.kind === "read" ? t`read` : t`write`],
    ...[outcomeText(row.outcome, t), row.calls, amountOf(row.cost), row.value, noteText(row, t)],
  ];
  const stages = { asking: t`waits for approval`, doubted: t`perhaps sent`, approved: t`approved` };
  const waiting = view.effects.map(({ subject, stage, gate, calls }): Cell[] => [
    ...[gate, stages[stage as keyof typeof stages] ?? t`being sent`, calls],
    clip(writes.find((write) => write.subject === subject)?.text ?? "", OUTPUT_LENGTH / ROWS),
  ]);
  const start = startOf(latest?.output ?? "");
  const panels: (Panel | false)[] = [
    { kind: "facts", title: t`Connector ${terms.name}`, facts: factsOf(now, t) },
    waiting.length > 0 && {
      ...{ kind: "table", title: t`Writes under way`, rows: waiting },
      columns: [t`Card`, t`State`, t`Calls`, t`Text`],
    },
    ...chartsOf(now, t),
    start.trim() !== "" && { kind: "text", title: t`Latest reply`, text: start },
    now.ledger.length > 0 && {
      ...{ kind: "table", title: t`Ledger, latest first`, rows: now.ledger.slice(-rows).reverse().map(cells) },
      columns: ["#", t`Time`, t`Kind`, t`Outcome`, t`Calls`, t`Cost`, t`Value`, t`Note`],
    },
  ];
  return panels.filter((panel) => panel !== false);
}
