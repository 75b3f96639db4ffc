import { setTimeout as sleep } from "node:timers/promises";
import { iso, MINUTE } from "../kernel/duration.ts";
import { type Eligibility, type State, shouldRun } from "../kernel/eligibility.ts";
import { codeOf } from "../kernel/errors.ts";
import type { Stop } from "../views/run-text.ts";
import type { Run, Served } from "./run-state.ts";
import { step } from "./step.ts";

/** A run sleeps through a wait this short, and stops for a longer one. */
const LONGEST_SLEEP_MS = MINUTE;

/** While it sleeps it still looks at the store, where an answer or a new todo may end the wait. */
const LOOK_AGAIN_MS = 1_000;

/** Where goals stand still for different reasons, the one that most needs the owner is told. */
const STOPS: readonly (Stop & State)[] = [
  "operator_gate",
  "blocked_health",
  "throttled",
  "waiting",
  "focus_wait",
  "paused",
];

function stopOf(stops: readonly Eligibility[]): Stop {
  // An open-ended goal with no work waits for nothing in particular, and is as done as a run can make it.
  const states = stops.filter(({ state, wakeAt }) => state !== "waiting" || wakeAt !== null).map(({ state }) => state);
  return STOPS.find((state) => states.includes(state)) ?? "done";
}

/** Serves goals in turn until none can move. */
export async function serve(run: Run, goals: readonly Served[]): Promise<Stop> {
  const { signal, report, store } = run.context;
  let announced: number | undefined;
  try {
    while (!signal?.aborted) {
      const stops: Eligibility[] = [];
      for (const goal of goals) {
        const outcome = signal?.aborted ? "moved" : await step(run, goal);
        if (outcome !== "moved") stops.push(outcome);
      }
      if (stops.length < goals.length) continue;

      const now = await store.read(async (reader) => reader.now);
      const [first] = stops.filter(({ wakeAt }) => wakeAt !== null).sort((a, b) => (a.wakeAt ?? 0) - (b.wakeAt ?? 0));
      const isSoon = first?.wakeAt && first.wakeAt - now <= LONGEST_SLEEP_MS;
      if (run.turnsLeft <= 0 && (isSoon || stops.some(shouldRun))) return "turn_limit";
      if (!first?.wakeAt || !isSoon) return stopOf(stops);
      if (announced !== first.wakeAt) report({ type: "waiting", text: first.reason, until: iso(first.wakeAt) });
      announced = first.wakeAt;
      await sleep(Math.min(Math.max(0, first.wakeAt - now), LOOK_AGAIN_MS), undefined, { signal });
    }
  } catch (error) {
    if (codeOf(error) !== "interrupted" && codeOf(error) !== "ABORT_ERR") throw error;
  }
  return "interrupted";
}
