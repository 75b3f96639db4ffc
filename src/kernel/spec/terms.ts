import { type Contract, type Criterion, checkedOf, hasOwnWords } from "../contract.ts";
import { formatDuration } from "../duration.ts";
import { DEFAULT_PRIORITY, PATIENCE } from "../limits.ts";
import type { Draft } from "./draft.ts";
import type { Spec, Step } from "./spec.ts";

/** One line of what the owner is asked to confirm. `id` is that of a criterion or a step. */
export interface Term {
  name: string;
  id: string | null;
  text: string;
}

export interface Change extends Term {
  change: "added" | "removed" | "changed";
  /** The text that it had, where it is changed. */
  was: string | null;
}

function criterionTerm({ id, text, verify, check, at }: Criterion): Term {
  const name = { check: at === "end" ? "By a slow check" : "By a check", review: "By a reviewer", owner: "By you" }[
    verify
  ];
  return {
    name,
    id,
    text: check === null ? text : hasOwnWords({ text, check }) ? `${text} ($ ${check})` : `$ ${check}`,
  };
}

function stepTerm({ id, title, dependsOn, expectedOutput, covers, paths, check, priority, for: doer }: Step): Term {
  const lists = Object.entries({
    depends_on: dependsOn,
    covers,
    paths,
    priority: priority === DEFAULT_PRIORITY ? [] : [priority],
  });
  const more = [
    ...lists.flatMap(([key, list]) => (list.length > 0 ? `${key}: ${list.join(", ")}` : [])),
    check === null ? [] : `$ ${check}`,
  ].flat();
  return {
    name: doer === "owner" ? "Your step" : "Step",
    id,
    text: `${title} → ${expectedOutput}${more.length > 0 ? ` (${more.join("; ")})` : ""}`,
  };
}

function named(lists: Record<string, readonly (string | null | undefined | false)[] | undefined>): Term[] {
  return Object.entries(lists).flatMap(([name, texts = []]) =>
    texts.flatMap((text) => (text ? [{ name, id: null, text }] : [])),
  );
}

/** Every command that confirming approves, each once. */
export function commandsOf({ contract, steps }: Spec): string[] {
  const checks = [...checkedOf(contract), ...steps].map(({ check }) => check);
  return [...new Set([contract.setup, contract.probe, ...checks])].filter((command) => command !== null);
}

function boundsOf(contract: Contract): Term[] {
  return named({
    Setup: [contract.setup],
    Scope: contract.scope.length > 0 ? contract.scope : ["the whole project"],
    Probe: [contract.probe && `${contract.probe} (${formatDuration(contract.probeEveryMs)})`],
    Protects: contract.protect,
    "Does not protect": contract.unprotect,
    "Hosts may use": contract.allow,
    "Files to copy": contract.copy,
    Guards: contract.guards,
    "Authority sources": contract.authoritySources,
    "Only for": contract.agents,
    "Check timeout": [contract.checkTimeoutMs !== PATIENCE.checkMs && formatDuration(contract.checkTimeoutMs)],
    "Self-repair": [contract.selfRepair && "on"],
  });
}

/** All of a spec. Two specs that differ in what they ask for differ here. */
export function termsOf({ contract, steps }: Spec): Term[] {
  const { research } = contract;
  return [
    ...named({
      Objective: [contract.objective],
      ...{ Targets: research?.targets, Dimensions: research?.dimensions, "As of": [research?.asOf] },
      ...{
        Sources: research?.sourceRequirements,
        Format: [research?.deliverableFormat],
        Audience: [research?.audience],
      },
    }),
    ...contract.criteria.map(criterionTerm),
    ...boundsOf(contract),
    ...steps.map(stepTerm),
  ];
}

export function changesBetween(old: Spec, spec: Spec): Change[] {
  const keyOf = ({ name, id, text }: Term): string => JSON.stringify(id === null ? [name, text] : [name, id]);
  const [before, after] = [old, spec].map((each) => new Map(termsOf(each).map((term) => [keyOf(term), term])));
  const removed = [...(before ?? [])].filter(([key]) => !after?.has(key));
  return [
    ...removed.map(([, term]): Change => ({ ...term, change: "removed", was: null })),
    ...[...(after ?? [])].flatMap(([key, term]): Change[] => {
      const was = before?.get(key)?.text ?? null;
      return was === term.text ? [] : [{ ...term, change: was === null ? "added" : "changed", was }];
    }),
  ];
}

/** A value's further lines are indented, so that none can pose as a term. */
export function termLine({ name, id, text }: Term, mark = "-"): string {
  return `${mark} ${name}: ${`${id === null ? "" : `${id} `}${text}`.replaceAll("\n", "\n  ")}`;
}

export function changeLines(changes: readonly Change[]): string[] {
  return changes.flatMap((each) => [
    ...(each.change === "added" ? [] : [termLine({ ...each, text: each.was ?? each.text }, "-")]),
    ...(each.change === "removed" ? [] : [termLine(each, "+")]),
  ]);
}

/** Null for a new goal. */
export function changesOf({ base, spec }: Draft): Change[] | null {
  return base && changesBetween(base, spec);
}
