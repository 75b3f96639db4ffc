import type { Proposals, ProposedGate } from "../../kernel/capability/capability.ts";
import { isUnsent, type ProposedEffect, type ProposedMonitor } from "../../kernel/capability/outside.ts";
import { quoted } from "../../kernel/text.ts";
import { options } from "../../kernel/transitions/own-gates.ts";
import { callsForWrite, callsIn, roomOf } from "./budget.ts";
import { type Books, booksOf, ledgerOf } from "./ledger.ts";
import { newsOf } from "./report.ts";
import { byOwner, standingOf } from "./stops.ts";
import { MEASURE, nextReadAt, READ, type Row, type Stop, type Trial, type TrialView } from "./trial.ts";
import { addWrite } from "./writes.ts";

type Next = Proposals<Trial, never, Row>;

const [TROUBLE, STOPPED] = ["trouble", "stopped"];

/** A second try covers a runner that died while it measured. */
const MEASURE_TRIES = 2;

function hear(trial: Trial, { heard, now }: TrialView): void {
  for (const { subject, answer } of heard) {
    if (subject === TROUBLE && answer === "retry")
      Object.assign(trial, { trouble: null, blanks: 0, outages: 0, nextAt: now });
    if (subject === TROUBLE && answer === "stop") trial.stop ??= byOwner(now);
    if (answer === "close" || answer === "stop") trial.isTold = true;
  }
}

function liveSubjects({ monitors, effects }: TrialView): string[] {
  return [...monitors, ...effects.map(({ subject }) => subject)];
}

/** The verdict waits until every call is in the ledger, and a write that may have gone is read back. */
function end({ terms, isTold }: Trial, { by, reason }: Stop, view: TrialView): Next {
  const withdrawn = liveSubjects(view);
  if (withdrawn.length > 0) return { withdrawn };
  if (by === "target") return { proof: { by: "rule", reason } };
  if (isTold) return { cancel: true };
  const title = `The connector ${quoted(terms.name)} has stopped short of its target.`;
  const card = { subject: STOPPED, title, detail: `${reason}\nIt makes no more calls.`, holds: "goal" } as const;
  return { gates: [{ ...card, options: options({ close: "Cancel its goal. The ledger stays" }) }] };
}

function troubleGate(books: Books, trouble: string, view: TrialView): ProposedGate {
  const said = ledgerOf(view, books).findLast(({ kind }) => kind === "read")?.note ?? "";
  return {
    ...{ subject: TROUBLE, title: `Go on with the connector ${quoted(books.trial.terms.name)}?`, holds: "goal" },
    detail: said ? `${trouble} The last read gave:\n${said}` : trouble,
    options: options({ retry: "Read again now", stop: "Stop the connector" }),
  };
}

/** A monitor of one call, so that each call has its own row and is paid for before it is made. */
function nextRead(trial: Trial, now: number): ProposedMonitor {
  const { name, read, everyMs, timeoutMs } = trial.terms;
  const afterMs = Math.max(0, nextReadAt(trial) - now);
  const title = `Read ${name}`;
  return { subject: READ, title, call: read, everyMs, timeoutMs, afterMs, mostCalls: 1 };
}

function goOn(books: Books, view: TrialView): Next {
  const { trial, unmeasured, unsent } = books;
  const { name, measure, timeoutMs } = trial.terms;
  // More is set aside than there is, as after a dear reply. What has not been sent gives way.
  if (callsIn(roomOf(trial, view), trial) < 0) {
    const last = view.effects.findLast(isUnsent);
    if (last && unmeasured === null) return { withdrawn: [last.subject] };
  }
  const effects = unsent.flatMap((write): ProposedEffect[] => {
    const calls = callsForWrite(trial, view);
    return calls > 0 ? addWrite(trial, write, calls) : [];
  });
  if (measure && unmeasured !== null) {
    const call = { via: "command", ...measure, input: unmeasured };
    return {
      effects,
      monitors: [{ subject: MEASURE, title: `Measure ${name}`, call, timeoutMs, mostCalls: MEASURE_TRIES }],
    };
  }
  if (view.monitors.length > 0) return { effects };
  if (trial.trouble !== null) return { effects, gates: [troubleGate(books, trial.trouble, view)] };
  // With no room, the writes that hold it are waited for.
  return { effects, monitors: callsIn(roomOf(trial, view), trial) > 0 ? [nextRead(trial, view.now)] : [] };
}

export function step(view: TrialView): Next {
  const books = booksOf(view);
  const { trial, rows } = books;
  hear(trial, view);
  trial.stop = standingOf(trial, view);
  const next = trial.stop ? end(trial, trial.stop, view) : goOn(books, view);
  return { data: trial, entries: rows, news: newsOf(books, view.data), ...next };
}
