import * as z from "zod/mini";
import { SECOND } from "../kernel/duration.ts";
import type { Denial, HostEnd } from "../kernel/host-report.ts";
import { SIZE } from "../kernel/limits.ts";
import { asText, clip, oneLine } from "../kernel/text.ts";
import { addUsage, NO_USAGE, type Usage } from "../kernel/turn.ts";
import { type Asked, CUT_OFF, parseAnswer, REFUSED } from "./answer.ts";
import { amount, maybe, text } from "./event-fields.ts";
import { COST_CAPPED, type EventReader, eventOf, failed, outage } from "./launch.ts";
import { malformed, parseResult, readResult, usageOf } from "./result.ts";
import { Retries } from "./retries.ts";

const TOOL_INPUT = maybe(z.object({ command: text, file_path: text, pattern: text, url: text, query: text }));
const TOKENS = maybe(z.record(z.string(), z.unknown()));
const BLOCK = z.object({ type: text, text, name: text, input: TOOL_INPUT });

/** The fields of Claude Code's `stream-json` events that Pawl reads. */
const EVENT = z.object({
  type: text,
  subtype: text,
  error: text,
  attempt: amount,
  retry_delay_ms: amount,
  error_status: maybe(z.nullable(z.number())),
  message: maybe(z.object({ id: text, usage: TOKENS, content: maybe(z.array(z.catch(BLOCK, {}))) })),
  rate_limit_info: maybe(z.object({ status: text, resetsAt: amount })),
  is_error: maybe(z.boolean()),
  terminal_reason: text,
  stop_reason: text,
  result: text,
  errors: maybe(z.array(text)),
  structured_output: z.optional(z.unknown()),
  total_cost_usd: amount,
  modelUsage: maybe(z.record(z.string(), TOKENS)),
  permission_denials: maybe(z.array(z.object({ tool_name: text, tool_input: TOOL_INPUT }))),
});

type ClaudeEvent = z.output<typeof EVENT>;
type ToolInput = z.output<typeof TOOL_INPUT>;
type Tokens = z.output<typeof TOKENS>;

const PERMANENT: Record<string, string> = {
  authentication_failed: "Claude Code is not logged in, or its key was refused. Run claude and log in.",
  billing_error: "Claude Code's account has no credit.",
  model_not_found: "Claude Code does not know the model. See: pawl config",
};

const NO_ANSWER =
  "Claude Code's service cannot be reached, or does not answer. If it is only slow, raise API_TIMEOUT_MS.";

/** Left alone it retries a refusal for three minutes. A few tries tell a burst from a limit. */
const RATE_LIMIT_TRIES = 3;

function describeTool(name = "", input: ToolInput = {}): string {
  return `${name} ${input.command ?? input.file_path ?? input.pattern ?? input.url ?? input.query ?? ""}`.trim();
}

/** Null for none, since a gateway that counts nothing reports zeros. */
function total(counts: readonly Tokens[], ...keys: string[]): number | null {
  return (
    counts.flatMap((tokens) => keys.map((key) => Number(asText(tokens?.[key])) || 0)).reduce((a, b) => a + b, 0) || null
  );
}

/** Reads a turn's story from Claude Code's events, never from its prose. */
export class ClaudeEvents implements EventReader {
  private readonly retries: Retries;
  private readonly hasCostCap: boolean;
  private final: ClaudeEvent | undefined;
  private error: string | undefined;
  private status: number | null | undefined;
  private resetsAt: number | null = null;
  lastMessage: string | undefined;
  isHopeless = false;
  usage: Usage = NO_USAGE;

  constructor(now: number, hasCostCap: boolean) {
    this.retries = new Retries(now);
    this.hasCostCap = hasCostCap;
  }

