import { iso, MINUTE } from "../kernel/duration.ts";
import { type Eligibility, type State, shouldRun } from "../kernel/eligibility.ts";
import type { Progress } from "../views/progress.ts";
import type { Stop } from "../views/run-text.ts";
import type { Run } from "./run-state.ts";

/** Why a goal stands still. */
export type Why = Pick<Eligibility, "state" | "route" | "reason" | "wakeAt">;

/** Without `--watch`, a run sleeps through a wait this short, and stops for a longer one. */
const LONGEST_SLEEP_MS = MINUTE;

/** Where goals stand still for different reasons, the one that most needs the owner is told. */
const STOPS: readonly (Stop & State)[] = [
  "operator_gate",
  "blocked_health",
  "throttled",
  "waiting",
  "focus_wait",
  "paused",
];

function stopOf(stops: readonly Why[]): Stop {
  // An open-ended goal with no work waits for nothing in particular, and is as done as a run can make it.
  const states = stops.filter(({ state, wakeAt }) => state !== "waiting" || wakeAt !== null).map(({ state }) => state);
  return STOPS.find((state) => states.includes(state)) ?? "done";
}

/** When no goal can move: why the run ends, or what it says as it sleeps on. `isOpen` is whether it takes new goals. */
export function standstill(
  { watch, ledger }: Run,
  isOpen: boolean,
  stops: readonly Why[],
  now: number,
): Stop | (Progress & { text: string }) {
  const [first] = stops.filter(({ wakeAt }) => wakeAt !== null).sort((a, b) => (a.wakeAt ?? 0) - (b.wakeAt ?? 0));
  const isSoon = first?.wakeAt && first.wakeAt - now <= LONGEST_SLEEP_MS;
  const watchesOn = watch && (isOpen || stops.some(({ state }) => state !== "done"));
  if (ledger.turnsLeft <= 0 && (isSoon || stops.some(shouldRun))) return "turn_limit";
  if (!isSoon && (!watchesOn || ledger.turnsLeft <= 0)) return stopOf(stops);

  const reason = isOpen && watch ? "" : (first ?? stops[0])?.reason;
  const text = [reason, watch && "Watching for work; Ctrl-C stops."].filter(Boolean).join(" ");
  return first?.wakeAt ? { type: "waiting", text, until: iso(first.wakeAt) } : { type: "idle", text };
}
