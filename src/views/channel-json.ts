import type { Channel, ChannelKind, Undelivered } from "../kernel/channel.ts";
import { iso, isoOrNull } from "../kernel/duration.ts";
import type { Translator } from "../kernel/language.ts";
import { line } from "./plain.ts";

export interface ChannelJson {
  id: string;
  kind: ChannelKind;
  /** Without the part of a URL that is secret. */
  address: string;
  has_secret: boolean;
  sent_at: string | null;
  /** Since its last delivery that got through. */
  failure: { reason: string; at: string; count: number } | null;
}

export interface DeliveryJson {
  channel: string;
  kind: ChannelKind;
  delivered: boolean;
  reason: string | null;
}

export function channelJson(
  { id, kind, secret, sentAt, failure }: Channel,
  address: string,
  t: Translator,
): ChannelJson {
  return {
    ...{ id, kind, address, has_secret: secret !== null, sent_at: isoOrNull(sentAt || null) },
    failure: failure && { reason: t.known(failure.reason), at: iso(failure.at), count: failure.count },
  };
}

export function deliveryJson({ id, kind }: Channel, failed: Undelivered | null, t: Translator): DeliveryJson {
  return { channel: id, kind, delivered: !failed, reason: failed && t.known(failed.reason) };
}

export function deliveryLine({ channel, kind, reason }: DeliveryJson): string {
  return reason === null ? `✓ ${channel} (${kind})` : `✗ ${channel} (${kind}): ${line(reason, 600)}`;
}
