import { MINUTE } from "../kernel/duration.ts";

/** A time moved so that, read as UTC, it is what this machine's clock shows then. */
export function onLocalClock(time: number): number {
  return time - new Date(time).getTimezoneOffset() * MINUTE;
}
