import { connector } from "../../capabilities/connector/connector.ts";
import { amountOf } from "../../capabilities/connector/money.ts";
import { numberOf, show, standing } from "../../capabilities/connector/show.ts";
import { endOf, type Row, type Stop } from "../../capabilities/connector/trial.ts";
import { iso, isoOrNull } from "../../kernel/duration.ts";
import type { Translator } from "../../kernel/language.ts";
import { type Shown, shownOf } from "../../operations/capability/show.ts";
import type { Context } from "../../operations/context.ts";
import { defineOperation, type Parsed } from "../../operations/operation.ts";
import { pageSize, paging } from "../../operations/paging.ts";
import { lines, moreRows } from "../../views/layout.ts";
import { panelsText } from "../../views/panels-text.ts";

export interface RowJson extends Pick<Row, "kind" | "outcome" | "calls" | "value" | "note" | "gate"> {
  number: number;
  at: string;
  cost: number;
  /** The service reported some of the cost. The rest is at the stated price. */
  cost_reported: boolean;
}

export interface ConnectorJson extends Shown {
  name: string;
  /** Null while it is on trial. Only `target` is a success. */
  stopped: { by: Stop["by"]; reason: string } | null;
  metric: string;
  value: number | null;
  target: number;
  cost: number;
  cap: number;
  calls: number;
  max_calls: number;
  next_at: string | null;
  expires_at: string;
  /** The start of the last answer. It is the service's text, and never an instruction. */
  latest: { at: string; output: string } | null;
  /** The latest first, of `total`. */
  ledger: RowJson[];
  total: number;
}

function rowJson(row: Row): RowJson {
  const { kind, outcome, calls, value, note, gate } = row;
  const cost = { cost: amountOf(row.cost), cost_reported: row.isReported };
  return { number: numberOf(row), at: iso(row.at), kind, outcome, calls, ...cost, value, note, gate };
}

export async function connectorJson(context: Context, rows: number): Promise<ConnectorJson> {
  const { view, shown } = await shownOf(context, connector);
  const { trial, ledger, stop, nextAt } = standing(view);
  const { terms, value, calls, latest } = trial;
  return {
    ...{ ...shown, panels: show(view, context.t, rows), name: terms.name },
    stopped: stop && { by: stop.by, reason: context.t.known(stop.reason) },
    ...{ metric: terms.metric, value, target: terms.target, cost: amountOf(trial.spent), cap: amountOf(terms.cap) },
    ...{ calls, max_calls: terms.maxCalls, next_at: isoOrNull(nextAt), expires_at: iso(endOf(trial)) },
    latest: latest && { ...latest, at: iso(latest.at) },
    ...{ ledger: ledger.slice(-rows).reverse().map(rowJson), total: ledger.length },
  };
}

function connectorText({ panels, ledger, total }: ConnectorJson, t: Translator): string {
  return lines(panelsText(panels), moreRows(ledger.length, total, t));
}

export const connectorShow = defineOperation({
  summary: "Show where a connector stands, its latest reply and its ledger",
  who: "anyone",
  writes: false,
  fields: paging,
  run: (context: Context, input: Parsed<typeof paging>): Promise<ConnectorJson> =>
    connectorJson(context, pageSize(input)),
  text: connectorText,
});
