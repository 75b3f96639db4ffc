import type { Transition } from "../kernel/decide.ts";
import { refusal } from "../kernel/errors.ts";
import type { Goal } from "../kernel/goal.ts";
import type { GoalState } from "../kernel/goal-state.ts";
import { GROUNDS, type Subject, type Subjects } from "../kernel/seen.ts";
import { digest } from "../store/rows.ts";

const LOOK_AGAIN = "Look again, and decide.";

export function versionOf<Name extends Subject>(subject: Name, row: Subjects[Name]): string {
  return digest(subject, GROUNDS[subject](row));
}

/** The version of something that the caller was shown, and acts on. It must hold up to the call's first write. */
export class Seen {
  private readonly subject: Subject;
  private readonly id: string;
  private readonly version: string;
  private hasHeld = false;

  constructor(subject: Subject, id: string, version: string) {
    this.subject = subject;
    this.id = id;
    this.version = version;
  }

  /** The transition, after a look at the version. In a write, no other process can come between the two. */
  guarding<Answer>(transition: Transition<Answer>): Transition<Answer> {
    const { subject, id, version, hasHeld } = this;
    if (hasHeld) return transition;
    return (state: GoalState): Answer => {
      const row = subject === "gate" ? state.gate(id) : subject === "todo" ? state.todo(id) : state.goal;
      if (versionOf(subject, row) === version) return transition(state);
      throw refusal("changed", "This has changed since it was shown, so nothing was done.", LOOK_AGAIN);
    };
  }

  /** What changes from here on is the call's own doing. */
  noteWritten(): void {
    this.hasHeld = true;
  }

  /** For work outside the store, which goes on from this goal whatever is written later. */
  requireOf(goal: Goal): void {
    this.hasHeld = true;
    if (this.subject !== "work" || versionOf("work", goal) === this.version) return;
    throw refusal("changed", "The goal's work has changed since it was shown, so nothing was landed.", LOOK_AGAIN);
  }
}
