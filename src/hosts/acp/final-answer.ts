import type { HostEnd } from "../../kernel/host-report.ts";
import { SIZE } from "../../kernel/limits.ts";
import { byteLength } from "../../kernel/text.ts";
import { bareSchema, parseAnswer } from "../answer.ts";
import type { HostJob } from "../host.ts";
import { eventOf } from "../launch.ts";
import { answerSchema, readResult, TOO_LARGE } from "../result.ts";

/** Each try may read the whole message. */
const STARTS_TRIED = 100;

/** A prompt has no field for a schema, so it is asked for in words. */
export function promptOf({ prompt, schema, moreKeys }: HostJob): string {
  const wanted = schema ? bareSchema(schema) : answerSchema(false, moreKeys);
  return `${prompt}\n\nEnd your last message with your answer as one JSON object, and write nothing after it. Its JSON Schema:\n\n${wanted}\n`;
}

/** Nothing holds a model to the schema, so words and a fence may come first. JSON that more words follow is only quoted. */
function closingJson(message: string): string | undefined {
  const text = message.trimEnd().replace(/```$/, "");
  let tries = 0;
  for (const { index } of text.matchAll(/\{\s*"/g)) {
    if (eventOf(text.slice(index))) return text.slice(index);
    if (++tries === STARTS_TRIED) break;
  }
  return undefined;
}

export function finalAnswer(message: string, { schema }: Pick<HostJob, "schema">): HostEnd {
  if (byteLength(message) > SIZE.resultBytes) return TOO_LARGE;
  const end = parseAnswer(closingJson(message) ?? message, "work");
  return end.kind === "answer" && !schema ? readResult(end.value) : end;
}
