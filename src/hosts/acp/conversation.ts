import { resolve } from "node:path";
import type { Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import {
  type ClientApp,
  type ClientCapabilities,
  type ClientContext,
  client,
  PROTOCOL_VERSION,
  RequestError,
  type RequestPermissionRequest,
  type RequestPermissionResponse,
} from "@agentclientprotocol/sdk";
import { MINUTE, SECOND } from "../../kernel/duration.ts";
import type { Denial } from "../../kernel/host-report.ts";
import { SIZE } from "../../kernel/limits.ts";
import type { Dialogue } from "../../providers/process/run-process.ts";
import type { HostJob } from "../host.ts";
import { ownersSilenceMs, SILENCE_MS } from "../retries.ts";
import type { AcpAgent, AgentStart } from "./agent.ts";
import type { AcpEvents } from "./events.ts";
import { readTextFile, writeTextFile } from "./files.ts";
import { promptOf } from "./final-answer.ts";
import { answerPermission, denialOf } from "./permissions.ts";
import { chooseMode, chooseModel, openSession } from "./session.ts";
import type { ToolCall } from "./tool-calls.ts";

/** How long an agent has to answer `session/cancel`, before the signals come. */
const CANCEL_MS = 2 * SECOND;

/** An agent need not tell that its model is thinking. */
const FIRST_UPDATE_MS = 5 * MINUTE;

/** Cursor waits for an answer to each. Questions reach the owner through the result, and a plan grants nothing. */
const CURSOR_ANSWERS = new Map<string, object>([
  ["cursor/ask_question", { outcome: "skipped", reason: "Nobody is here. Put it in your result's questions." }],
  ["cursor/create_plan", { outcome: "accepted" }],
]);

export type Stage = "initialize" | "session" | "model" | "prompt";

export type Reply = { stopReason: unknown } | { error: RequestError } | { silentMs: number } | { isAlien: true };

/** One session with one prompt. */
export class Conversation implements Dialogue {
  private readonly job: HostJob;
  private readonly events: AcpEvents;
  private readonly agent: AcpAgent;
  private readonly start: AgentStart;
  private cancel: (() => Promise<void>) | undefined;
  private watchdog: NodeJS.Timeout | undefined;
  private onSilence: ((reply: Reply) => void) | undefined;
  private isCancelled = false;
  readonly denied: Denial[] = [];
  stage: Stage = "initialize";
  /** Undefined if the agent went away first. */
  reply: Promise<Reply | undefined> = Promise.resolve(undefined);

  constructor(job: HostJob, agent: AcpAgent, start: AgentStart, events: AcpEvents) {
    [this.job, this.agent, this.start, this.events] = [job, agent, start, events];
  }

  async begin(stdin: Writable): Promise<void> {
    const { agent: peer } = this.client().connect(this.events.wire.open(stdin));
    const silence = new Promise<Reply>((settle) => {
      this.onSilence = settle;
    });
    this.reply = Promise.race([this.converse(peer), silence]).catch((error): Reply | undefined => {
      if (error instanceof RequestError) return { error };
      // The SDK does not validate a response, so one of another shape fails where it is read.
      return error instanceof TypeError ? { isAlien: true } : undefined;
    });
    await this.reply;
    clearTimeout(this.watchdog);
  }

  async beforeStop(): Promise<void> {
    this.isCancelled = true;
    if (this.cancel) await Promise.race([this.cancel(), sleep(CANCEL_MS, undefined, { ref: false })]);
  }

  private client(): ClientApp {
    const app = client({ name: "pawl" });
    if (this.agent.mayNeedFiles)
      app
        .onRequest("fs/read_text_file", ({ params }) => readTextFile(this.reach("read", params.path), params))
        .onRequest("fs/write_text_file", ({ params }) =>
          writeTextFile(this.reach("edit", params.path), params.content),
        );
    return app
      .onRequest("session/request_permission", ({ params }) => this.permit(params))
      .onRequest("*", ({ method }) => {
        const outcome = CURSOR_ANSWERS.get(method);
        if (!outcome) throw RequestError.methodNotFound(method);
        return { outcome };
      });
  }

  private permit({ toolCall, options }: RequestPermissionRequest): RequestPermissionResponse {
    if (this.isCancelled) return { outcome: { outcome: "cancelled" } };
    const call = this.events.updates.calls.note(toolCall);
    const { response, denial } = answerPermission(this.job, call, options);
    this.tell(call, denial);
    return response;
  }

  /** The path, if the agent would have been allowed to use it by itself. */
  private reach(kind: "read" | "edit", path: string): string {
    if (this.isCancelled) throw RequestError.invalidParams(undefined, "cancelled");
    const call = { kind, title: "", command: null, paths: [path], folder: null };
    const denial = denialOf(this.job, call);
    this.tell(call, denial);
    if (denial) throw RequestError.invalidParams(undefined, "denied");
    return resolve(this.job.worktree, path);
  }

  private tell(call: ToolCall, denial: Denial | undefined): void {
    const { job, events } = this;
    events.hasBegun = true;
    for (const text of events.updates.show(call)) job.onActivity(text);
    if (denial) job.onActivity(`Denied: ${denial.what}`);
    if (denial && this.denied.length < SIZE.questionsPerTurn) this.denied.push(denial);
  }

  private enter(stage: Stage): void {
    const silentMs = ownersSilenceMs(this.job.env) ?? (stage === "prompt" ? FIRST_UPDATE_MS : SILENCE_MS);
    this.stage = stage;
    clearTimeout(this.watchdog);
    const check = (): unknown => (stage === "prompt" && this.events.hasBegun) || this.onSilence?.({ silentMs });
    this.watchdog = setTimeout(check, silentMs).unref();
  }

  private async converse(peer: ClientContext): Promise<Reply> {
    const { agent, start } = this;
    this.enter("initialize");
    const hasFiles = agent.mayNeedFiles ?? false;
    const clientCapabilities: ClientCapabilities = {
      fs: { readTextFile: hasFiles, writeTextFile: hasFiles },
      terminal: false,
    };
    const greeting = await peer.request("initialize", { protocolVersion: PROTOCOL_VERSION, clientCapabilities });
    if (greeting.protocolVersion !== PROTOCOL_VERSION) return { isAlien: true };
    this.enter("session");
    const session = await openSession(peer, agent, this.job.worktree);
    const { sessionId } = session;
    await chooseMode(peer, session, start);
    if (start.model) {
      this.enter("model");
      await chooseModel(peer, session, start.model);
    }
    if (this.isCancelled) return { stopReason: "cancelled" };
    this.enter("prompt");
    const answer = peer.request("session/prompt", { sessionId, prompt: [{ type: "text", text: promptOf(this.job) }] });
    this.cancel = (): Promise<void> =>
      Promise.all([peer.notify("session/cancel", { sessionId }), answer]).then(
        () => undefined,
        () => undefined,
      );
    try {
      return { stopReason: (await answer).stopReason };
    } finally {
      this.cancel = undefined;
    }
  }
}
