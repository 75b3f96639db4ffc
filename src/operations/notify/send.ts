import type { Delay } from "../../kernel/budget.ts";
import { isoOrNull } from "../../kernel/duration.ts";
import { refusal } from "../../kernel/errors.ts";
import type { Translator } from "../../kernel/language.ts";
import { channels } from "../../store/outbox.ts";
import { newId } from "../../store/rows.ts";
import { type DeliveryJson, deliveryJson, deliveryLine } from "../../views/channel-json.ts";
import { localTime } from "../../views/figures.ts";
import { lines } from "../../views/layout.ts";
import type { Context } from "../context.ts";
import { optional } from "../fields.ts";
import { defineOperation } from "../operation.ts";
import { announce, deliverTo } from "./announce.ts";
import { channelField, findChannel } from "./channels.ts";

export interface Sent {
  deliveries: DeliveryJson[];
  /** The gates and the goals that were announced. */
  gates: string[];
  goals: string[];
  /** Why something that is pending was not sent, and when it may be. */
  delay: Delay | "no_channel" | null;
  next_at: string | null;
}

function requireDelivered<Output extends Pick<Sent, "deliveries">>(output: Output, hint: string): Output {
  const failed = output.deliveries.filter(({ delivered }) => !delivered);
  if (failed.length === 0) return output;
  const message = `Not delivered to: ${failed.map(({ channel }) => channel).join(", ")}`;
  throw refusal("delivery_failed", message, hint, { ...output, output: lines(output.deliveries.map(deliveryLine)) });
}

function sentText({ deliveries, gates, goals, delay, next_at }: Sent, t: Translator): string {
  const until = next_at === null ? "" : localTime(next_at);
  if (delay === "no_channel") return t`No channels. Add one, as in: pawl notify add --desktop`;
  if (delay === "budget") return t`The day's interruptions are used up until ${until}. It all waits in: pawl inbox`;
  if (delay === "quiet_hours") return t`It is quiet hours until ${until}. It all waits in: pawl inbox`;
  if (delay === "retry") return t`The service asked to be left alone until ${until}.`;
  if (delay !== null) return t`Another Pawl is sending right now.`;
  if (deliveries.length === 0) return t`Nothing new to send.`;
  return lines(t`Sent one batch. Gates: ${gates.length}. Goals done: ${goals.length}.`, deliveries.map(deliveryLine));
}

export const notifySend = defineOperation({
  summary: "Send what is pending now, without waiting to gather more. The budget still holds",
  who: "owner",
  writes: true,
  stoppable: true,
  fields: {},
  async run(context: Context): Promise<Sent> {
    const { sent, held } = await announce(context, "asked");
    const taken = sent.flatMap(({ batch, delivery }) => (delivery.delivered ? batch : []));
    const idsOf = (part: "cards" | "goals"): string[] => [
      ...new Set(taken.flatMap((batch) => batch[part].map(({ id }) => id))),
    ];
    const hasChannel = (await context.store.read(channels)).length > 0;
    const output: Sent = {
      ...{ deliveries: sent.map(({ delivery }) => delivery), gates: idsOf("cards"), goals: idsOf("goals") },
      ...{ delay: hasChannel ? (held?.delay ?? null) : "no_channel", next_at: isoOrNull(held?.at ?? null) },
    };
    return requireDelivered(output, "Nothing is lost. A runner tries again by itself, and so does: pawl notify send");
  },
  text: sentText,
});

export const notifyTest = defineOperation({
  summary: "Send a test message, outside the budget and the quiet hours",
  who: "owner",
  writes: true,
  stoppable: true,
  fields: { channel: optional(channelField) },
  positional: ["channel"],
  async run(context: Context, { channel }: { channel?: string | undefined }): Promise<Pick<Sent, "deliveries">> {
    const chosen = await context.store.read(async (reader) =>
      channel ? [await findChannel(reader, channel)] : channels(reader),
    );
    if (chosen.length === 0) throw refusal("no_channel", "There is no channel to test.", "See: pawl notify add --help");
    const batch = { id: newId("batch"), cards: [], overflow: 0, goals: [], test: true };
    const deliveries = await Promise.all(
      chosen.map(async (each) => deliveryJson(each, await deliverTo(context, each, batch), context.t)),
    );
    return requireDelivered({ deliveries }, "Mend it and test again, or take it out with: pawl notify remove CHANNEL");
  },
  text: ({ deliveries }: Pick<Sent, "deliveries">): string => lines(deliveries.map(deliveryLine)),
});
