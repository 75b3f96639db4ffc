import type { Contract, Criterion } from "../contract.ts";
import type { Terms } from "./backlog.ts";

const KINDS = ["criteria", "guards", "authoritySources", "scope"] as const;

type Term = Criterion | string;

const nameOf = (kind: string, term: Term): string => `${kind} ${typeof term === "string" ? term : term.id}`;

export function namesOf(terms: Partial<Terms>): string[] {
  return KINDS.flatMap((kind) => (terms[kind] ?? []).map((term: Term) => nameOf(kind, term)));
}

/**
 * The contract's lists with the terms that no earlier import has `offered`, so that what the owner took out stays out.
 * Scope is left alone, since it widens what agents may change.
 */
export function withNewTerms(contract: Contract, terms: Partial<Terms>, offered: readonly string[]): Partial<Terms> {
  const had = new Set([...offered, ...namesOf(contract)]);
  const lists = KINDS.filter((kind) => kind !== "scope").flatMap((kind) => {
    const added = (terms[kind] ?? []).filter((term: Term) => !had.has(nameOf(kind, term)));
    return added.length > 0 ? [[kind, [...contract[kind], ...added]]] : [];
  });
  return Object.fromEntries(lists);
}
