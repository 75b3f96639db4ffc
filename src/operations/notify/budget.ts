import { type Budget, INTERRUPTIONS_PER_DAY, type Moment, parseQuietHours } from "../../kernel/budget.ts";
import { DAY } from "../../kernel/duration.ts";
import { interruptionsSince } from "../../store/outbox.ts";
import type { Reader } from "../../store/reader.ts";
import { onLocalClock } from "../../views/figures.ts";
import type { Settings } from "../config/settings.ts";

/** The owner's limits, and how much of them is used. Quiet hours follow the time zone of whoever sends. */
export async function readBudget(reader: Reader): Promise<Budget & Moment> {
  const { now } = reader;
  const settings: Settings = await reader.settings();
  return {
    perDay: Number(settings["notify.per_day"] ?? INTERRUPTIONS_PER_DAY),
    quiet: parseQuietHours(settings["notify.quiet_hours"] ?? "") ?? null,
    now,
    msOfDay: onLocalClock(now) % DAY,
    interruptions: await interruptionsSince(reader, now - DAY),
  };
}
