import type { Goal } from "./goal.ts";

type Sharer = Pick<Goal, "place" | "quota" | "createdAt">;

/**
 * Goals share turns by fair queuing: each turn moves its goal on by 1 ÷ compute, and the lowest place goes next.
 * No place is below `latest`, so a goal that is new or has waited cannot save up turns and starve the others.
 */
export function nextPlace({ place, quota }: Sharer, latest: number): number {
  return place === null ? latest : Math.max(latest, place + 1 / (quota.compute || 1));
}

/** Every goal with the place that its next turn would take, the first in line first. */
export function inOrderOfTurn<T extends { goal: Sharer }>(goals: readonly T[]): (T & { place: number })[] {
  const latest = goals.reduce((most, { goal }) => Math.max(most, goal.place ?? 0), 0);
  return goals
    .map((each) => ({ ...each, place: nextPlace(each.goal, latest) }))
    .sort(
      (a, b) => a.place - b.place || b.goal.quota.compute - a.goal.quota.compute || a.goal.createdAt - b.goal.createdAt,
    );
}
