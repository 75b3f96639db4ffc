import { type Contract, type ContractError, type Criterion, contractErrors, newContract } from "../contract.ts";
import { didYouMean, quoted } from "../text.ts";
import type { Step } from "./spec.ts";

type Node = Pick<Step, "id" | "dependsOn" | "covers" | "paths">;

/** A suggestion costs a pass over every id. */
const MOST_SUGGESTIONS = 20;
const CYCLE_ENDS = 5;
const BLANK = newContract("-", null);

/** Ids are read in any case, so two that differ only in case are the same. */
export function duplicates(items: readonly { id: string }[], key: string): ContractError[] {
  const seen = new Map<string, number>();
  return items.flatMap(({ id }) => {
    const times = (seen.get(id.toLowerCase()) ?? 0) + 1;
    seen.set(id.toLowerCase(), times);
    if (times !== 2) return [];
    const message = `${key} has the id ${quoted(id)} more than once. Give each its own.`;
    return { code: "duplicate_id", field: `${key}.${id}.id`, message };
  });
}

export function badPaths(part: Partial<Contract>, field: string): ContractError[] {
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
