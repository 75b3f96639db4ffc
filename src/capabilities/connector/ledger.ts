import type { Reply } from "../../kernel/capability/call.ts";
import { backedOff, type EffectResult, type Reading } from "../../kernel/capability/outside.ts";
import { PATIENCE } from "../../kernel/limits.ts";
import { clip, oneLine } from "../../kernel/text.ts";
import type { Money } from "./money.ts";
import { cutShort, reportedCost, tidy, valueIn } from "./numbers.ts";
import { verdictOf } from "./stops.ts";
import { isBetter, MEASURE, type Row, type Trial, type TrialView, type Write } from "./trial.ts";

const [NOTE_LENGTH, LATEST_LENGTH] = [300, 16_000];

/** A command that has never answered is more likely wrong than its service down. */
const FIRST_TRIES = 3;

/** A trial with all that has arrived taken in. */
export interface Books {
  trial: Trial;
  /** The rows that are new or have changed. */
  rows: Row[];
  /** A reply that the measuring command has yet to be given. */
  unmeasured: string | null;
  /** Writes whose calls an outage used up before they could be sent. */
  unsent: Write[];
}

function noteOf(text: string): string {
  return clip(oneLine(text.slice(0, LATEST_LENGTH)), NOTE_LENGTH);
}

function enter({ trial, rows }: Books, given: Omit<Row, "id" | "value">): Row {
  const row = { id: `row-${String(++trial.rows).padStart(6, "0")}`, value: null, ...given };
  trial.calls += row.calls;
  trial.spent += row.cost;
  rows.push(row);
  return row;
}

/** Undefined where the stated price must stand in. */
function reported(
  { terms, dearest }: Trial,
  kind: Row["kind"],
  reply: Pick<Reading, "status" | "output"> | null,
): Money | undefined {
  const cost = reply?.status === "ok" ? reportedCost(reply.output, terms) : undefined;
  dearest[kind] = Math.max(dearest[kind], cost ?? 0);
  return cost;
}

function measure(trial: Trial, row: Row, found: number | { fault: string }): void {
  if (typeof found !== "number") {
    Object.assign(row, { outcome: "no_value", note: noteOf(found.fault) });
    if (++trial.blanks >= PATIENCE.pollErrors) trial.trouble = `Its last ${trial.blanks} answers held no value.`;
    return;
  }
  const { terms, best } = trial;
  const value = terms.addsUp ? tidy((trial.value ?? 0) + found) : found;
  Object.assign(row, { outcome: "measured", value });
  Object.assign(trial, { value, measured: trial.measured + 1, blanks: 0 });
  if (!best || isBetter(terms, value, best.value)) trial.best = { value, at: row.at, measured: trial.measured };
  trial.stop ??= verdictOf(trial, value, row.at);
}

function takeAnswer(books: Books, row: Row, output: string): void {
  const { trial } = books;
  const { terms } = trial;
  trial.latest = { at: row.at, output: clip(output, LATEST_LENGTH) };
  trial.outages = 0;
  if (!terms.measure || cutShort(output)) measure(trial, row, valueIn(output, terms));
  else if (trial.stop) row.outcome = "no_value";
  else [trial.measuring, books.unmeasured] = [row, output];
}

const OUTCOMES = {
  ok: "measuring",
  pending: "away",
  away: "away",
  failed: "refused",
  unknown: "failed",
  stopped: "stopped",
  withdrawn: "stopped",
} as const;

/** A call whose reply was lost is paid for. Only one that never reached the service is free. */
function takeRead(books: Books, reading: Reading, at: number): void {
  const { trial } = books;
  const { status, output, calls, retryAt = at } = reading;
  if (status === "stopped") trial.trouble = "Its monitor was removed.";
  if (calls === 0) return;
  const isFree = (reading.value as { isReached?: boolean } | undefined)?.isReached === false;
  const cost = reported(trial, "read", reading);
  const row = enter(books, {
    ...{ at, kind: "read", outcome: OUTCOMES[status], note: status === "ok" ? "" : noteOf(output), gate: null },
    ...{ calls, cost: cost ?? (isFree ? 0 : calls * trial.terms.price), isReported: cost !== undefined },
  });
  trial.notBefore = retryAt;
  trial.nextAt = status === "ok" ? at + trial.terms.everyMs : backedOff(at, ++trial.outages, {});
  if (status === "ok") takeAnswer(books, row, output);
  else if (status === "failed") trial.trouble = "Its read was refused.";
  else if (status === "unknown" && !trial.latest && trial.outages >= FIRST_TRIES)
    trial.trouble = "Its read fails, and has never answered.";
}

function takeMeasure({ trial, rows }: Books, { status, output }: Reading): void {
  const row = trial.measuring;
  if (!row) return;
  trial.measuring = null;
  rows.push(row);
  const fault = `The measuring command gave no answer. ${output}`;
  measure(trial, row, status === "ok" ? valueIn(output, trial.terms) : { fault });
}

function didNothing(sent: Reply | null): boolean {
  return sent === null || sent.status === "away" || sent.status === "failed";
}

function takeWrite(books: Books, { subject, status, calls, sent, read, gate, words }: EffectResult, at: number): void {
  const { trial } = books;
  const { price, writePrice } = trial.terms;
  const write = trial.writes.find((each) => each.subject === subject);
  if (!write) return;
  trial.writes = trial.writes.filter((each) => each !== write);
  const mayHaveGone = status === "done" || status === "abandoned" || !didNothing(sent);
  const [ofSending, ofReading] = [reported(trial, "write", sent), reported(trial, "read", read)];
  const known = [ofSending, ofReading].filter((cost) => cost !== undefined);
  const stated = (calls - known.length) * price + (mayHaveGone && ofSending === undefined ? writePrice : 0);
  const why = words ?? (status === "failed" ? (sent ?? read)?.output : undefined);
  const note = why ? `${clip(oneLine(write.text), NOTE_LENGTH / 3)} → ${why}` : write.text;
  enter(books, {
    ...{ at, kind: "write", outcome: status, note: noteOf(note), gate, calls },
    ...{ cost: known.reduce((sum, cost) => sum + cost, stated), isReported: known.length > 0 },
  });
  if (status === "failed" && (sent === null || sent.status === "away")) books.unsent.push(write);
}

/** Changes nothing of the view, so what shows a goal can count what no step has yet taken in. */
export function booksOf({ data, readings, results, now }: TrialView): Books {
  const books: Books = { trial: structuredClone(data), rows: [], unmeasured: null, unsent: [] };
  // Costs come first, since a target counts only within the cap.
  for (const result of results) takeWrite(books, result, data.stop?.at ?? now);
  for (const reading of readings) {
    if (reading.subject === MEASURE) takeMeasure(books, reading);
    else takeRead(books, reading, reading.at ?? now);
  }
  return books;
}

/** The whole ledger, oldest first. */
export function ledgerOf({ entries }: TrialView, { rows }: Books): Row[] {
  return [...new Map([...entries, ...rows].map((row) => [row.id, row])).values()];
}
