import { isDeepStrictEqual } from "node:util";
import type { Proposals } from "../../kernel/capability/capability.ts";
import { isUnsent } from "../../kernel/capability/outside.ts";
import { refusal } from "../../kernel/errors.ts";
import { redraft } from "./arrivals.ts";
import { type Author, type Piece, type PieceView, setText, type Task, type Terms, unreviewed } from "./piece.ts";

type Revision = Proposals<Piece, Task>;

/** It goes by the effect too, since the piece hears of a sending only at its next step. */
export function fateOf({ data, effects, results }: PieceView): "published" | "unknown" | "unsent" {
  if (data.published || results.some(({ status }) => status === "done")) return "published";
  const isAbandoned = data.stop?.why === "abandoned" || results.some(({ status }) => status === "abandoned");
  return isAbandoned || !effects.every(isUnsent) ? "unknown" : "unsent";
}

/** Stops waiting, and gives the subject that is then to be withdrawn. That voids an approval. */
export function letGo(piece: Piece): string[] {
  const subjects = piece.awaits ? [piece.awaits.subject] : [];
  Object.assign(piece, { awaits: null, stop: null, answered: null });
  return subjects;
}

function revision(data: Piece): Revision {
  const moot = letGo(data);
  return { data, withdrawn: moot, dropped: moot };
}

/** What the owner has said on the card is not lost to a change that comes before the next step. */
function keepWords(data: Piece, { results }: PieceView): void {
  const words = results.find(({ subject }) => subject === data.awaits?.subject)?.words;
  if (words) redraft(data, words);
}

function requireChangeable(view: PieceView): void {
  const [fate, { id, status }] = [fateOf(view), view.goal];
  const anew = "Begin another with: pawl content start --id NEW";
  if (fate === "published")
    throw refusal("published", `The text of ${id} is published, so it cannot be changed.`, anew);
  if (status === "cancelled") throw refusal("goal_cancelled", `The goal ${id} is cancelled.`, anew);
  if (fate === "unsent") return;
  const hint = `Settle that first: pawl run --goal ${id} reads it back, and asks you if it cannot tell.`;
  throw refusal("maybe_published", `The text of ${id} may already have been sent, so nothing was changed.`, hint);
}

/** Another text in the draft's place. Nothing when it is the same. */
export function edited(view: PieceView, text: string, by: Author): Revision | undefined {
  requireChangeable(view);
  if (view.data.draft?.text === text) return undefined;
  const data = structuredClone(view.data);
  keepWords(data, view);
  setText(data, text, by);
  return revision(data);
}

/** What a repeat of the start command asks for. Nothing when that is as it was. */
export function retermed(view: PieceView, wanted: Terms): Revision | undefined {
  const old = view.data;
  // A page keeps the text that was pinned. So does a file once the text may be out, since publishing may have changed it.
  const isOut = fateOf(view) !== "unsent";
  const sources = wanted.sources.map((source, i) =>
    source.url !== null || isOut ? (old.sources[i] ?? source) : source,
  );
  const data = structuredClone({ ...old, ...wanted, sources });
  if (isDeepStrictEqual(data, old)) return undefined;
  requireChangeable(view);
  const isReviewVoid = !isDeepStrictEqual([sources, wanted.reviewers], [old.sources, old.reviewers]);
  if (data.draft && isReviewVoid) Object.assign(data.draft, unreviewed());
  data.draftsLeft = Math.max(0, old.draftsLeft + wanted.maxDrafts - old.maxDrafts);
  keepWords(data, view);
  return revision(data);
}
