import type { Card } from "./gate-json.ts";

export interface EndedGoal {
  id: string;
  objective: string;
  project: string;
  /** The command that shows or lands its work. */
  next: string;
}

/** One notification. The `command` and `webhook` channels get this as JSON. */
export interface Batch {
  /** The same whenever the same news is sent again, so that a receiver can tell a repeat. */
  id: string;
  /** At most 4, the most pressing first. No card is in two batches of one channel. */
  cards: Card[];
  /** How many more gates wait in the inbox. */
  overflow: number;
  /** Goals that are done since the last batch. At most 50. */
  goals: EndedGoal[];
  /** It comes from `notify test`, and nothing waits. */
  test: boolean;
}
