import type { HostEnd } from "../kernel/host-report.ts";
import { SIZE } from "../kernel/limits.ts";
import { clip, oneLine } from "../kernel/text.ts";
import { NO_USAGE, type Usage } from "../kernel/turn.ts";
import { failed } from "./launch.ts";
import { malformed, parseResult, usageOf } from "./result.ts";

/** The fields of `codex exec --json` events that Pawl reads. */
export interface CodexEvent {
  type?: string;
  message?: string;
  error?: { message?: string };
  usage?: unknown;
  item?: { type?: string; text?: string; command?: string; query?: string; changes?: { path?: string }[] };
}

/** Codex classes a failure only in the text of its `error` and `turn.failed` events, which the model does not write. */
const PERMANENT: readonly [message: RegExp, reason: string][] = [
  [
    /status 401\b|Missing environment variable|sign in again|not logged in/i,
    "Codex is not logged in, or its key was refused. Run: codex login",
  ],
  [/quota exceeded|insufficient_quota/i, "Codex's account has no credit."],
  [/model_not_found|model\b.*\b(does not exist|is not supported)/i, "Codex does not know the model. See: pawl config"],
];
const RATE_LIMIT = /status:? 429\b|usage limit|rate limit/i;

function permanentReason(message: string): string | undefined {
  return PERMANENT.find(([pattern]) => pattern.test(message))?.[1];
}

/** Reads a turn's story from Codex's events. Most `error` events are only retries. */
export class CodexEvents {
  private answer: string | undefined;
  private failure: string | undefined;
  private isComplete = false;
  usage: Usage = NO_USAGE;
  /** The host is only retrying what cannot succeed, and should be stopped. */
  isHopeless = false;

  /** Returns what the agent is doing, in a few words. */
  take({ type, item, message, error, usage }: CodexEvent): string[] {
    if (type === "turn.failed") this.failure = String(error?.message ?? "");
    if (type === "turn.completed") [this.isComplete, this.usage] = [true, usageOf(usage)];
    if (type === "error" && permanentReason(String(message))) [this.isHopeless, this.failure] = [true, String(message)];
    if (type === "error") return [String(message)];
    if (type === "item.completed" && item?.type === "agent_message") {
      this.answer = String(item.text);
      return this.answer.startsWith("{") ? [] : [this.answer];
    }
    if (type !== "item.started") return [];
    if (item?.command) return [`Run ${String(item.command).replace(/^\S+ -lc /, "")}`];
    if (item?.query) return [`Search ${item.query}`];
    return Array.isArray(item?.changes) ? item.changes.map((change) => `Edit ${change?.path}`) : [];
  }

  /** Nothing when the events do not say how the turn ended. */
  end(): HostEnd | undefined {
    const { failure, answer } = this;
    // Codex does not hold the answer to the schema itself.
    if (this.isComplete) return answer === undefined ? malformed("Codex gave no answer.") : parseResult(answer).end;
    if (failure === undefined) return undefined;
    const said = clip(oneLine(failure), SIZE.title);
    const permanent = permanentReason(failure);
    if (permanent) return failed(permanent, said, true);
    return RATE_LIMIT.test(failure) ? { kind: "rate_limited", retryAt: null } : failed(`Codex failed: ${said}`);
  }
}
