import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { listenOnLoopback } from "./loopback.ts";

/** What every reply reports. `input` leaves out the cached tokens. */
export const TOKENS = { input: 1_000, cached: 500, output: 100 };

/** One reply of the model: a shell command, a tool call, its structured answer, prose, an HTTP error, or none. */
export type Step =
  | { run: string }
  | { tool: string; input: unknown }
  | { answer: unknown; thinkMs?: number }
  | { prose: string; stop?: "refusal" | "max_tokens" }
  | { silence: true }
  | { status: number; error: object; headers?: Record<string, string> };

function anthropicEvents(step, id, model) {
  const [name, input] =
    "run" in step
      ? ["Bash", { command: step.run }]
      : "answer" in step
        ? ["StructuredOutput", step.answer]
        : [step.tool, step.input];
  const [block, delta] = name
    ? [
        { type: "tool_use", id: `toolu_${id}`, name, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(input) },
      ]
    : [
        { type: "text", text: "" },
        { type: "text_delta", text: step.prose },
      ];
  const usage = { input_tokens: TOKENS.input, cache_read_input_tokens: TOKENS.cached, output_tokens: 0 };
  const stop = { stop_reason: step.stop ?? (name ? "tool_use" : "end_turn") };
  return [
    {
      type: "message_start",
      message: { id: `msg_${id}`, type: "message", role: "assistant", model, content: [], usage },
    },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: stop, usage: { output_tokens: TOKENS.output } },
    { type: "message_stop" },
  ];
}

function openAiItem(step, id) {
  const call_id = `call_${id}`;
  if ("run" in step) {
    const input = JSON.stringify({ cmd: step.run, yield_time_ms: 30_000 });
    return { type: "function_call", call_id, name: "exec_command", arguments: input };
  }
  if ("tool" in step) return { type: "custom_tool_call", call_id, name: step.tool, input: step.input };
  const content = [{ type: "output_text", text: step.prose ?? JSON.stringify(step.answer) }];
  return { type: "message", id: `msg_${id}`, role: "assistant", content };
}

function openAiEvents(step, id) {
  const reason = step.stop === "refusal" ? "content_filter" : "max_output_tokens";
  const usage = {
    input_tokens: TOKENS.input + TOKENS.cached,
    input_tokens_details: { cached_tokens: TOKENS.cached },
    output_tokens: TOKENS.output,
    total_tokens: TOKENS.input + TOKENS.cached + TOKENS.output,
  };
  return [
    { type: "response.created", response: { id: `resp_${id}` } },
    { type: "response.output_item.done", item: openAiItem(step, id) },
    step.stop
      ? { type: "response.incomplete", response: { id: `resp_${id}`, usage, incomplete_details: { reason } } }
      : { type: "response.completed", response: { id: `resp_${id}`, usage } },
  ];
}

/** A model on loopback for both vendors' protocols. It plays its steps in order, and repeats the last. */
export class ScriptedModel {
  requests: ReturnType<typeof JSON.parse>[] = [];
  #steps: (Step | ((request) => Step))[] = [];
  #server = createServer(async (request, response) => {
    const path = request.url?.split("?")[0];
    if (path !== "/v1/messages" && path !== "/v1/responses") return response.writeHead(404).end();
    const body = JSON.parse(await text(request));
    const id = this.requests.push(body);
    const next = (this.#steps.length > 1 ? this.#steps.shift() : this.#steps[0]) ?? { prose: "" };
    const step = typeof next === "function" ? next(body) : next;
    if ("silence" in step) return undefined;
    if ("status" in step) {
      response.writeHead(step.status, { "content-type": "application/json", ...step.headers });
      return response.end(JSON.stringify({ type: "error", error: step.error }));
    }
    const events = path === "/v1/messages" ? anthropicEvents(step, id, body.model) : openAiEvents(step, id);
    response.writeHead(200, { "content-type": "text/event-stream" });
    const [first, ...rest] = events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    response.write(first);
    if ("thinkMs" in step) await sleep(step.thinkMs);
    return response.end(rest.join(""));
  });

  /** Returns the base URL. */
  listen() {
    return listenOnLoopback(this.#server);
  }

  close() {
    this.#server.close().closeAllConnections();
  }

  plays(...steps: (Step | ((request) => Step))[]) {
    this.#steps = steps;
  }

  /** The tools that the latest request offered. Codex may put them in its input, and in namespaces. */
  toolNames(): string[] {
    const { tools = [], input = [] } = this.requests.at(-1);
    const names = (tool) => tool.tools?.flatMap(names) ?? [tool.name ?? tool.type];
    return [...tools, ...input.filter(({ type }) => type === "additional_tools")].flatMap(names);
  }

  /** What the host told the model of each tool call in the latest turn. */
  toolOutputs(): string[] {
    const { messages, input } = this.requests.at(-1);
    return (input ?? messages.flatMap(({ content }) => content))
      .filter(({ type }) => type === "tool_result" || type?.endsWith("call_output"))
      .map(({ content, output }) => content ?? output)
      .map((said) => (typeof said === "string" ? said : JSON.stringify(said)));
  }
}
