import { SECOND } from "../../kernel/duration.ts";
import type { Goal } from "../../kernel/goal.ts";
import type { Store } from "../../store/store.ts";

/** The one charge that comes with no event is that of a turn which writes back after it has lost its lease. */
const KEPT_MS = 25 * SECOND;

/**
 * What was worked out from all of a goal's charges, until the goal's next event. A write to any goal has every page
 * read again, and the other goals' sums are then as they were.
 */
export class Remembered<Value> {
  private readonly stores = new WeakMap<Store, Map<string, { version: string; at: number; value: Value }>>();

  /** `goal` must have been read no later than `work` reads. */
  async of(store: Store, goal: Goal, work: () => Promise<Value>): Promise<Value> {
    const known = this.stores.get(store) ?? new Map();
    this.stores.set(store, known);
    const [version, at] = [[goal.createdAt, goal.workedAt, goal.seq.event].join(), performance.now()];
    const last = known.get(goal.id);
    if (last?.version === version && at - last.at < KEPT_MS) return last.value;
    const value = await work();
    known.set(goal.id, { version, at, value });
    return value;
  }
}
