import { createHmac } from "node:crypto";
import { byteLength } from "../kernel/text.ts";
import { type BatchText, batchText } from "../views/batch-text.ts";
import type { Attempt, Outcome } from "./attempt.ts";
import { fieldsOf, post } from "./post.ts";

/** Of the whole request. The limit is given as 20 KB, and this is the smaller reading. */
const REQUEST_BYTES = 20_000;

/** The time and the secret are the key, and what is signed is empty. */
function signed(secret: string): { timestamp: string; sign: string } {
  const timestamp = String(Math.floor(Date.now() / 1000));
  return { timestamp, sign: createHmac("sha256", `${timestamp}\n${secret}`).digest("base64") };
}

function confirms(reply: string): boolean {
  const { code, StatusCode } = fieldsOf(reply);
  return (code ?? StatusCode) === 0;
}

export function toFeishu(attempt: Attempt): Promise<Outcome> {
  const { batch, target, t } = attempt;
  const signature = target.secret ? signed(target.secret) : {};
  const message = ({ title, parts }: BatchText): string =>
    JSON.stringify({ ...signature, msg_type: "text", content: { text: [title, ...parts].join("\n\n") } });
  const body = message(batchText(batch, t, (text) => byteLength(message(text)) <= REQUEST_BYTES));
  return post(attempt, { service: "Feishu", body, confirms });
}
