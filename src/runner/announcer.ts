import { setTimeout as sleep } from "node:timers/promises";
import type { Haste } from "../kernel/budget.ts";
import { SECOND } from "../kernel/duration.ts";
import { messageOf } from "../kernel/errors.ts";
import type { Context } from "../operations/context.ts";
import { type Announced, announce } from "../operations/notify/announce.ts";

/** How soon what this run does not watch is noticed: another project's gate, a new channel, a setting. */
const LOOK_AGAIN_MS = 15 * SECOND;

/** A run that is over stays this long for a failed delivery's first retry, since nobody else may be there to make it. */
const STAYS_MS = 3 * SECOND;

const POLL_MS = 200;

/** Sends a run's notifications beside its work, which never waits for them or fails with them. */
export class Announcer {
  private readonly context: Context;
  private sending: Promise<unknown> | undefined;
  private seen = "";
  private lookAt = 0;

  constructor(context: Context) {
    this.context = context;
  }

  /** Called at every tick. `stamp` changes whenever one of the run's goals does. */
  consider(haste: Haste, stamp: string, now: number): void {
    const seen = `${haste} ${stamp}`;
    if (this.sending || (seen === this.seen && now < this.lookAt)) return;
    this.seen = seen;
    this.sending = this.send(haste).then(({ sent, held }) => {
      const soonest = sent.length > 0 || held?.delay === "sending" ? now + SECOND : now + LOOK_AGAIN_MS;
      this.lookAt = Math.min(held?.at ?? soonest, soonest);
      this.sending = undefined;
    });
  }

  /** An owner who has just stopped the run is there, and needs no telling. */
  async leave(haste: "leaving" | "pausing"): Promise<void> {
    let deadline = performance.now() + STAYS_MS;
    await this.sending;
    while (!this.context.signal?.aborted) {
      const { sent, held } = await this.send(haste);
      const hasFailed = sent.some(({ delivery }) => !delivery.delivered);
      const isTaken = held?.delay === "sending";
      // Another sender's batch was made before this run's news, and that sender may be leaving too.
      if (isTaken) deadline = performance.now() + STAYS_MS;
      const ms = isTaken ? POLL_MS : held?.delay === "retry" ? held.ms + 1 : hasFailed ? 0 : Number.POSITIVE_INFINITY;
      if (performance.now() + ms > deadline) return;
      await sleep(ms);
    }
  }

  private async send(haste: Haste): Promise<Announced> {
    const { report, signal } = this.context;
    const warn = (why: string): void => report({ type: "warning", text: `A notification was not delivered: ${why}` });
    try {
      const announced = await announce(this.context, haste);
      for (const { delivery } of signal?.aborted ? [] : announced.sent)
        if (delivery.reason !== null) warn(`${delivery.channel} (${delivery.kind}): ${delivery.reason}`);
      return announced;
    } catch (error) {
      warn(messageOf(error));
      return { sent: [], held: null };
    }
  }
}
