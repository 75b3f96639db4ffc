import type { ProposedEffect } from "../../kernel/capability/outside.ts";
import { refusal } from "../../kernel/errors.ts";
import { SIZE } from "../../kernel/limits.ts";
import { quoted } from "../../kernel/text.ts";
import { carrying } from "../calls/owners-call.ts";
import { callsForWrite, LEAST_CALLS } from "./budget.ts";
import { booksOf } from "./ledger.ts";
import { moneyText } from "./money.ts";
import { standingOf } from "./stops.ts";
import type { Trial, TrialView, Write } from "./trial.ts";

type Wanted = Pick<Write, "text" | "by" | "key">;

function effectOf({ terms, spent }: Trial, { subject, text, by, calls }: Write): ProposedEffect[] {
  if (!terms.write) return [];
  const { send, readBack } = terms.write;
  const cost = `It costs about ${moneyText(LEAST_CALLS * terms.price + terms.writePrice)}. So far ${moneyText(spent)} of ${moneyText(terms.cap)} is spent.`;
  return [
    {
      ...{ subject, title: `Send this through the connector ${quoted(terms.name)}?`, call: carrying(send, text) },
      detail: [...(by === null ? [] : [`The agent ${quoted(by)} proposed it.`]), cost].join("\n"),
      ...{ readBack: { call: readBack, expect: text }, timeoutMs: terms.timeoutMs, mostCalls: calls },
    },
  ];
}

/** Adds a write to `trial`, under a subject that no other has had, so that it has an approval of its own. */
export function addWrite(trial: Trial, { text, by, key }: Wanted, calls: number): ProposedEffect[] {
  const write = { subject: `write-${++trial.proposed}`, text, by, key, calls };
  trial.writes.push(write);
  return effectOf(trial, write);
}

/** Proposals for a write from outside a step. What has arrived counts against it, and stays for the step to take in. */
export function offerWrite(view: TrialView, wanted: Wanted): { data: Trial; effects: ProposedEffect[] } {
  const { trial } = booksOf(view);
  const [name, stop] = [quoted(trial.terms.name), standingOf(trial, view)];
  const show = `See where it stands: pawl connector show --goal ${view.goal.id}`;
  if (!trial.terms.write)
    throw refusal("read_only", `The connector ${name} only reads.`, "Start one that has --write.");
  if (stop) throw refusal("connector_stopped", `The connector ${name} has stopped. ${stop.reason}`, show);
  if (trial.writes.length >= SIZE.liveEffects || trial.proposed >= trial.terms.maxCalls)
    throw refusal("too_many_writes", `The connector ${name} can take no more writes now.`, show);
  const calls = callsForWrite(trial, view);
  if (calls === 0)
    throw refusal("over_cap", `What is left of the cap and calls of ${name} does not cover a write.`, show);
  const data = structuredClone(view.data);
  return { data, effects: addWrite(data, wanted, calls) };
}
