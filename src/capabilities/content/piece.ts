import type { HostChoice } from "../../kernel/goal.ts";
import type { View } from "../capability.ts";
import type { Destination } from "./destination.ts";

export const LIMITS = {
  sources: 20,
  /** Of all sources together. */
  sourceBytes: 200_000,
  /** A card shows a webhook's text twice, once as JSON. */
  text: 20_000,
  claims: 200,
  drafts: 3,
  guidance: 20,
  history: 50,
} as const;

export interface Source {
  /** What a claim cites it by. */
  id: string;
  name: string;
  url: string | null;
  /** Pinned, so that every draft and review sees the same. Null until a URL has answered. */
  text: string | null;
  isSkipped: boolean;
}

export interface Claim {
  claim: string;
  /** Empty, with the quote, where the reviewer found nothing for it. */
  source: string;
  quote: string;
  /** Whether the quote is really in a source. Code says so, and never the reviewer. */
  isBacked: boolean;
}

export type Author = "drafter" | "owner" | "agent";

/** One version of the text, and how far it has come. Any change makes a new one. */
export interface Draft {
  number: number;
  text: string;
  by: Author;
  claims: Claim[];
  objections: string[];
  /** How many of the reviewers have passed it. */
  passes: number;
  /** What the present reviewer quoted that no source holds. It is asked once more. */
  misquotes: string[];
  /** The owner wants it offered, though its review has not passed. */
  isWaived: boolean;
}

/** Why the piece cannot go on without the owner. */
export interface Stop {
  why: "source" | "undrafted" | "unfit" | "objections" | "unreviewed" | "rejected" | "failed" | "abandoned";
  said: string[];
}

export interface Terms {
  sources: Source[];
  to: Destination;
  reviewers: HostChoice[];
  maxDrafts: number;
  maxLength: number;
}

/** A text on its way from its sources to its publication. */
export interface Piece extends Terms {
  /** A digest of the words and sources that were asked for. */
  request: string;
  draft: Draft | null;
  earlier: Pick<Draft, "number" | "by" | "objections">[];
  guidance: string[];
  isDraftDue: boolean;
  draftsLeft: number;
  /** The one thing that it waits for. What arrives under any other subject is about an older state. */
  awaits: { kind: "source" | "draft" | "review" | "offer" | "gate"; subject: string } | null;
  asked: number;
  stop: Stop | null;
  /** The last gate that was answered, for as long as that answer can be taken back. */
  answered: { subject: string; stop: Stop; guidance: string[] } | null;
  published: { at: number; byOwner: boolean; address: string | null } | null;
}

export interface Task {
  kind: "draft" | "review";
  subject: string;
}

export type PieceView = View<Piece, Task>;

export function newPiece(request: string, terms: Terms): Piece {
  return {
    ...{ ...terms, request, draft: null, earlier: [], guidance: [], isDraftDue: true, draftsLeft: terms.maxDrafts },
    ...{ awaits: null, asked: 0, stop: null, answered: null, published: null },
  };
}

export function pinned({ sources }: Pick<Piece, "sources">): (Source & { text: string })[] {
  return sources.flatMap(({ text, ...source }) => (text === null ? [] : { ...source, text }));
}

export function unreviewed(): Omit<Draft, "number" | "text" | "by"> {
  return { claims: [], objections: [], passes: 0, misquotes: [], isWaived: false };
}

export function setText(piece: Piece, text: string, by: Author): void {
  const { draft } = piece;
  if (draft) piece.earlier.push({ number: draft.number, by: draft.by, objections: draft.objections.slice(0, 1) });
  piece.earlier = piece.earlier.slice(-LIMITS.history);
  piece.draft = { number: (draft?.number ?? 0) + 1, text, by, ...unreviewed() };
  Object.assign(piece, { isDraftDue: false, answered: null });
}
