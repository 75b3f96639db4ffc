import { SECOND } from "../../kernel/duration.ts";
import { PATIENCE } from "../../kernel/limits.ts";
import { renew } from "../../kernel/transitions/leases.ts";
import type { Turn } from "../../kernel/turn.ts";
import type { Context } from "../context.ts";

const BEAT_MS = SECOND;

/** A lease always has this much left, which a restart of the store fits in. */
const MARGIN_MS = 0.75 * PATIENCE.silenceMs;

/**
 * Keeps a turn's lease alive while Pawl works on it. The signal that `work` gets fires when the caller's does, or
 * when the turn ends from outside, as it does if its todo is cancelled.
 */
export async function keepingLease<T>(
  context: Context,
  turn: Turn,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const { store, caller, signal } = context;
  const lost = new AbortController();
  const beat = async (): Promise<void> => {
    const [row, now] = await store.read(
      async (reader) => [(await reader.rows("turn", [turn.id]))[0], reader.now] as const,
    );
    if (row?.endedAt !== null) lost.abort();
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
  // Not `AbortSignal.any`: Node 20 keeps a trace of every signal that was made from the run's own.
  const stop = (): void => lost.abort();
  signal?.addEventListener("abort", stop);
  if (signal?.aborted) stop();
  try {
    return await work(lost.signal);
  } finally {
    signal?.removeEventListener("abort", stop);
    clearInterval(timer);
    await beating;
  }
}
