import { SECOND } from "../kernel/duration.ts";
import type { Env } from "../providers/environment.ts";

/** How long a host may go on retrying. Past it, Pawl does the waiting, which holds no lease and lets a fallback work. */
const RETRYING_MS = 15 * SECOND;

/** A host's own first back-offs are shorter, so the service asked for a delay of this length. */
const ASKED_DELAY_MS = 5 * SECOND;

/** How long the model's service may take to begin an answer. Thinking comes after that beginning. */
export const SILENCE_MS = 45 * SECOND;

/** The owner's limit in place of `SILENCE_MS`. The variable is Claude Code's own, and Pawl holds Codex to it too. */
export function ownersSilenceMs(env: Env): number | undefined {
  const ms = Number(env.API_TIMEOUT_MS);
  return ms > 0 ? Math.min(ms, 2 ** 31 - 1) : undefined;
}

/** Tells a blip in the model's service, which the host rides out, from an outage or a limit. */
export class Retries {
  private failingSince: number | undefined;
  /** When the turn began, until the model has answered. */
  private unansweredSince: number | undefined;
  /** When the service asked to be tried again. */
  askedFor: number | null = null;
  isOver = false;

  constructor(now: number) {
    this.unansweredSince = now;
  }

  answered(): void {
    [this.failingSince, this.unansweredSince, this.askedFor] = [undefined, undefined, null];
  }

  failed(now: number, delayMs = 0): void {
    this.failingSince ??= now;
    if (delayMs >= ASKED_DELAY_MS) this.askedFor = Math.round(now + delayMs);
    // A turn that has had no answer yet loses nothing by ending, so it does not sit through a second silence.
    this.isOver ||=
      now + delayMs - this.failingSince > RETRYING_MS || now - (this.unansweredSince ?? now) >= SILENCE_MS;
  }
}
