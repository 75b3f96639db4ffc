import type { Spec } from "./spec.ts";

function isSame(one: unknown, other: unknown): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}

/** `now`, with each key that differs between `old` and `wanted` as it is wanted. */
function merged<Row extends object>(old: Row, wanted: Row, now: Row): Row {
  const changed = Object.entries(wanted).filter(([key, value]) => !isSame(value, old[key as keyof Row]));
  return { ...now, ...Object.fromEntries(changed) };
}

/** Only these steps, and what they wait for among themselves. */
export function within({ contract, steps }: Spec, isKept: (id: string) => boolean): Spec {
  const kept = steps.filter(({ id }) => isKept(id));
  return { contract, steps: kept.map((step) => ({ ...step, dependsOn: step.dependsOn.filter(isKept) })) };
}

/**
 * Work goes on while an amendment waits. So it stands for its difference from `base` alone, which is what the owner was
 * shown: what has ended since stays ended, what was edited stays edited, and what was added is no part of it.
 */
export function rebased(base: Spec, wanted: Spec, current: Spec): { base: Spec; spec: Spec } {
  const named = new Set([...base.steps, ...wanted.steps].map(({ id }) => id));
  const now = within(current, (id) => named.has(id));
  const olds = new Map(base.steps.map((step) => [step.id, step]));
  const live = new Map(now.steps.map((step) => [step.id, step]));
  const ended = new Set<string>();
  const steps = wanted.steps.map((step) => {
    const [old, same] = [olds.get(step.id), live.get(step.id)];
    if (old && !same && old.title === step.title && old.expectedOutput === step.expectedOutput) ended.add(step.id);
    return old && same ? merged(old, step, same) : step;
  });
  const contract = merged(base.contract, wanted.contract, now.contract);
  return { base: now, spec: within({ contract, steps }, (id) => !ended.has(id)) };
}
