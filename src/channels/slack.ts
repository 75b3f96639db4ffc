import { byteLength } from "../kernel/text.ts";
import { type BatchText, batchText } from "../views/batch-text.ts";
import { withEntities } from "../views/plain.ts";
import type { Attempt, Outcome } from "./attempt.ts";
import { post } from "./post.ts";

const SECTION_CHARACTERS = 3_000;

/** Slack documents no total, but refuses blocks of about 13,000 characters. */
const MESSAGE_BYTES = 12_000;

function block(type: "header" | "section", text: string): object {
  return { type, text: { type: "plain_text", text: withEntities(text), emoji: false } };
}

function message({ title, parts }: BatchText): string {
  return JSON.stringify({
    // What a phone's notification shows.
    text: withEntities(`${title}\n${parts[0]?.split("\n")[0]}`),
    blocks: [block("header", title), ...parts.map((part) => block("section", part))],
    ...{ mrkdwn: false, unfurl_links: false, unfurl_media: false },
  });
}

function fits(text: BatchText): boolean {
  const isShort = (part: string): boolean => withEntities(part).length <= SECTION_CHARACTERS;
  return text.parts.every(isShort) && byteLength(message(text)) <= MESSAGE_BYTES;
}

export function toSlack(attempt: Attempt): Promise<Outcome> {
  const body = message(batchText(attempt.batch, attempt.t, fits));
  return post(attempt, { service: "Slack", body, confirms: (reply: string): boolean => reply.trim() === "ok" });
}
