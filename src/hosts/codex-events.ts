import * as z from "zod/mini";
import { formatDuration, MINUTE } from "../kernel/duration.ts";
import type { HostEnd } from "../kernel/host-report.ts";
import { SIZE } from "../kernel/limits.ts";
import { clip, oneLine } from "../kernel/text.ts";
import type { Usage } from "../kernel/turn.ts";
import { type Asked, CUT_OFF, parseAnswer, REFUSED } from "./answer.ts";
import { CodexTrace } from "./codex-trace.ts";
import { maybe, text } from "./event-fields.ts";
import { type EventReader, eventOf, failed, outage } from "./launch.ts";
import { malformed, parseResult, usageOf } from "./result.ts";
import { Retries } from "./retries.ts";

/** The fields of `codex exec --json` events that Pawl reads. */
const CHANGES = maybe(z.array(z.object({ path: text })));

const EVENT = z.object({
  type: text,
  thread_id: text,
  message: text,
  error: maybe(z.object({ message: text })),
  usage: z.optional(z.unknown()),
  item: maybe(z.object({ type: text, text, command: text, query: text, changes: CHANGES })),
});

/** Codex classes a failure only in the text of its `error` and `turn.failed` events, which the model does not write. */
const PERMANENT: readonly [message: RegExp, reason: string][] = [
  [
    /status 40[13]\b|Missing environment variable|sign in again|not logged in/i,
    "Codex is not logged in, or its key was refused. Run: codex login",
  ],
  [/quota exceeded|insufficient_quota|status 402\b|out of credits/i, "Codex's account has no credit."],
  [
    /model_not_found|model\b.{0,200}\b(does not exist|is not supported)/i,
    "Codex does not know the model. See: pawl config",
  ],
];
const RATE_LIMIT = /status:? 429\b|usage limit|rate limit/i;
const OUTAGE =
  /status:? (5\d\d|408)\b|high demand|at capacity|overloaded|connection failed|stream disconnected|timed out|error while reading|waiting for network/i;

/** A proxy may forbid one request and pass the next, so Codex is left to try again. */
const MAY_PASS = /status 403\b/;

/** Codex gives the local time, without its seconds, and without its date if that is today. */
function resetTimeIn(message: string, now: number): number | null {
  const [, day, year, time] = /try again at (?:(\w+ \d+)[a-z]*, (\d+) )?(\d+:\d\d [AP]M)/i.exec(message) ?? [];
  const at = time ? Date.parse(`${day ? `${day}, ${year}` : new Date(now).toDateString()} ${time}`) + MINUTE : 0;
  return at > now ? at : null;
}

function permanentReason(message: string): string | undefined {
  return PERMANENT.find(([pattern]) => pattern.test(message))?.[1];
}

/** Reads a turn's story from Codex's events. Most `error` events are only retries. */
export class CodexEvents implements EventReader {
  private readonly retries: Retries;
  private readonly trace: CodexTrace;
  private answer: string | undefined;
  /** The latest error, until work goes on. */
  private error: string | undefined;
  private resetsAt: number | null = null;
  private isRefused = false;
  private hasFailed = false;
  private finalUsage: Usage | undefined;
  /** Codex tells no id of a response. */
  threadId: string | null = null;

  constructor(now: number, ownersSilenceMs: number | undefined) {
    this.retries = new Retries(now);
    this.trace = new CodexTrace(this.retries, ownersSilenceMs);
  }

  get isHopeless(): boolean {
    return this.isRefused || (this.retries.isOver && this.error !== undefined);
  }

  get silenceMs(): number | null {
    return this.trace.silenceMs;
  }

  get usage(): Usage {
    return this.finalUsage?.inputTokens ? this.finalUsage : this.trace.usage;
  }

  takeTrace(line: string, now: number): boolean {
    return this.trace.take(line, now);
  }

  take(line: string, now: number): string[] {
    const { type, item, message, error, usage, thread_id } = z.parse(EVENT, eventOf(line) ?? {});
    if (type === "thread.started") this.threadId = thread_id ?? null;
    if (type === "turn.completed") this.finalUsage = usageOf(usage);
    if (this.isHopeless) return [];
    if (type === "error" || type === "turn.failed") {
      this.error = message ?? error?.message ?? "";
      this.resetsAt = resetTimeIn(this.error, now);
      this.hasFailed = type === "turn.failed";
      this.isRefused = permanentReason(this.error) !== undefined && !MAY_PASS.test(this.error);
      // Codex takes a model's refusal for a broken stream, and would ask five more times.
      this.isRefused ||= /reason: content_filter/.test(this.error);
      return this.hasFailed ? [] : [this.error];
    }
    if (item && item.type !== "error" && !this.hasFailed) this.error = undefined;
    if (type === "item.completed" && item?.type === "agent_message") {
      this.answer = item.text ?? "";
      return this.answer.startsWith("{") ? [] : [this.answer];
    }
    if (type !== "item.started") return [];
    if (item?.command) return [`Run ${item.command.replace(/^\S+ -lc /, "")}`];
    if (item?.query) return [`Search ${item.query}`];
    return item?.changes?.map(({ path }) => `Edit ${path}`) ?? [];
  }

  /** Nothing when the events do not say how the turn ended. */
  end(silentMs: number | null, { role, schema }: Asked = { role: "work" }): HostEnd | undefined {
    const { error = "", answer } = this;
    if (schema && this.finalUsage && answer !== undefined) return parseAnswer(answer, role);
    if (schema && /reason: max_output_tokens/.test(error)) return CUT_OFF;
    if (schema && /reason: content_filter/.test(error)) return REFUSED;
    // Codex does not hold the answer to the schema itself.
    if (this.finalUsage) return answer === undefined ? malformed("Codex gave no answer.") : parseResult(answer).end;
    if (silentMs !== null && !RATE_LIMIT.test(error))
      return outage(
        `Codex's service gave no answer in ${formatDuration(silentMs)}. If it is only slow, raise API_TIMEOUT_MS.`,
      );
    if (!this.hasFailed && !this.isHopeless && silentMs === null) return undefined;
    const said = clip(oneLine(error.replace(/^Reconnecting\S* \S+ \((.*)\)$/s, "$1")), SIZE.title);
    const permanent = permanentReason(error);
    if (permanent) return failed(permanent, said, true);
    if (RATE_LIMIT.test(error)) return { kind: "rate_limited", retryAt: this.resetsAt ?? this.retries.askedFor };
    return OUTAGE.test(error) ? outage(`Codex's service is failing: ${said}`) : failed(`Codex failed: ${said}`);
  }
}
