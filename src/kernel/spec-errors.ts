import {
  type Contract,
  type ContractError,
  type Criterion,
  contractErrors,
  newContract,
  researchFields,
} from "./contract.ts";
import type { Spec, Step } from "./spec.ts";
import { didYouMean, quoted } from "./text.ts";
import { isPlaceholder, isVague, vagueWord } from "./vague.ts";

type Node = Pick<Step, "id" | "dependsOn" | "covers" | "paths">;

/** A suggestion costs a pass over every id. */
const MOST_SUGGESTIONS = 20;
const CYCLE_ENDS = 5;
const BLANK = newContract("-", null);

/** Only the owner can mend these. Every other fault is the plan's. */
export function isAboutIntent({ code, field = "" }: ContractError): boolean {
  return code === "vague_criterion" || (code === "missing_field" && !field.startsWith("plan_steps"));
}

function missing(values: Record<string, string | readonly string[]>, prefix = ""): ContractError[] {
  return Object.entries(values)
    .filter(([, value]) => (typeof value === "string" ? isPlaceholder(value) : value.every(isPlaceholder)))
    .map(([key]) => prefix + key)
    .map((field) => ({ code: "missing_field", field, message: `${field} is empty or a placeholder. Fill it in.` }));
}

/** Any words may say when. Only what is written as a day must be one. */
function dateErrors(asOf: string): ContractError[] {
  if (!/^\d{4}-\d\d-\d\d$/.test(asOf) || new Date(asOf).toJSON()?.startsWith(asOf)) return [];
  return [{ code: "missing_field", field: "as_of", message: `as_of is ${quoted(asOf)}, and there is no such day.` }];
}

/** Ids are read in any case, so two that differ only in case are the same. */
function duplicates(items: readonly { id: string }[], key: string): ContractError[] {
  const seen = new Map<string, number>();
  return items.flatMap(({ id }) => {
    const times = (seen.get(id.toLowerCase()) ?? 0) + 1;
    seen.set(id.toLowerCase(), times);
    if (times !== 2) return [];
    const message = `${key} has the id ${quoted(id)} more than once. Give each its own.`;
    return { code: "duplicate_id", field: `${key}.${id}.id`, message };
  });
}

function badPaths(part: Partial<Contract>, field: string): ContractError[] {
  return contractErrors({ ...BLANK, ...part }).map((error) => ({ ...error, field }));
}

/** A depth-first walk on a stack of its own. Each step closes at most one of the cycles that are reported. */
function cycles(steps: readonly Node[]): ContractError[] {
  const after = new Map(steps.map(({ id, dependsOn }) => [id, dependsOn]));
  const found = new Map<string, ContractError>();
  const depths = new Map<string, number | "left">();
  const path: { id: string; next: number }[] = [];
  const enter = (id: string): void => void depths.set(id, path.push({ id, next: 0 }) - 1);
  const names = (from: number, to?: number): string[] => path.slice(from, to).map(({ id }) => id);
  for (const root of after.keys()) {
    if (!depths.has(root)) enter(root);
    for (let top = path.at(-1); top; top = path.at(-1)) {
      const id = after.get(top.id)?.[top.next++];
      const depth = id === undefined ? undefined : depths.get(id);
      if (id === undefined) {
        depths.set(top.id, "left");
        path.pop();
      } else if (depth === undefined) enter(id);
      else if (depth !== "left" && !found.has(top.id)) {
        const isLong = path.length - depth > 2 * CYCLE_ENDS + 1;
        const shown = isLong ? [...names(depth, depth + CYCLE_ENDS), "…", ...names(-CYCLE_ENDS)] : names(depth);
        const message = `Steps wait in a cycle: ${[...shown, id].join(" → ")}. Remove one of these dependencies.`;
        found.set(top.id, { code: "dependency_cycle", field: `plan_steps.${top.id}.depends_on`, message });
      }
    }
  }
  return [...found.values()];
}

/** The faults of a plan's graph. Its steps may also depend on `existing` ids, and may be new versions of those. */
export function planErrors(
  steps: readonly Node[],
  criteria: readonly Criterion[],
  existing: ReadonlySet<string>,
): ContractError[] {
  const stepIds = new Set([...existing, ...steps.map(({ id }) => id)]);
  const criterionIds = new Set(criteria.map(({ id }) => id));
  let suggestions = MOST_SUGGESTIONS;
  const suggest = (typed: string, ids: Set<string>, own?: string): string =>
    suggestions-- > 0
      ? didYouMean(
          typed,
          [...ids].filter((id) => id !== own),
        )
      : "";
  const errors = duplicates(steps, "plan_steps");
  for (const { id, dependsOn, covers, paths } of steps) {
    for (const name of dependsOn.filter((name) => !stepIds.has(name))) {
      const message = `Step ${quoted(id)} depends on ${quoted(name)}, which is no step. ${suggest(name, stepIds, id)}Name a step's id, or remove it.`;
      errors.push({ code: "unknown_dependency", field: `plan_steps.${id}.depends_on`, message });
    }
    for (const name of covers.filter((name) => !criterionIds.has(name))) {
      const message = `Step ${quoted(id)} covers ${quoted(name)}, which is no criterion. ${suggest(name, criterionIds)}Give a criterion's id or its exact text.`;
      errors.push({ code: "unknown_criterion", field: `plan_steps.${id}.covers`, message });
    }
    if (paths.length > 0) errors.push(...badPaths({ scope: paths }, `plan_steps.${id}.paths`));
  }
  return errors.concat(cycles(steps));
}

function wordingErrors({ id, text, check }: Criterion): ContractError[] {
  const field = `acceptance_criteria.${id}`;
  if (check !== null) return missing({ check }, `${field}.`);
  if (text.trim() === "") return missing({ text }, `${field}.`);
  if (!isVague(text)) return [];
  const message = `Criterion ${quoted(id)} is vague: nobody could tell when ${quoted(text)} is met. Replace ${quoted(vagueWord(text) ?? text)} with a measure or something to observe, or add a check.`;
  return [{ code: "vague_criterion", field, message }];
}

function uncovered({ contract, steps }: Spec): ContractError[] {
  const covered = new Set(steps.flatMap(({ covers }) => covers));
  return contract.criteria
    .filter(({ id }) => steps.length > 0 && !covered.has(id))
    .map(({ id, text }) => ({
      code: "uncovered_criterion",
      field: `acceptance_criteria.${id}`,
      message: `No step covers criterion ${quoted(id)}, ${quoted(text)}. Add it to a step's covers.`,
    }));
}

/** Every fault of a spec, with those of intent first. */
export function specErrors(spec: Spec): ContractError[] {
  const { contract, steps } = spec;
  const { objective, criteria, research } = contract;
  return [
    missing({ goal: objective }),
    research ? [...missing(researchFields(research)), ...dateErrors(research.asOf)] : [],
    criteria.length > 0 ? criteria.flatMap(wordingErrors) : missing({ acceptance_criteria: [] }),
    duplicates(criteria, "acceptance_criteria"),
    (["scope", "protect", "unprotect", "copy"] as const).flatMap((key) => badPaths({ [key]: contract[key] }, key)),
    steps.length > 0 ? [] : missing({ plan_steps: [] }),
    steps.flatMap((step) =>
      missing({ goal: step.title, expected_output: step.expectedOutput }, `plan_steps.${step.id}.`),
    ),
    planErrors(steps, criteria, new Set()),
    uncovered(spec),
  ].flat();
}
