import type { HostEnd } from "../../kernel/host-report.ts";
import { SIZE } from "../../kernel/limits.ts";
import { byteLength } from "../../kernel/text.ts";
import { mayEdit } from "../../kernel/turn.ts";
import { type Asked, bareSchema, parseAnswer } from "../answer.ts";
import type { HostJob } from "../host.ts";
import { eventOf } from "../launch.ts";
import { answerSchema, readResult, TOO_LARGE } from "../result.ts";

/** Each start of an object that is no JSON may have cost a reading of the whole message. */
const MOST_MISSES = 100;

/** A prompt has no field for a schema, so it is asked for in words. */
export function promptOf({ prompt, schema, moreKeys }: HostJob): string {
  const wanted = schema ? bareSchema(schema) : answerSchema(false, moreKeys);
  return `${prompt}\n\nEnd your last message with your answer as one JSON object, and write nothing after it. Its JSON Schema:\n\n${wanted}\n`;
}

/** Where the object that opens at `start` closes, if its braces do. */
function endOfObject(text: string, start: number): number {
  let depth = 0;
  for (const { 0: token, index } of text.slice(start).matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"?|[{}]/g)) {
    if (token === "{") depth += 1;
    if (token === "}" && --depth === 0) return start + index + 1;
  }
  return text.length;
}

/** Nothing holds a model to the schema, so words and a fence may surround it. JSON inside a sentence is only quoted. */
function lastJson(message: string): string | undefined {
  let [found, from, misses]: [string | undefined, number, number] = [undefined, 0, 0];
  const lineEnd = /[ \t`]*$/my;
  for (const { index } of message.matchAll(/\{\s*"/g)) {
    if (index < from) continue;
    const end = endOfObject(message, index);
    const json = message.slice(index, end);
    if (eventOf(json)) {
      lineEnd.lastIndex = end;
      [found, from] = [lineEnd.test(message) ? json : found, end];
    } else if (++misses === MOST_MISSES) return undefined;
    // What came before a broken answer was not the last word.
    else found = undefined;
  }
  return found;
}

/** Whether a message tries to give a result, however badly. */
export function hasClaim(message: string): boolean {
  return /["']outcome["']\s*:|[{,]\s*outcome\s*:|^[^\w\n\r\u2028\u2029]*outcome[^\w:]*:\W*(progress|ask|wait|replan|repair)\b/im.test(
    message,
  );
}

/** `claim` is the last earlier message with a result in it. Work that ends with none claims to be done, as a script's does. */
export function finalAnswer({ message, claim }: { message: string; claim: string }, { role, schema }: Asked): HostEnd {
  const text = schema || hasClaim(message) ? message : claim || message;
  if (byteLength(text) > SIZE.resultBytes) return TOO_LARGE;
  const isBareJson = /^\s*(```\w*\s*)?\{\s*"/.test(text);
  if (!schema && mayEdit(role) && !hasClaim(text) && !isBareJson) return readResult({ outcome: "done", summary: text });
  const end = parseAnswer(lastJson(text) ?? text, "work");
  return end.kind === "answer" && !schema ? readResult(end.value) : end;
}
