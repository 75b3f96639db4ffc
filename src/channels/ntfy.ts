import { byteLength } from "../kernel/text.ts";
import { batchText } from "../views/batch-text.ts";
import type { Attempt, Outcome } from "./attempt.ts";
import { fieldsOf, post } from "./post.ts";

/** A message of this size is turned into an attachment. */
const MESSAGE_BYTES = 4_096;

export function toNtfy(attempt: Attempt): Promise<Outcome> {
  const { batch, target, t } = attempt;
  const { title, parts } = batchText(batch, t, (text) => byteLength(text.parts.join("\n\n")) < MESSAGE_BYTES);
  return post(attempt, {
    service: "ntfy",
    body: parts.join("\n\n"),
    // `fetch` takes only Latin-1 in a header.
    query: { title, priority: batch.cards.some(({ stakes }) => stakes === "high") ? "4" : "3" },
    headers: {
      "content-type": "text/plain; charset=utf-8",
      ...(target.secret && { authorization: `Bearer ${target.secret}` }),
    },
    confirms: (reply: string): boolean => fieldsOf(reply).event === "message",
  });
}
