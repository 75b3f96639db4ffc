import type { Proposals } from "../../kernel/capability/capability.ts";
import { httpCall } from "../calls/owners-call.ts";
import type { Providers } from "../capability.ts";
import { nextSource, sendBack, takeAnswer, takeOutcome, takeResult, takeSource, takeUndo } from "./arrivals.ts";
import { gateOf, offerOf, STOPS } from "./cards.ts";
import type { Piece, PieceView, Task } from "./piece.ts";
import { fateOf, letGo } from "./revise.ts";
import { faultsOf } from "./text.ts";

type Next = Proposals<Piece, Task>;

/** Ends the piece's wait, if this is what it waited for. */
function arrives(piece: Piece, subject: string): boolean {
  if (piece.awaits?.subject !== subject) return false;
  piece.awaits = null;
  return true;
}

function takeIn(piece: Piece, view: PieceView): void {
  for (const reading of view.readings) if (arrives(piece, reading.subject)) takeSource(piece, reading);
  for (const { data, outcome } of view.ended) if (arrives(piece, data.subject)) takeOutcome(piece, data.kind, outcome);
  for (const result of view.results) if (arrives(piece, result.subject)) takeResult(piece, result, view.now);
}

function proposalsOf(data: Piece, moot: string[]): Next {
  return { data, withdrawn: moot, dropped: moot, waits: data.stop ? STOPS[data.stop.why].title : undefined };
}

/** An answer counts at once, so that an edit or a corrected destination can follow it with no run between. */
export function hear(view: PieceView): Next {
  const [data, moot] = [structuredClone(view.data), [] as string[]];
  for (const heard of view.heard) {
    const { subject, answer } = heard;
    const { answered } = data;
    if (answered?.subject === subject && fateOf(view) === "unsent") {
      moot.push(...letGo(data));
      takeUndo(data, answered);
    }
    if (answer !== null && data.stop && arrives(data, subject)) takeAnswer(data, data.stop, heard, view.now);
    else if (data.awaits?.subject !== subject) moot.push(subject);
  }
  return proposalsOf(data, moot);
}

function awaiting(piece: Piece, kind: NonNullable<Piece["awaits"]>["kind"]): string {
  piece.awaits = { kind, subject: `${kind}-${++piece.asked}` };
  return piece.awaits.subject;
}

function askNext(piece: Piece, { goal }: PieceView): Next {
  const { stop, draft, reviewers } = piece;
  if (stop) return { gates: [gateOf(piece, stop, awaiting(piece, "gate"), goal.id)] };
  const source = nextSource(piece);
  if (source) {
    const call = { ...httpCall(source.url ?? ""), via: "page" };
    return { monitors: [{ subject: awaiting(piece, "source"), title: `Fetch ${source.name}`, call }] };
  }
  const errand = (kind: Task["kind"]): { data: Task; subjects: string[] } => {
    const subject = awaiting(piece, kind);
    return { data: { kind, subject }, subjects: [subject] };
  };
  if (!draft || piece.isDraftDue)
    return { errands: [{ role: "review", title: `Draft version ${(draft?.number ?? 0) + 1}`, ...errand("draft") }] };
  const host = reviewers[draft.passes];
  if (host && !draft.isWaived)
    return { errands: [{ role: "verify", title: `Review version ${draft.number}`, host, ...errand("review") }] };
  return { effects: [offerOf(piece, draft, awaiting(piece, "offer"), goal.objective)] };
}

export async function step(view: PieceView, { leaks }: Pick<Providers, "leaks">): Promise<Next> {
  const data = structuredClone(view.data);
  takeIn(data, view);
  if (data.published) {
    // Every command reads a goal's row, and the claims keep their quotes.
    for (const source of data.sources) source.text &&= "";
    const proof: Next["proof"] = data.published.byOwner
      ? { by: "owner", reason: "The owner says that the text was published." }
      : { by: "rule", reason: "The approved text was published and read back." };
    return { data, proof };
  }

  // This runs before the review, before the card, and once more between the approval and the sending.
  const [{ draft }, moot] = [data, [] as string[]];
  if (draft && !data.stop && !data.isDraftDue && (!data.awaits || fateOf(view) === "unsent")) {
    const faults = faultsOf(draft.text, await leaks(draft.text), data.maxLength);
    if (faults.length > 0) {
      moot.push(...letGo(data));
      sendBack(data, draft, "unfit", faults);
    }
  }
  const next = data.awaits ? {} : askNext(data, view);
  return { ...proposalsOf(data, moot), ...next };
}
