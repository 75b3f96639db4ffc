import { createHmac } from "node:crypto";
import { safeJson } from "../views/plain.ts";
import type { Attempt, Outcome } from "./attempt.ts";
import { post } from "./post.ts";

/** As Standard Webhooks has it. */
function signature(secret: string, content: string): string {
  const key = secret.startsWith("whsec_") ? Buffer.from(secret.slice("whsec_".length), "base64") : secret;
  return `v1,${createHmac("sha256", key).update(content).digest("base64")}`;
}

export function toWebhook(attempt: Attempt): Promise<Outcome> {
  const { batch, target } = attempt;
  const [body, timestamp] = [safeJson(batch), String(Math.floor(Date.now() / 1000))];
  const headers = {
    "webhook-id": batch.id,
    "webhook-timestamp": timestamp,
    ...(target.secret && { "webhook-signature": signature(target.secret, `${batch.id}.${timestamp}.${body}`) }),
  };
  return post(attempt, { service: "The webhook", body, headers });
}
