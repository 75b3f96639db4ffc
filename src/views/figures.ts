import { formatDuration, iso, MINUTE } from "../kernel/duration.ts";
import type { Translator } from "../kernel/language.ts";

/** A time moved so that, read as UTC, it is what this machine's clock shows then. */
export function onLocalClock(time: number): number {
  return time - new Date(time).getTimezoneOffset() * MINUTE;
}

/** To the minute, in the reader's time zone. */
export function localTime(time: string): string {
  return iso(onLocalClock(Date.parse(time)))
    .slice(0, 16)
    .replace("T", " ");
}

export function ago(time: string, t: Translator): string {
  const ms = Date.now() - Date.parse(time);
  return ms < MINUTE ? t`just now` : t`${formatDuration(ms - (ms % MINUTE))} ago`;
}

export function dollars(amount: number): string {
  return `$${amount.toFixed(amount > 0 && amount < 0.1 ? 3 : 2)}`;
}

const BYTE_UNITS = ["B", "kB", "MB", "GB", "TB"];

export function formatBytes(bytes: number): string {
  const power = Math.min(BYTE_UNITS.length - 1, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${Number((bytes / 1000 ** power).toPrecision(3))} ${BYTE_UNITS[power]}`;
}
