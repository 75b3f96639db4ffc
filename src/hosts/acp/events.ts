import type { AnyMessage, SessionUpdate } from "@agentclientprotocol/sdk";
import { NO_USAGE, type Usage } from "../../kernel/turn.ts";
import { type EventReader, eventOf } from "../launch.ts";
import { Trace } from "./trace.ts";
import { chunkOf, Updates } from "./updates.ts";
import { Wire } from "./wire.ts";

interface Message {
  method?: unknown;
  params?: { update?: SessionUpdate };
  result?: { usage?: unknown };
}

/** Reads an agent's output. Updates are taken as they come, since the SDK would queue a flood of them without limit. */
export class AcpEvents implements EventReader {
  readonly wire = new Wire();
  readonly updates = new Updates();
  readonly trace = new Trace();
  private readonly budgetUsd: number | null;
  private unlogged = "";
  private chunkKind: string | undefined;
  /** The agent has had an answer from its model. */
  hasBegun = false;
  hasLostMessage = false;

  constructor(budgetUsd: number | null) {
    this.budgetUsd = budgetUsd;
  }

  get usage(): Usage {
    return this.trace.usage === NO_USAGE ? this.updates.usage : this.trace.usage;
  }

  get isOverBudget(): boolean {
    return this.budgetUsd !== null && (this.usage.costUsd ?? 0) >= this.budgetUsd;
  }

  get isHopeless(): boolean {
    return this.isOverBudget || this.hasLostMessage || this.wire.isFlooded || this.trace.retries.isOver;
  }

  take(line: string): string[] {
    const message = eventOf<Message>(line.trimStart());
    const update = message?.method === "session/update" ? message.params?.update : undefined;
    if (typeof update?.sessionUpdate !== "string") {
      this.log(line);
      if (message?.result?.usage) this.updates.count(message.result.usage);
      if (message) this.wire.receive(message as AnyMessage);
      return [];
    }
    this.log(line, update);
    this.hasBegun ||= /^(agent_|tool_call|plan)/.test(update.sessionUpdate);
    return this.updates.take(update);
  }

  /** A tool's output can be done without. Anything else would be waited for, or missed in the answer. */
  takeTooLong(start: string): void {
    this.hasLostMessage ||= start.startsWith("{") && !/"sessionUpdate": ?"tool_call/.test(start);
  }

  takeTrace(line: string, now: number): boolean {
    return this.trace.take(line, now);
  }

  forLog(): string {
    const text = this.unlogged;
    this.unlogged = "";
    return text;
  }

  /** A message is logged as its text, because a secret that is streamed in pieces can only be masked whole. */
  private log(line: string, update?: SessionUpdate): void {
    const chunk = update && chunkOf(update);
    const kind = chunk === undefined ? undefined : update?.sessionUpdate;
    if (this.chunkKind && kind !== this.chunkKind) this.unlogged += "\n";
    this.unlogged += chunk ?? (line && `${line}\n`);
    this.chunkKind = kind;
  }
}
