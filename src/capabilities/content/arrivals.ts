import type { Outcome } from "../../kernel/capability/capability.ts";
import type { EffectResult, Reading } from "../../kernel/capability/outside.ts";
import { byteLength, clip } from "../../kernel/text.ts";
import type { Heard } from "../capability.ts";
import type { Review } from "./briefs.ts";
import { type Choice, STOPS } from "./cards.ts";
import { type Draft, LIMITS, type Piece, pinned, type Source, type Stop, setText, unreviewed } from "./piece.ts";
import { quoteFinder } from "./text.ts";

export function nextSource({ sources }: Piece): Source | undefined {
  return sources.find(({ text, isSkipped }) => text === null && !isSkipped);
}

export function bytesOf(piece: Pick<Piece, "sources">): number {
  return pinned(piece).reduce((sum, { text }) => sum + byteLength(text), 0);
}

function sourceFault(piece: Piece, { status, output }: Reading): string | undefined {
  if (status !== "ok") return status === "stopped" ? "Its monitor was stopped." : clip(output, 300);
  if (output.trim() === "") return "It has no text.";
  const isTooLong = bytesOf(piece) + byteLength(output) > LIMITS.sourceBytes;
  return isTooLong ? `With it the sources are over ${LIMITS.sourceBytes} bytes.` : undefined;
}

export function takeSource(piece: Piece, reading: Reading): void {
  if (reading.status === "withdrawn") return;
  const [source, fault] = [nextSource(piece), sourceFault(piece, reading)];
  piece.answered = null;
  if (fault !== undefined) piece.stop = { why: "source", said: [source?.name ?? "", fault] };
  else if (source) source.text = reading.output;
}

/** The drafter mends its own text, so many times. Nobody else's is written over unasked. */
export function sendBack(piece: Piece, draft: Draft, why: Stop["why"], objections: string[]): void {
  draft.objections = objections;
  if (draft.by === "drafter" && piece.draftsLeft > 0) piece.isDraftDue = true;
  else piece.stop = { why, said: objections };
}

function takeReview(piece: Piece, draft: Draft, { claims, problems }: Review): void {
  const sources = pinned(piece).map(({ id, text }) => ({ id, holds: quoteFinder(text) }));
  const checked = claims.map((claim) => {
    const holders = sources.filter(({ holds }) => holds(claim.quote)).map(({ id }) => id);
    const source = holders.includes(claim.source) ? claim.source : (holders[0] ?? "");
    return { ...claim, source, isBacked: source !== "" };
  });
  const unbacked = checked.filter(({ isBacked }) => !isBacked);
  // A misquote is the reviewer's slip, and need not cost a draft.
  const isSlip = draft.misquotes.length === 0 && problems.length === 0 && unbacked.every(({ quote }) => quote !== "");
  Object.assign(draft, { claims: checked, misquotes: isSlip ? unbacked.map(({ quote }) => quote) : [] });
  if (unbacked.length + problems.length === 0) Object.assign(draft, { passes: draft.passes + 1, objections: [] });
  else if (!isSlip)
    sendBack(piece, draft, "objections", [
      ...unbacked.map(({ claim }) => `No source bears out: ${claim}`),
      ...problems,
    ]);
}

export function takeOutcome(piece: Piece, kind: "draft" | "review", outcome: Outcome | null): void {
  if (!outcome?.accepted) {
    const said = [outcome?.reason ?? "Its todo was cancelled."];
    piece.stop = { why: kind === "draft" ? "undrafted" : "unreviewed", said };
  } else if (kind === "draft") {
    setText(piece, (outcome.said as { text: string }).text, "drafter");
    piece.draftsLeft -= 1;
  } else if (piece.draft) takeReview(piece, piece.draft, outcome.said as Review);
}

export function redraft(piece: Piece, words: string | null): void {
  if (words !== null) piece.guidance = [...piece.guidance, words].slice(-LIMITS.guidance);
  Object.assign(piece, { isDraftDue: true, draftsLeft: piece.maxDrafts });
}

export function takeResult(piece: Piece, { status, words, byOwner, sent, read }: EffectResult, now: number): void {
  const address = typeof read?.value === "string" ? read.value : null;
  if (status !== "void") piece.answered = null;
  if (status === "done") piece.published = { at: now, byOwner, address };
  else if (words !== null) redraft(piece, words);
  else if (status !== "void") piece.stop = { why: status, said: status === "failed" ? [sent?.output ?? ""] : [] };
}

export function takeAnswer(piece: Piece, stop: Stop, { subject, answer }: Heard, now: number): void {
  const { draft } = piece;
  const choice: Choice | undefined = STOPS[stop.why].choices.find((each) => each === answer);
  Object.assign(piece, { stop: null, answered: { subject, stop, guidance: piece.guidance } });
  if (choice === undefined || choice === "redraft") redraft(piece, choice ? null : answer);
  else if (choice === "skip") Object.assign(nextSource(piece) ?? {}, { isSkipped: true });
  else if (choice === "published") piece.published = { at: now, byOwner: true, address: null };
  else if (draft && choice !== "retry") {
    Object.assign(draft, choice === "recheck" ? unreviewed() : { isWaived: true });
    piece.isDraftDue = false;
  }
}

/** Puts the piece back at the gate whose answer the owner has taken back. */
export function takeUndo(piece: Piece, { subject, stop, guidance }: NonNullable<Piece["answered"]>): void {
  const skipped = piece.sources.findLast(({ name, isSkipped }) => isSkipped && name === stop.said[0]);
  if (skipped) skipped.isSkipped = false;
  if (piece.draft) piece.draft.isWaived = false;
  Object.assign(piece, { stop, guidance, answered: null, awaits: { kind: "gate", subject } });
}
