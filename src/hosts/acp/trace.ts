import { SECOND } from "../../kernel/duration.ts";
import { addUsage, NO_USAGE, type Usage } from "../../kernel/turn.ts";
import { eventOf } from "../launch.ts";
import { usageOf } from "../result.ts";
import { Retries } from "../retries.ts";

/** Begins a line of stderr in which a preset's plugin tells what the protocol has no field for. */
export const TRACE = "pawl-trace ";

/** An agent's own back-off is shorter, so the service asked for such a wait. */
const ASKED_WAIT_MS = 30 * SECOND;

export class Trace {
  readonly retries = new Retries(Date.now());
  usage: Usage = NO_USAGE;
  /** Of the service's answer that ended the turn. */
  status: number | undefined;
  limitedUntil: number | undefined;

  take(line: string, now: number): boolean {
    if (!line.startsWith(TRACE)) return false;
    const told = eventOf<{ used?: unknown; retryAt?: unknown; status?: unknown }>(line.slice(TRACE.length)) ?? {};
    if (told.used) {
      this.usage = addUsage(this.usage, usageOf(told.used));
      this.retries.answered();
    }
    if (typeof told.status === "number") this.status = told.status;
    if (typeof told.retryAt === "number" && new Date(told.retryAt).getTime()) {
      this.retries.failed(now, told.retryAt - now);
      if (told.retryAt - now > ASKED_WAIT_MS) this.limitedUntil = Math.round(told.retryAt);
    }
    return true;
  }
}
