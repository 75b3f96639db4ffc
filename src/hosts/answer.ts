import { messageOf } from "../kernel/errors.ts";
import type { HostEnd } from "../kernel/host-report.ts";
import { parseJsonOrThrow } from "../kernel/json.ts";
import { SIZE } from "../kernel/limits.ts";
import { byteLength, clip, oneLine } from "../kernel/text.ts";
import type { HostJob } from "./host.ts";
import { malformed, TOO_LARGE } from "./result.ts";

/** What decides how a host's last words are read. */
export type Asked = Pick<HostJob, "role" | "schema">;

export const CUT_OFF = malformed("its JSON is cut off before the end.");
export const REFUSED = malformed("the model refused to answer.");

/** Claude Code's validator refuses a schema that names a dialect other than its own. */
export function bareSchema(schema: object): string {
  return JSON.stringify({ ...schema, $schema: undefined });
}

/** A string or a bracket is left open. */
function isCutOff(json: string): boolean {
  const bare = json.replace(/\\./gs, "").split('"');
  const outside = bare.filter((_, index) => index % 2 === 0).join("");
  return bare.length % 2 === 0 || outside.split(/[{[]/).length > outside.split(/[}\]]/).length;
}

/** Reads the text of a draft or a verification as far as JSON. Its shape is for the caller to judge. */
export function parseAnswer(text: string, role: HostJob["role"]): HostEnd {
  if (byteLength(text) > SIZE.resultBytes) return TOO_LARGE;
  const whole = text.trim();
  const isFenced = whole.startsWith("```");
  if (isFenced && role === "draft") return malformed("it is in a code fence, and must be bare JSON.");
  const bare = isFenced ? whole.replace(/^```(?:json)?|```$/gi, "").trim() : whole;
  if (bare === "") return malformed("it is empty.");
  try {
    return { kind: "answer", value: parseJsonOrThrow(bare) };
  } catch (error) {
    if (!/^[{[]/.test(bare)) return malformed(`it is a refusal or prose, not JSON: ${clip(oneLine(bare), 200)}`);
    return isCutOff(bare) ? CUT_OFF : malformed(`it is not JSON (${clip(oneLine(messageOf(error)), 200)}).`);
  }
}
