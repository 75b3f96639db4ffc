import type { ChannelKind, Target, Undelivered } from "../kernel/channel.ts";
import { messageOf } from "../kernel/errors.ts";
import type { Translator } from "../kernel/language.ts";
import type { Env } from "../providers/environment.ts";
import { masked } from "../providers/masking.ts";
import type { Batch } from "../views/batch.ts";
import { type Attempt, failed, type Outcome } from "./attempt.ts";
import { toFeishu } from "./feishu.ts";
import { toNtfy } from "./ntfy.ts";
import { toCommand, toDesktop } from "./programs.ts";
import { scrubbed } from "./scrub.ts";
import { toSlack } from "./slack.ts";
import { toWebhook } from "./webhook.ts";

const TIMEOUT_MS = 10_000;

const SENDERS: Record<ChannelKind, (attempt: Attempt) => Promise<Outcome>> = {
  command: toCommand,
  desktop: toDesktop,
  webhook: toWebhook,
  ntfy: toNtfy,
  slack: toSlack,
  feishu: toFeishu,
};

/** One attempt, which never throws. Null is success. */
export async function deliver(
  target: Target,
  batch: Batch,
  how: { t: Translator; env: Env; home: string; signal?: AbortSignal | undefined; timeoutMs?: number },
): Promise<Undelivered | null> {
  try {
    // Under this name the channel's own secret is masked like one from the environment.
    const safe = await masked(batch, { ...how.env, CHANNEL_SECRET: target.secret ?? how.env.CHANNEL_SECRET });
    return await SENDERS[target.kind]({ ...how, target, batch: safe, timeoutMs: how.timeoutMs ?? TIMEOUT_MS });
  } catch (error) {
    return failed(`The batch could not be sent: ${scrubbed(messageOf(error), target)}`);
  }
}
