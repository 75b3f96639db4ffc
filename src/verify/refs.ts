import type { Site } from "./site.ts";

/** Holds a commit under `refs/pawl/`, where no branch shows it and `git gc` leaves it, before the store names it. */
export function keep({ repo, goal }: Pick<Site, "repo" | "goal">, commit: string): Promise<void> {
  return repo.setRef(`refs/pawl/${goal.id}/${commit.slice(0, 12)}`, commit);
}
