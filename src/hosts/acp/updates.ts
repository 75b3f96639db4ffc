import type { SessionUpdate } from "@agentclientprotocol/sdk";
import { SIZE } from "../../kernel/limits.ts";
import { asText } from "../../kernel/text.ts";
import { NO_USAGE, type Usage } from "../../kernel/turn.ts";
import { usageOf } from "../result.ts";
import { hasClaim } from "./final-answer.ts";
import { describe, type ToolCall, ToolCalls } from "./tool-calls.ts";

type Tokens = Partial<
  Record<`${"input" | "output" | "total" | "thought" | "cachedRead" | "cachedWrite"}Tokens`, unknown>
>;

/** The text of a piece of a message or a thought. */
export function chunkOf(update: SessionUpdate): string | undefined {
  const { text } = Object(Object(update).content);
  return /^agent_(message|thought)_chunk$/.test(update.sessionUpdate) && typeof text === "string" ? text : undefined;
}

/** What the agent says while it works. None of it has been validated. */
export class Updates {
  readonly calls = new ToolCalls();
  private readonly shown = new WeakSet<ToolCall>();
  private isMessageOver = false;
  /** What it has said since its last tool call. It stops growing once it is too large for an answer. */
  message = "";
  /** An agent may give its result, and then use one more tool and sign off. */
  claim = "";
  usage: Usage = NO_USAGE;

  /** Returns what the agent is doing. */
  take(update: SessionUpdate): string[] {
    if (update.sessionUpdate === "usage_update" && update.cost?.currency === "USD")
      this.usage = { ...this.usage, costUsd: usageOf({ cost_usd: update.cost.amount }).costUsd || null };
    if (update.sessionUpdate === "agent_message_chunk") {
      // Gemini CLI begins a message again when it retries the request.
      const isNew = this.isMessageOver || update._meta?.reset === true;
      const said = isNew ? this.endMessage() : [];
      if (isNew) [this.message, this.isMessageOver] = ["", false];
      if (this.message.length <= SIZE.resultBytes) this.message += chunkOf(update) ?? "";
      return said;
    }
    if (update.sessionUpdate !== "tool_call" && update.sessionUpdate !== "tool_call_update") return [];
    const said = update.sessionUpdate === "tool_call" ? this.endMessage() : [];
    const call = this.calls.note(update);
    return update.status === "pending" ? said : [...said, ...this.show(call)];
  }

  /** A call is shown once, as it begins or asks. */
  show(call: ToolCall): string[] {
    if (this.shown.has(call)) return [];
    this.shown.add(call);
    return [describe(call)];
  }

  /** Some agents count cached tokens and thoughts within the input and the output, and some beside them. The total tells. */
  count(given: unknown): void {
    const tokens: Tokens = Object(given);
    const sum = (...keys: (keyof Tokens)[]): number =>
      keys.reduce((all, key) => all + (Number(asText(tokens[key])) || 0), 0);
    const [cached, thought] = [sum("cachedReadTokens", "cachedWriteTokens"), sum("thoughtTokens")];
    const beside = sum("totalTokens") - sum("inputTokens", "outputTokens");
    const moreInput = beside >= cached && (beside !== thought || cached === 0) ? cached : 0;
    const { inputTokens, outputTokens } = usageOf({
      input_tokens: sum("inputTokens") + moreInput || null,
      output_tokens: sum("outputTokens") + (beside - moreInput >= thought ? thought : 0) || null,
    });
    this.usage = { ...this.usage, inputTokens, outputTokens };
  }

  private endMessage(): string[] {
    if (this.isMessageOver) return [];
    this.isMessageOver = true;
    if (hasClaim(this.message)) this.claim = this.message;
    return [this.message];
  }
}
