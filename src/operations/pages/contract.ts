import { iso } from "../../kernel/duration.ts";
import { isUnconfirmed } from "../../kernel/goal.ts";
import type { GoalState } from "../../kernel/goal-state.ts";
import type { Translator } from "../../kernel/language.ts";
import { SIZE } from "../../kernel/limits.ts";
import { type Revision, revisionsOf } from "../../kernel/spec/revisions.ts";
import { type Change, changesBetween, type Term, termsOf } from "../../kernel/spec/terms.ts";
import { pendingDraft } from "../../kernel/transitions/drafts.ts";
import { confirmationLines } from "../../kernel/transitions/proposal-gate.ts";
import { firstEvent } from "../../store/browse.ts";
import type { Context } from "../context.ts";
import { findGoal } from "../find.ts";
import { defineUnlisted } from "../operation.ts";
import { versionOf } from "../seen.ts";
import { look } from "../write.ts";
import { type Paged, pageField, pageOf } from "./page.ts";
import type { Versioned } from "./rows.ts";

const REVISIONS = 10;

export interface RevisionRow {
  revision: number;
  at: string;
  /** `owner`, an agent's name, or the host that drafted it. */
  by: string;
  is_confirmed: boolean;
  /** The first of them. Null for the first revision. */
  changes: Change[] | null;
  total_changes: number;
}

export interface ContractPage extends Versioned {
  revision: number;
  is_confirmed: boolean;
  /** Without its plan, which the todos are. */
  terms: Term[];
  /** The revision that waits for the owner, with all that its card says. It has no text while it has errors. */
  pending: { revision: number; text: string | null; errors: string[] } | null;
  /** Newest first. */
  revisions: Paged<RevisionRow>;
}

function rowOf({ revision, made, isConfirmed, spec, before }: Revision): RevisionRow {
  const changes = before && changesBetween(before, spec);
  return {
    ...{ revision, at: iso(made.at), is_confirmed: isConfirmed },
    by: (made.data.host as string | null | undefined) ?? made.by.agent ?? made.by.role,
    changes: changes?.slice(0, SIZE.list) ?? null,
    total_changes: changes?.length ?? 0,
  };
}

function pendingOf(state: GoalState, t: Translator): ContractPage["pending"] {
  const draft = pendingDraft(state) ?? null;
  if (!draft && state.goal.status !== "ready") return null;
  const errors = draft?.errors.slice(0, SIZE.list).map(({ message }) => t.known(message)) ?? [];
  const text = errors.length > 0 ? null : t.known(confirmationLines(state, draft).join("\n"));
  return { revision: draft?.seq ?? state.goal.contract.revision, text, errors };
}

export async function readContract(context: Context, page?: number): Promise<ContractPage> {
  const { id } = await findGoal(context);
  const shown = await look(context, id, (state): Omit<ContractPage, "revisions"> => {
    const { goal } = state;
    return {
      ...{ revision: goal.contract.revision, version: versionOf("contract", goal), is_confirmed: !isUnconfirmed(goal) },
      terms: termsOf({ contract: goal.contract, steps: [] }),
      pending: pendingOf(state, context.t),
    };
  });
  const all = await context.store.read(async (reader) => {
    const since = (await reader.contractEvents(id)).map(({ event }) => event).filter(({ seq }) => seq > 1);
    const drafts = since.flatMap(({ data }) => (typeof data.draft === "string" ? data.draft : []));
    return revisionsOf([...(await firstEvent(reader, id)), ...since], await reader.rows("draft", drafts));
  });
  const revisions = await pageOf(all.reverse(), page, REVISIONS);
  return { ...shown, revisions: { ...revisions, rows: revisions.rows.map(rowOf) } };
}

export const contractPage = defineUnlisted(pageField, (context, { page }) => readContract(context, page));
