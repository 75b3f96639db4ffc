import { DAY, HOUR, MINUTE, SECOND } from "../../src/kernel/duration.ts";
import { t } from "./language.ts";

const formats = new Map<string, Intl.NumberFormat | Intl.DateTimeFormat>();

/** Making a format takes far longer than using one. */
function formatFor<Options, Format extends Intl.NumberFormat | Intl.DateTimeFormat>(
  Maker: new (locale: string, options: Options) => Format,
  options: Options,
): Format {
  const key = JSON.stringify([t.language, Maker.name, options]);
  if (!formats.has(key)) formats.set(key, new Maker(t.language, options));
  return formats.get(key) as Format;
}

export function number(value: number, options: Intl.NumberFormatOptions = {}): string {
  return formatFor(Intl.NumberFormat, options).format(value);
}

/** Null is unknown, which is never shown as zero. */
export function dollars(usd: number | null): string {
  if (usd === null) return t`unknown`;
  return `$${number(usd, { minimumFractionDigits: 2, maximumFractionDigits: usd < 0.01 ? 4 : 2 })}`;
}

export function percent(share: number): string {
  return number(share, { style: "percent" });
}

export function tokens(...counts: (number | null)[]): string {
  const known = counts.filter((count) => count !== null);
  const sum = known.reduce((total, count) => total + count, 0);
  return known.length === 0 ? t`unknown` : number(sum, { notation: "compact" });
}

export function duration(ms: number): string {
  const whole = (unit: number): number => Math.floor(ms / unit);
  if (ms < MINUTE)
    return t`${ms < 10 * SECOND ? number(Math.max(0, ms) / SECOND, { maximumFractionDigits: 1 }) : whole(SECOND)}s`;
  if (ms < HOUR) return t`${whole(MINUTE)}m`;
  return ms < 2 * DAY ? t`${number(ms / HOUR, { maximumFractionDigits: 1 })}h` : t`${whole(DAY)}d`;
}

export function date(time: string, options: Intl.DateTimeFormatOptions): string {
  return formatFor<Intl.DateTimeFormatOptions, Intl.DateTimeFormat>(Intl.DateTimeFormat, {
    hourCycle: "h23",
    ...options,
  }).format(new Date(time));
}

export function moment(time: string): string {
  return date(time, { dateStyle: "medium", timeStyle: "short" });
}

/** Before now or after it. */
export function relative(time: string, now: number): string {
  const ms = now - Date.parse(time);
  if (ms < -SECOND) return t`in ${duration(-ms)}`;
  return ms < MINUTE ? t`just now` : t`${duration(ms < HOUR ? ms : ms - (ms % HOUR))} ago`;
}

export function folderName(path: string): string {
  return path.split("/").at(-1) || path;
}

/** One of Pawl's own sentences, with its times as the reader has them. */
export function withLocalTimes(text: string): string {
  return text.replace(/\d{4}-\d\d-\d\dT[\d:.]{12}Z/g, (time) => (Number.isNaN(Date.parse(time)) ? time : moment(time)));
}
