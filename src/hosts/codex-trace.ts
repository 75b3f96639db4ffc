import { MINUTE, SECOND } from "../kernel/duration.ts";
import { addUsage, NO_USAGE, type Usage } from "../kernel/turn.ts";
import { usageOf } from "./result.ts";
import { type Retries, SILENCE_MS } from "./retries.ts";

/** For `RUST_LOG`. Neither target logs a prompt, a command or a header. */
export const TRACE_TARGETS = "codex_otel.trace_safe=info,codex_core::responses_retry=warn";

const TRACE_LINE = /^\d{4}-\S+ +(?:INFO|WARN) (?:.*\}: )?(?:codex_otel\.trace_safe|codex_core::responses_retry): (.*)/;

/** Later requests may be to compact the thread, which is silent until it is done. */
const LATER_SILENCE_MS = 5 * MINUTE;

const STREAM = "the model's answer";

/**
 * Codex's events look the same while the model thinks, while a server never answers, and while Codex sleeps for an hour
 * that a server asked for. Its log on stderr tells them apart, and counts tokens as they are used.
 * Without that log, nothing here stops a turn.
 */
export class CodexTrace {
  private readonly retries: Retries;
  private readonly ownersMs: number | undefined;
  /** Tool calls and the model's stream, either of which may rightly be silent for long. */
  private readonly open = new Set<string>();
  private limitMs: number | null = null;
  /** Some proxies block WebSockets. Codex turns to HTTP only after it has used up its retries, so it is left to. */
  private isFallingBack = false;
  usage: Usage = NO_USAGE;

  constructor(retries: Retries, ownersMs: number | undefined) {
    this.retries = retries;
    this.ownersMs = ownersMs;
  }

  /** How long it may now be silent, if all that it waits for is the beginning of an answer. */
  get silenceMs(): number | null {
    return this.open.size === 0 ? this.limitMs : null;
  }

  /** False for a line that is no part of the log. */
  take(line: string, now: number): boolean {
    const fields = TRACE_LINE.exec(line)?.[1];
    if (fields === undefined) return false;
    const field = (name: string): string => new RegExp(`(?:^| )${name}="?([^ "]*)`).exec(fields)?.[1] ?? "";
    const name = field("event.name").replace("codex.", "");
    if (name === "api_request") this.isFallingBack = false;
    if (name === "websocket_connect") this.isFallingBack = field("success") === "false";
    if (name === "user_prompt") this.limitMs ??= this.ownersMs ?? SILENCE_MS;
    else if (name === "tool_call_received") this.open.add(field("call_id"));
    else if (name === "tool_result") this.open.delete(field("call_id"));
    else if (name === "websocket_request" || field("http.response.status_code") === "200") this.open.add(STREAM);
    else if (field("event.kind") === "response.completed" && field("input_token_count")) {
      const [input_tokens, output_tokens] = ["input", "output"].map(
        (way) => Number(field(`${way}_token_count`)) || null,
      );
      this.usage = addUsage(this.usage, usageOf({ input_tokens, output_tokens }));
      this.limitMs = this.ownersMs ?? LATER_SILENCE_MS;
      this.open.delete(STREAM);
      this.retries.answered();
    } else if (field("delay")) {
      this.open.delete(STREAM);
      if (!this.isFallingBack || field("http_status_code") === "429")
        this.retries.failed(now, Number(/^(\d{1,9}(?:\.\d+)?)s$/.exec(field("delay"))?.[1] ?? 0) * SECOND);
    }
    return true;
  }
}