  take(line: string, now: number): string[] {
    const event = z.parse(EVENT, eventOf(line) ?? {});
    if (event.type === "result") [this.final, this.usage] = [event, this.finalUsage(event)];
    const limit = event.rate_limit_info;
    if (limit) this.resetsAt = limit.status === "rejected" && limit.resetsAt ? limit.resetsAt * SECOND : null;
    if (event.subtype === "api_retry") {
      [this.error, this.status] = [event.error, event.error_status];
      this.retries.failed(now, event.retry_delay_ms);
      const isLimit = event.error === "rate_limit" && (event.attempt ?? 0) >= RATE_LIMIT_TRIES;
      this.isHopeless ||= isLimit || this.retries.isOver || Object.hasOwn(PERMANENT, event.error ?? "");
      return [`The model's service failed (${this.status ? event.error : "no answer"}), try ${event.attempt}`];
    }
    if (event.type !== "assistant" || !event.message?.content) return [];
    if (!this.isHopeless) [this.error, this.status] = [event.error, undefined];
    if (!event.error) this.count(event.message.id, event.message.usage);
    return event.message.content.flatMap(({ type, text, name, input }) => {
      if (type === "text" && text) return [text];
      return type === "tool_use" && name !== "StructuredOutput" ? [describeTool(name, input)] : [];
    });
  }

  /** Nothing when the events do not say how the turn ended. */
  end({ role, schema }: Asked = { role: "work" }): HostEnd | undefined {
    const { final, error = "" } = this;
    const said = clip(oneLine(final?.result ?? final?.errors?.[0] ?? ""), SIZE.title);
    if (schema && final?.stop_reason === "refusal") return REFUSED;
    if (schema && error === "max_output_tokens") return CUT_OFF;
    // A failed call to the API has the subtype `success`, so only `is_error` tells.
    if (final && !final.is_error) {
      if (schema) return parseAnswer(JSON.stringify(final.structured_output) ?? final.result ?? "", role);
      if (final.structured_output !== undefined) return readResult(final.structured_output);
      return said.includes("{")
        ? parseResult(final.result ?? "").end
        : malformed("Claude Code gave no structured result.");
    }
    if (Object.hasOwn(PERMANENT, error)) return failed(PERMANENT[error] ?? "", this.isHopeless ? "" : said, true);
    if (error === "rate_limit") return { kind: "rate_limited", retryAt: this.resetsAt ?? this.retries.askedFor };
    if (this.status === null) return outage(NO_ANSWER);
    // Claude Code retries only what is the service's fault.
    if (this.status || error === "server_error" || error === "overloaded")
      return outage(`Claude Code's service is failing${this.status ? ` (status ${this.status}).` : `: ${said}`}`);
    if (final?.terminal_reason?.startsWith("aborted")) return failed("A signal from outside Pawl stopped Claude Code.");
    if (final?.subtype === "error_max_budget_usd") return COST_CAPPED;
    if (final?.subtype === "error_max_structured_output_retries")
      return malformed("Claude Code could not fit it to the schema.");
    return final && failed(`Claude Code failed: ${said || final.subtype}`);
  }

  /** Each block of a message repeats its tokens, as they stood at its start. So the output is a floor. */
  private count(id: string | undefined, tokens: Tokens): void {
    if (!this.isHopeless) this.retries.answered();
    if (id === this.lastMessage) return;
    this.lastMessage = id;
    const input_tokens = total([tokens], "input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens");
    this.usage = addUsage(this.usage, usageOf({ input_tokens, output_tokens: total([tokens], "output_tokens") }));
  }

  /** `modelUsage` is summed because `usage` omits the last request of a turn that hit a limit. */
  private finalUsage({ modelUsage, total_cost_usd }: ClaudeEvent): Usage {
    const models = Object.values(modelUsage ?? {});
    const wasNeverAnswered = this.lastMessage === undefined && total_cost_usd === 0;
    if (models.length === 0) return wasNeverAnswered ? { inputTokens: 0, outputTokens: 0, costUsd: 0 } : this.usage;
    // A model with no known price is charged as the default one. That guess is no cost, but a cap must still hold.
    const isGuess = models.some((model) => model?.costBasis === "unknown");
    return usageOf({
      input_tokens: total(models, "inputTokens", "cacheReadInputTokens", "cacheCreationInputTokens"),
      output_tokens: total(models, "outputTokens"),
      cost_usd: isGuess && !this.hasCostCap ? null : total_cost_usd || null,
    });
  }

  denied(): Denial[] {
    return (this.final?.permission_denials ?? []).slice(0, SIZE.questionsPerTurn).map(({ tool_name, tool_input }) => {
      const command = tool_name === "Bash" ? (tool_input?.command ?? "") : "";
      const grant = tool_name?.startsWith("Web") ? "web" : command.length <= SIZE.command && command;
      return { what: clip(describeTool(tool_name, tool_input), SIZE.command + 10), grant: grant || null };
    });
  }
}
