import { SECOND } from "../../kernel/duration.ts";
import { PATIENCE } from "../../kernel/limits.ts";
import { renew } from "../../kernel/transitions/leases.ts";
import type { Turn } from "../../kernel/turn.ts";
import type { Context } from "../context.ts";

const BEAT_MS = SECOND;

/** A lease always has this much left, which a restart of the store fits in. */
const MARGIN_MS = 0.75 * PATIENCE.silenceMs;

/** Keeps a turn's lease alive while Pawl works on it. `onLost` is called if the turn ends from outside, as when its todo is cancelled. */
export async function renewingLease<T>(
  { store, caller }: Context,
  turn: Turn,
  work: () => Promise<T>,
  onLost?: () => void,
): Promise<T> {
  const beat = async (): Promise<void> => {
    const [row, now] = await store.read(
      async (reader) => [(await reader.rows("turn", [turn.id]))[0], reader.now] as const,
    );
    if (row?.endedAt !== null) onLost?.();
    else if (row.expiresAt - now < MARGIN_MS)
      await store.write(turn.goalId, caller, (state) => renew(state, state.turn(turn.id), PATIENCE.silenceMs));
  };
  await beat();
  let beating: Promise<void> | undefined;
  const timer = setInterval(() => {
    // A store that is away for a moment must not end the work; the writeback is what decides.
    beating ??= beat()
      .catch(() => undefined)
      .finally(() => {
        beating = undefined;
      });
  }, BEAT_MS);
  try {
    return await work();
  } finally {
    clearInterval(timer);
    await beating;
  }
}

/** The same for work that can be stopped. Its signal fires when the caller's does, or when the lease is lost. */
export async function keepingLease<T>(
  context: Context,
  turn: Turn,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const [{ signal }, lost] = [context, new AbortController()];
  // Not `AbortSignal.any`: Node 20 keeps a trace of every signal that was made from the run's own.
  const stop = (): void => lost.abort();
  signal?.addEventListener("abort", stop);
  if (signal?.aborted) stop();
  try {
    return await renewingLease(context, turn, () => work(lost.signal), stop);
  } finally {
    signal?.removeEventListener("abort", stop);
  }
}
