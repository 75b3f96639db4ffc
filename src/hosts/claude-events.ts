import { SECOND } from "../kernel/duration.ts";
import type { Denial, HostEnd } from "../kernel/host-report.ts";
import { SIZE } from "../kernel/limits.ts";
import { clip, oneLine } from "../kernel/text.ts";
import { NO_USAGE, type Usage } from "../kernel/turn.ts";
import { failed } from "./launch.ts";
import { malformed, parseResult, readResult, usageOf } from "./result.ts";

type ToolInput = Partial<Record<"command" | "file_path" | "pattern" | "url" | "query", unknown>>;
type Tokens = Record<string, number | undefined>;

/** The fields of Claude Code's `stream-json` events that Pawl reads. */
export interface ClaudeEvent {
  type?: string;
  subtype?: string;
  error?: string;
  attempt?: number;
  message?: { content?: { type?: string; text?: string; name?: string; input?: ToolInput }[] };
  rate_limit_info?: { status?: string; resetsAt?: number };
  is_error?: boolean;
  result?: string;
  errors?: string[];
  structured_output?: unknown;
  total_cost_usd?: number;
  modelUsage?: Record<string, Tokens>;
  permission_denials?: { tool_name?: string; tool_input?: ToolInput }[];
}

const PERMANENT: Record<string, string> = {
  authentication_failed: "Claude Code is not logged in, or its key was refused. Run claude and log in.",
  billing_error: "Claude Code's account has no credit.",
  model_not_found: "Claude Code does not know the model. See: pawl config",
};

/** Left alone it retries a refusal for three minutes. A few tries tell a burst from a limit. */
const RATE_LIMIT_TRIES = 3;

function describeTool(name = "", input: ToolInput = {}): string {
  return `${name} ${input.command ?? input.file_path ?? input.pattern ?? input.url ?? input.query ?? ""}`.trim();
}

/** Reads a turn's story from Claude Code's events, never from its prose. */
export class ClaudeEvents {
  private final: ClaudeEvent | undefined;
  private error: string | undefined;
  private resetsAt: number | null = null;
  /** The host is only retrying what cannot succeed, and should be stopped. */
  isHopeless = false;

  /** Returns what the agent is doing, in a few words. */
  take(event: ClaudeEvent): string[] {
    if (event.type === "result") this.final = event;
    const limit = event.rate_limit_info;
    if (limit?.status === "rejected" && limit.resetsAt) this.resetsAt = limit.resetsAt * SECOND;
    if (event.subtype === "api_retry") {
      this.error = event.error;
      const isLimit = event.error === "rate_limit" && (event.attempt ?? 0) >= RATE_LIMIT_TRIES;
      this.isHopeless ||= isLimit || Object.hasOwn(PERMANENT, event.error ?? "");
      return [`The model's service failed (${event.error}), try ${event.attempt}`];
    }
    if (event.type !== "assistant" || !Array.isArray(event.message?.content)) return [];
    this.error = event.error ?? (this.isHopeless ? this.error : undefined);
    return event.message.content.flatMap(({ type, text, name, input }) => {
      if (type === "text" && text) return [String(text)];
      return type === "tool_use" && name !== "StructuredOutput" ? [describeTool(name, input)] : [];
    });
  }

  /** Nothing when the events do not say how the turn ended. */
  end(): HostEnd | undefined {
    const { final, error = "" } = this;
    const said = clip(oneLine(String(final?.result ?? final?.errors?.[0] ?? "")), SIZE.title);
    // A failed call to the API has the subtype `success`, so only `is_error` tells.
    if (final && !final.is_error) {
      if (final.structured_output !== undefined) return readResult(final.structured_output);
      return said.includes("{")
        ? parseResult(String(final.result)).end
        : malformed("Claude Code gave no structured result.");
    }
    if (Object.hasOwn(PERMANENT, error)) return failed(PERMANENT[error] ?? "", this.isHopeless ? "" : said, true);
    if (error === "rate_limit") return { kind: "rate_limited", retryAt: this.resetsAt };
    if (final?.subtype === "error_max_budget_usd")
      return { kind: "interrupted", reason: "The cost cap stopped the turn; its edits are kept." };
    if (final?.subtype === "error_max_structured_output_retries")
      return malformed("Claude Code could not fit it to the schema.");
    return final && failed(`Claude Code failed: ${said || final.subtype}`);
  }

  /** `modelUsage` is summed because `usage` omits the last request of a turn that hit a limit. */
  usage(): Usage {
    if (!this.final) return NO_USAGE;
    const models = Object.values(this.final.modelUsage ?? {});
    const sum = (...keys: string[]): number =>
      models.flatMap((tokens) => keys.map((key) => tokens?.[key] ?? 0)).reduce((a, b) => a + b, 0);
    return usageOf({
      input_tokens: sum("inputTokens", "cacheReadInputTokens", "cacheCreationInputTokens"),
      output_tokens: sum("outputTokens"),
      cost_usd: this.final.total_cost_usd,
    });
  }

  denied(): Denial[] {
    return (this.final?.permission_denials ?? []).slice(0, SIZE.questionsPerResult).map(({ tool_name, tool_input }) => {
      const command = tool_name === "Bash" ? String(tool_input?.command ?? "") : "";
      const grant = tool_name?.startsWith("Web") ? "web" : command.length <= SIZE.command && command;
      return { what: clip(describeTool(tool_name, tool_input), SIZE.command + 10), grant: grant || null };
    });
  }
}
