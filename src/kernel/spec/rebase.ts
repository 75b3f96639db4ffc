import type { Spec, Step } from "./spec.ts";

function isSame(one: unknown, other: unknown): boolean {
  return JSON.stringify(one) === JSON.stringify(other);
}

/** Where both sides have changed a list, each one's additions and removals hold. */
function mergedValue(old: unknown, wanted: unknown, now: unknown): unknown {
  if (isSame(old, now) || !Array.isArray(old) || !Array.isArray(wanted) || !Array.isArray(now)) return wanted;
  const has = (list: unknown[], item: unknown): boolean => list.some((other) => isSame(other, item));
  const stay = now.filter((item) => has(wanted, item) || !has(old, item));
  return [...stay, ...wanted.filter((item) => !has(old, item) && !has(now, item))];
}

/** `now`, with each key that differs between `old` and `wanted` as it is wanted. */
function merged<Row extends object>(old: Row, wanted: Row, now: Row): Row {
  const changed = (Object.keys(wanted) as (keyof Row)[]).filter((key) => !isSame(wanted[key], old[key]));
  return { ...now, ...Object.fromEntries(changed.map((key) => [key, mergedValue(old[key], wanted[key], now[key])])) };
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
  const asked = ({ title, expectedOutput, check }: Step): unknown => [title, expectedOutput, check];
  const ended = new Set<string>();
  const steps = wanted.steps.map((step) => {
    const [old, same] = [olds.get(step.id), live.get(step.id)];
    if (old && !same && isSame(asked(old), asked(step))) ended.add(step.id);
    return old && same ? merged(old, step, same) : step;
  });
  const contract = merged(base.contract, wanted.contract, now.contract);
  return { base: now, spec: within({ contract, steps }, (id) => !ended.has(id)) };
}
