import type { Channel, Interruption } from "./channel.ts";
import { DAY, HOUR, MINUTE, SECOND } from "./duration.ts";

export const INTERRUPTIONS_PER_DAY = 6;

/** How long a question waits for company while other work goes on. */
const GATHER_MS = 30 * MINUTE;

/** High stakes that come this soon after a batch wait, so that a burst of them is not sent one by one. */
const BURST_MS = 5 * MINUTE;

/** Longer than any delivery, so that only a sender that has died is taken over from. */
const SENDING_MS = 30 * SECOND;

const FIRST_RETRY_MS = 2 * SECOND;

/** Minutes after local midnight. It runs over midnight when `to` is the smaller. */
interface QuietHours {
  from: number;
  to: number;
}

export interface Budget {
  perDay: number;
  quiet: QuietHours | null;
}

/** What a channel has not carried yet. */
export interface News {
  /** When the oldest of it came that no batch has even counted. Null when only an earlier batch's overflow is left. */
  since: number | null;
  /** Some of that is at high stakes. */
  isHigh: boolean;
}

/**
 * Who wants to send: the owner, or a runner. That is `leaving` with nothing left to do, `pausing` at its turn limit,
 * `blocked` as it watches on, or `working`.
 */
export type Haste = "asked" | "leaving" | "pausing" | "blocked" | "working";

export interface Moment {
  now: number;
  /** How far the local day has come. */
  msOfDay: number;
  /** Those of the last day, oldest first. */
  interruptions: readonly Interruption[];
}

export type Delay = "sending" | "gathering" | "retry" | "budget" | "quiet_hours";

/** Reads `22:00-08:00`, or `22-8`. */
export function parseQuietHours(text: string): QuietHours | undefined {
  const times = text.normalize("NFKC").split(/[-–~]/);
  const [from, to] = times.map((time) => {
    const [, hours, minutes = "0"] = /^([01]?\d|2[0-3]|24(?=(?::00)?$))(?::([0-5]\d))?$/.exec(time.trim()) ?? [];
    return hours === undefined ? undefined : (Number(hours) * 60 + Number(minutes)) % (DAY / MINUTE);
  });
  return times.length === 2 && from !== undefined && to !== undefined && from !== to ? { from, to } : undefined;
}

/** The first time from `at` on that is not quiet. */
function afterQuiet(at: number, quiet: QuietHours | null, { now, msOfDay }: Moment): number {
  if (!quiet) return at;
  const until = (minute: number): number => (((minute * MINUTE - msOfDay - (at - now)) % DAY) + DAY) % DAY || DAY;
  return until(quiet.to) < until(quiet.from) ? at + until(quiet.to) : at;
}

/** Only the owner's own wish cuts a back-off short, and not one that the service asked for. */
function retryAt({ failure }: Channel, haste: Haste): number {
  if (!failure) return 0;
  const backOff = haste === "asked" ? 0 : Math.min(FIRST_RETRY_MS * 4 ** (failure.count - 1), HOUR);
  return failure.at + Math.max(backOff, failure.retryAfterMs ?? 0);
}

/**
 * Spreads the budget over the day. What can wait is sent at even gaps and leaves a third of the budget unspent. What
 * cannot goes at once until half is spent, and then at half those gaps, so a loud morning does not silence the evening.
 */
function gatheredAt(channel: Channel, { since, isHigh }: News, haste: Haste, perDay: number, times: number[]): number {
  if (haste === "asked" || (haste === "leaving" && since !== null)) return 0;
  const [last, gap] = [times.at(-1) ?? Number.NEGATIVE_INFINITY, DAY / perDay];
  const isUrgent = since !== null && (isHigh || haste === "blocked" || channel.failure !== null);
  if (isUrgent && times.length >= perDay / 2) return last + gap / 2;
  if (isUrgent) return haste === "working" && channel.failure === null ? last + BURST_MS : 0;
  return Math.max(
    haste === "pausing" ? 0 : (since ?? 0) + GATHER_MS,
    last + gap,
    freeAt(times, Math.ceil((perDay * 2) / 3)),
  );
}

/** When fewer than `most` of these times lie within a day. */
function freeAt(times: readonly number[], most: number): number {
  return (times.at(-most) ?? Number.NEGATIVE_INFINITY) + DAY;
}

/** When a channel's news may go out, and what it waits for if that is not now. */
export function sendingTime(
  channel: Channel,
  news: News,
  haste: Haste,
  { perDay, quiet }: Budget,
  moment: Moment,
): { at: number; delay: Delay | null } {
  const { now, interruptions } = moment;
  const times = interruptions.map(({ at }) => at);
  const underWay = interruptions.findLast(({ trying }) => trying.length > 0);
  const earliest: [Delay, number][] = [
    ["sending", underWay ? underWay.at + SENDING_MS : 0],
    ["gathering", gatheredAt(channel, news, haste, perDay, times)],
    ["retry", retryAt(channel, haste)],
    ["budget", freeAt(times, perDay)],
  ];
  const [delay, at] = earliest.reduce<[Delay | null, number]>((a, b) => (b[1] > a[1] ? b : a), [null, now]);
  const audibleAt = afterQuiet(at, quiet, moment);
  return { at: audibleAt, delay: delay ?? (audibleAt > at ? "quiet_hours" : null) };
}
