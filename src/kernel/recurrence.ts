import { Cron } from "croner";
import { badInput, messageOf } from "./errors.ts";
import { didYouMean, quoted } from "./text.ts";
import type { Recurrence } from "./todo.ts";

/** The first time after `now`. Times that were missed before it are simply gone, so none can pile up. */
function nextOccurrence({ cron, timeZone }: Recurrence, now: number): number | null {
  return new Cron(cron, { timezone: timeZone }).nextRun(new Date(now))?.getTime() ?? null;
}

export function firstOccurrence(recurrence: Recurrence, now: number): number {
  const { cron, timeZone } = recurrence;
  try {
    new Intl.DateTimeFormat("en", { timeZone });
  } catch {
    const hint = `${didYouMean(timeZone, Intl.supportedValuesOf("timeZone"))}Give a name such as Asia/Shanghai or UTC.`;
    throw badInput("bad_value", `${quoted(timeZone)} is not a time zone.`, hint);
  }
  let fault = "It must have five fields";
  try {
    const next = /^\s*(@\w+|([^\s:]+\s+){4}[^\s:]+)\s*$/.test(cron) ? nextOccurrence(recurrence, now) : undefined;
    if (next) return next;
    if (next === null) fault = "That time never comes";
  } catch (error) {
    fault = messageOf(error).replace(/^CronPattern: |\.$/g, "");
  }
  const hint = 'Give minute, hour, day, month and weekday, as in "0 9 * * MON-FRI", or @hourly, @daily or @weekly.';
  throw badInput("bad_value", `${quoted(cron)} is not a schedule. ${fault}.`, hint);
}
