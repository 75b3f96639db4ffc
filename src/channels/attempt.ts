import type { Target, Undelivered } from "../kernel/channel.ts";
import type { Translator } from "../kernel/language.ts";
import type { Env } from "../providers/environment.ts";
import type { Batch } from "../views/batch.ts";

/** One try at one channel. */
export interface Attempt {
  target: Target;
  /** Its secrets are already masked. */
  batch: Batch;
  t: Translator;
  env: Env;
  home: string;
  signal?: AbortSignal | undefined;
  timeoutMs: number;
}

/** Null is success. */
export type Outcome = Undelivered | null;

export function failed(reason: string, retryAfterMs: number | null = null): Undelivered {
  return { reason, retryAfterMs };
}

export function cutShort({ signal, timeoutMs }: Attempt, who: string): Undelivered {
  return failed(signal?.aborted ? "The delivery was stopped." : `${who} took more than ${timeoutMs / 1000}s.`);
}
