import type { Translator } from "../kernel/language.ts";
import type { Cost } from "../kernel/spent.ts";
import { ago, dollars } from "./figures.ts";
import type { GateJson } from "./gate-json.ts";
import { type Inbox, stakesInWords } from "./inbox-text.ts";
import { columns, type Lines, lines } from "./layout.ts";
import { cut, line } from "./plain.ts";

/** The first 50 of `total`, the latest first. */
export interface Some<Row> {
  rows: Row[];
  total: number;
}

export interface Digest {
  since: string;
  /** Goals that became done. `by` is the weakest proof that it rests on. */
  done: Some<{ goal: string; objective: string; by: "checks" | "rule" | "review" | "owner"; next: string }>;
  /** In the other goals, criteria that failed at the start and have passed since. Then todos whose check Pawl saw pass. */
  proven: Some<{ goal: string; id: string; title: string }>;
  /** How many todos are done on someone's word alone. */
  claimed: number;
  decided: Some<GateJson>;
  /** As it stands now, like `stuck`. */
  inbox: Inbox;
  stuck: Some<{ goal: string | null; reason: string; next: string }>;
  cost: Cost;
  interruptions: number;
}

/** With these, the whole fits a terminal of 24 rows and 80 columns. */
const [ROWS, COLUMNS, NAME_COLUMNS] = [3, 80, 20];

function section(title: string, rows: readonly string[][], total: number, t: Translator): Lines {
  const shown = rows.slice(0, ROWS).map(([name = "", ...rest]) => [cut(name, NAME_COLUMNS), ...rest]);
  const more = total > shown.length ? ` ${t`(${shown.length} of ${total})`}` : "";
  return [total === 0 ? t`${title}: nothing` : title + more, columns(shown, "  ").map((row) => cut(row, COLUMNS))];
}

function costLine({ turns, cost_usd, unpriced_turns, wasted_share }: Cost, t: Translator): string {
  const price =
    cost_usd === null ? t`cost unknown` : unpriced_turns > 0 ? t`at least ${dollars(cost_usd)}` : dollars(cost_usd);
  const wasted = wasted_share > 0 && t`${Math.max(1, Math.round(wasted_share * 100))}% wasted`;
  return t`Cost: ${[t.count(turns, "turn"), turns > 0 && price, wasted].filter(Boolean).join(" · ")}`;
}

export function digestText(digest: Digest, t: Translator): string {
  const { done, proven, claimed, decided, inbox, stuck } = digest;
  const provenRows = [
    ...done.rows.map(({ goal, objective, by }) => [
      `✓ ${goal}`,
      {
        checks: t`done: ${line(objective)}`,
        rule: t`done, by its capability's rule: ${line(objective)}`,
        review: t`done, on a reviewer's word: ${line(objective)}`,
        owner: t`done, on your word: ${line(objective)}`,
      }[by],
    ]),
    ...proven.rows.map(({ goal, title }) => [`✓ ${goal}`, line(title)]),
  ];
  const decidedRows = decided.rows.map((gate) => [
    gate.id,
    `${cut(line(gate.title), 38)} → ${line(gate.answer ?? "")}`,
  ]);
  const neededRows = [
    ...inbox.cards.map((card) => [`? ${card.goal}`, stakesInWords(card, t), line(card.headline)]),
    ...inbox.todos.map((todo) => [`· ${todo.goal}`, t`your todo`, line(todo.title)]),
    ...(inbox.snoozed > 0 ? [["·", "", t.count(inbox.snoozed, "gate is snoozed", "gates are snoozed")]] : []),
  ];
  const stuckRows = stuck.rows.map(({ goal, reason }) => [`! ${goal ?? "notify"}`, line(reason)]);
  const next = [
    neededRows.length > 0 && (inbox.cards.length + inbox.todos.length > 0 ? "pawl inbox" : "pawl inbox --all"),
    done.rows.find(({ next }) => next.includes(" land "))?.next,
    stuck.rows[0]?.next,
    decided.total > 0 && "pawl inbox log",
  ];
  const commands = [...new Set(next.filter(Boolean))].slice(0, ROWS).join(" · ");
  return lines(
    t`Since ${ago(digest.since, t)}`,
    section(t`Proven`, provenRows, done.total + proven.total, t),
    claimed > 0 && `  · ${t`Done, but not verified: ${t.count(claimed, "todo")}`}`,
    section(t`Decided for you`, decidedRows, decided.total, t),
    section(t`Needs you`, neededRows, neededRows.length + inbox.overflow, t),
    section(t`Stuck`, stuckRows, stuck.total, t),
    costLine(digest.cost, t),
    t`Interruptions: ${digest.interruptions}`,
    commands !== "" && ["", t`Next: ${commands}`],
  );
}
