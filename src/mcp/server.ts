import { once } from "node:events";
import { type CallToolResult, Server, type ServerContext } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { DAY } from "../kernel/duration.ts";
import { codeOf } from "../kernel/errors.ts";
import type { Translator } from "../kernel/language.ts";
import { SIZE } from "../kernel/limits.ts";
import { clipBytes, didYouMean, quoted } from "../kernel/text.ts";
import type { BareContext } from "../operations/context.ts";
import type { Fields, Operation } from "../operations/operation.ts";
import { Session } from "../operations/session.ts";
import { treeAround } from "../providers/git/repository.ts";
import { quicklyMasked } from "../providers/masking.ts";
import type { Card } from "../views/gate-json.ts";
import { inert, line } from "../views/plain.ts";
import type { Progress } from "../views/progress.ts";
import { type Dialog, showCards } from "./dialog.ts";
import { add, ask, inbox, notes } from "./other-tools.ts";
import { Outlasting, type Waiter } from "./outlasting.ts";
import type { Call, Desk, Input, Tool } from "./tool.ts";
import { errorText } from "./tool-errors.ts";
import { inputSchemaOf, readInput } from "./tool-input.ts";
import { claim, complete, status, update } from "./turn-tools.ts";

/** Set by the build. */
declare const PAWL_VERSION: string;

const TOOLS: Record<string, Tool> = { status, claim, update, complete, add, ask, notes, inbox };

const INSTRUCTIONS =
  "Pawl keeps this project's goals and verifies work on them. A turn is: claim, work, complete. Only the owner answers cards or changes limits.";

/** What one client keeps from call to call. */
class Client {
  readonly tools: Map<string, Tool>;
  private readonly context: BareContext;
  private readonly server: Server;
  private readonly outlasting: Outlasting;
  private readonly memory: Desk["memory"] = {};
  private t: Translator;

  constructor(context: BareContext, server: Server, waitMs: number) {
    this.context = context;
    this.server = server;
    this.outlasting = new Outlasting(waitMs, () => treeAround(context));
    this.tools = new Map(Object.entries(TOOLS).filter(([, { byHand }]) => !byHand || context.turn === null));
    this.t = context.t;
  }

  async answer(name: string, given: Input, { mcpReq }: ServerContext): Promise<CallToolResult> {
    const tool = this.tools.get(name);
    const names = [...this.tools.keys()];
    if (!tool)
      return this.result(`There is no tool ${quoted(name)}. ${didYouMean(name, names)}Use: ${names.join(", ")}`, true);
    const progressToken = mcpReq._meta?.progressToken;
    let progress = 0;
    const tell = (text: string): void => {
      if (progressToken === undefined) return;
      const params = { progressToken, progress: ++progress, message: this.safe(text) };
      mcpReq.notify({ method: "notifications/progress", params }).catch(() => undefined);
    };
    try {
      const input = readInput(name, tool, given);
      const goal = "goal" in tool.fields && !input.objective ? (input.goal ?? this.context.goal) : null;
      const desk = this.desk({ signal: mcpReq.signal, tell });
      const text = await tool.run(desk, goal ? { ...input, goal } : input).catch((error: unknown) => {
        // Among several goals, a client that names none means the one that it last worked on.
        if (codeOf(error) !== "ambiguous_goal" || !this.memory.lease) throw error;
        return tool.run(desk, { ...input, goal: this.memory.lease.goal });
      });
      return this.result(text, false);
    } catch (error) {
      return this.result(errorText(error, name, tool), true);
    }
  }

  private desk(waiter: Waiter): Desk {
    return {
      call: this.caller("mcp"),
      memory: this.memory,
      isInTurn: this.context.turn !== null,
      outlasting: (name: string, work: (call: Call) => Promise<string>): Promise<string> =>
        this.outlasting.wait(name, waiter, (report) => work(this.caller("mcp", report))),
      show: (cards: readonly Card[]): Promise<string> => showCards(cards, this.dialog()),
      t: (): Translator => this.t,
    };
  }

  /** The store is opened for each call, so one that was away a moment ago is no fault now. */
  private caller(surface: "mcp" | "dialog", report?: (progress: Progress) => void): Call {
    const { cwd, env, caller, signal } = this.context;
    const agent = surface === "mcp" ? (caller.agent ?? this.name()) : undefined;
    return async <Shape extends Fields, Output extends object>(
      verb: string,
      operation: Operation<Shape, Output>,
      input: Input,
    ): Promise<Output> => {
      const session = new Session(surface, cwd, env);
      try {
        return await session.call(verb, operation, { ...input, agent }, { signal, ...(report && { report }) });
      } finally {
        this.t = session.t;
        await session.close();
      }
    };
  }

  /** In a runner's turn nobody is there, and whatever answered would not be the owner. */
  private dialog(): Dialog | undefined {
    const { turn, consumer, env } = this.context;
    if (turn !== null || consumer === "ai" || !this.server.getClientCapabilities()?.elicitation) return undefined;
    const elicit: Dialog["elicit"] = (form) => this.server.elicitInput(quicklyMasked(form, env), { timeout: DAY });
    return { elicit, asOwner: this.caller("dialog"), client: this.name(), t: this.t };
  }

  private name(): string {
    return line(this.server.getClientVersion()?.name ?? "", SIZE.id) || "mcp";
  }

  private safe(text: string): string {
    return clipBytes(quicklyMasked(inert(text), this.context.env), SIZE.briefBytes);
  }

  private result(text: string, isError: boolean): CallToolResult {
    return { content: [{ type: "text", text: this.safe(text) }], ...(isError && { isError }) };
  }
}

/** Serves until the client leaves or a signal comes. A verification that is under way then ends by itself, or by that signal. */
export async function serve(context: BareContext, waitMs: number): Promise<void> {
  const info = { name: "pawl", version: PAWL_VERSION };
  const server = new Server(info, { capabilities: { tools: {} }, instructions: INSTRUCTIONS });
  const client = new Client(context, server, waitMs);
  server.setRequestHandler("tools/list", () => ({
    tools: [...client.tools].map(([name, { description, fields, readOnly }]) => ({
      ...{ name, description, inputSchema: inputSchemaOf(fields) },
      annotations: readOnly ? { readOnlyHint: true } : { destructiveHint: false, openWorldHint: false },
    })),
  }));
  server.setRequestHandler("tools/call", ({ params }, request) =>
    client.answer(params.name, params.arguments ?? {}, request),
  );
  const closed = new Promise<void>((resolve) => {
    server.onclose = resolve;
  });
  await server.connect(new StdioServerTransport());
  await Promise.race([closed, ...(context.signal ? [once(context.signal, "abort")] : [])]);
  await server.close();
}
