import type { Contract } from "../contract.ts";
import type { GoalEvent } from "../slice.ts";
import type { Draft } from "./draft.ts";
import type { Spec } from "./spec.ts";

export interface Revision {
  revision: number;
  /** The event that made it. */
  made: GoalEvent;
  /** It was put in force, though a later one may have replaced it. */
  isConfirmed: boolean;
  spec: Spec;
  /** What it changed. Null for the first. */
  before: Spec | null;
}

/**
 * A contract's revisions, oldest first, from the event that added its goal and those about it since. An edit is held
 * against the contract that was in force, so a draft that was turned down leaves no trace in the next difference.
 */
export function revisionsOf(events: readonly GoalEvent[], drafts: readonly Draft[]): Revision[] {
  const revisions: Revision[] = [];
  const inForce = (): Revision | undefined => revisions.findLast(({ isConfirmed }) => isConfirmed);
  for (const made of events) {
    const draft = drafts.find(({ id }) => id === made.data.draft);
    const contract = made.data.contract as Contract | undefined;
    if (draft) {
      const before = draft.base ?? revisions.at(-1)?.spec ?? null;
      revisions.push({ revision: draft.seq, made, isConfirmed: false, spec: draft.spec, before });
    } else if (contract && contract.revision > 0) {
      const old = (inForce() ?? revisions.at(-1))?.spec.contract;
      const isConfirmed = made.type === "goal.added" ? made.by.role === "owner" : inForce() !== undefined;
      const [spec, before] = [{ contract, steps: [] }, old ? { contract: old, steps: [] } : null];
      revisions.push({ revision: contract.revision, made, isConfirmed, spec, before });
    } else if (made.type === "contract.confirmed") {
      const confirmed = revisions.find(({ revision }) => revision === made.data.revision);
      if (confirmed) confirmed.isConfirmed = true;
    }
  }
  return revisions;
}
