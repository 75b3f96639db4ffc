import type { Goal } from "./goal.ts";

type Sharer = Pick<Goal, "place" | "quota" | "createdAt">;

/** Goals share turns by fair queuing: each turn moves its goal on by 1 ÷ compute, and the lowest place goes next. */
function duePlace({ place, quota }: Sharer): number {
  return place === null ? 0 : place + 1 / (quota.compute || 1);
}

/** No place is below `latest`, so a goal that is new or has waited cannot save up turns and starve the others. */
export function nextPlace(goal: Sharer, latest: number): number {
  return Math.max(latest, duePlace(goal));
}

/**
 * Every goal with the place that its next turn would take, the first in line first. Hand-driven turns move `latest` on
 * and so can make all others tie there, again and again. The one that was due first must win, or it might never.
 */
export function inOrderOfTurn<T extends { goal: Sharer }>(goals: readonly T[]): (T & { place: number })[] {
  const latest = goals.reduce((most, { goal }) => Math.max(most, goal.place ?? 0), 0);
  return goals
    .map((each) => ({ ...each, place: nextPlace(each.goal, latest) }))
    .sort(
      ({ goal: a }, { goal: b }) =>
        duePlace(a) - duePlace(b) || b.quota.compute - a.quota.compute || a.createdAt - b.createdAt,
    );
}
