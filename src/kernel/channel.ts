export const CHANNEL_KINDS = ["command", "desktop", "webhook", "ntfy", "slack", "feishu"] as const;
export type ChannelKind = (typeof CHANNEL_KINDS)[number];

/** Where a channel's batches go. */
export interface Target {
  kind: ChannelKind;
  /** A command, a URL, or nothing for the desktop. A URL is a secret: whoever has it can post. */
  address: string;
  /** Signs a webhook's or Feishu's requests, or is ntfy's access token. */
  secret: string | null;
  /** Where a command runs. */
  folder: string;
}

/** A delivery that did not get through. */
export interface Undelivered {
  /** It holds no secret. */
  reason: string;
  /** How long the service asked to be left alone. */
  retryAfterMs: number | null;
}

export interface Channel extends Target {
  id: string;
  addedAt: number;
  /** When it last took a batch, or 0. */
  sentAt: number;
  /** Since its last delivery that got through. */
  failure: (Undelivered & { at: number; count: number }) | null;
}

/** One batch, on however many channels. It counts against the budget unless every channel is known to have failed. */
export interface Interruption {
  id: string;
  at: number;
  /** Channels that have not answered yet, and those that took it. */
  trying: string[];
  reached: string[];
}
