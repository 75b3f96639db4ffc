import { GoalState, type Occasion, Unread } from "./goal-state.ts";
import type { Changes, Need, Slice } from "./slice.ts";
import { settle } from "./transitions/settle.ts";

/** A command, as a function of the goal's state. It may be run again, so it must have no other effect. */
export type Transition<Answer> = (state: GoalState) => Answer;

type Decision<Answer> = { need: Need } | { answer: Answer; changes: Changes };

/**
 * Applies a transition, then what follows from it for the goal. If it reaches for rows that the slice lacks,
 * the decision names them and the caller tries again with more, so a command reads only what it uses.
 */
export function decide<Answer>(slice: Slice, transition: Transition<Answer>, occasion: Occasion): Decision<Answer> {
  return attempt(slice, transition, occasion, (answer, state) => ({ answer, changes: state.changes() }));
}

/** The same for the answer alone. Working out the changes would read every live turn and monitor. */
export function foresee<Answer>(
  slice: Slice,
  transition: Transition<Answer>,
  occasion: Occasion,
): { need: Need } | { answer: Answer } {
  return attempt(slice, transition, occasion, (answer) => ({ answer }));
}

function attempt<Answer, Outcome>(
  slice: Slice,
  transition: Transition<Answer>,
  occasion: Occasion,
  conclude: (answer: Answer, state: GoalState) => Outcome,
): { need: Need } | Outcome {
  try {
    const state = new GoalState(slice, occasion);
    const answer = transition(state);
    settle(state);
    return conclude(answer, state);
  } catch (error) {
    if (error instanceof Unread) return { need: error.need };
    throw error;
  }
}
