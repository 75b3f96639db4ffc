import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { listenOnLoopback } from "./loopback.ts";

export const API_TOKENS = { input: 120, output: 30 };

/** One reply: a structured answer, text as it is, an HTTP error, a body that is no API's, or none. */
export type Reply =
  | { answer: unknown }
  | { prose: string; stop?: "refusal" | "max_tokens" }
  | { status: number; error: object; headers?: Record<string, string> }
  | { raw: string }
  | { silence: true };

const textOf = (reply) => reply.prose ?? JSON.stringify(reply.answer);

const BODIES = {
  "/v1/messages": (reply, id, { tools }) => ({
    type: "message",
    id,
    content: [
      "answer" in reply
        ? { type: "tool_use", id: "toolu_1", name: tools[0].name, input: reply.answer }
        : { type: "text", text: reply.prose },
    ],
    stop_reason: reply.stop ?? ("answer" in reply ? "tool_use" : "end_turn"),
    usage: { input_tokens: API_TOKENS.input, output_tokens: API_TOKENS.output },
  }),
  "/v1/responses": (reply, id) => ({
    id,
    output: [
      {
        type: "message",
        role: "assistant",
        id: "msg_1",
        content: [
          reply.stop === "refusal"
            ? { type: "refusal", refusal: reply.prose }
            : { type: "output_text", text: textOf(reply), annotations: [] },
        ],
      },
    ],
    incomplete_details: reply.stop === "max_tokens" ? { reason: "max_output_tokens" } : null,
    usage: { input_tokens: API_TOKENS.input, output_tokens: API_TOKENS.output },
  }),
  "/v1/chat/completions": (reply, id) => ({
    id,
    choices: [
      {
        message: { role: "assistant", content: textOf(reply) },
        finish_reason: { refusal: "content_filter", max_tokens: "length" }[reply.stop] ?? "stop",
      },
    ],
    usage: { prompt_tokens: API_TOKENS.input, completion_tokens: API_TOKENS.output },
  }),
};

/** What a server that has only JSON mode objects to. */
function jsonModeFault({ response_format: format, messages }): Reply | undefined {
  const refusal = (message) => ({ status: 400, error: { type: "invalid_request_error", message } });
  if (format?.type === "json_schema") return refusal("No such response_format here.");
  return format && !JSON.stringify(messages).includes("json") ? refusal("Say json in the prompt.") : undefined;
}

/** The three protocols of the api host on loopback. It plays its replies in order, and repeats the last. */
export class ApiServer {
  requests: { path: string; headers: Record<string, unknown>; body: ReturnType<typeof JSON.parse> }[] = [];
  /** Refuses a schema as DeepSeek does. Such a request is recorded, and uses up no reply. */
  hasOnlyJsonMode = false;
  #replies: (Reply | ((body) => Reply))[] = [];
  #server = createServer(async (request, response) => {
    const [path, body] = [request.url ?? "", JSON.parse(await text(request))];
    const id = `resp_${this.requests.push({ path, headers: request.headers, body })}`;
    if (!BODIES[path]) return response.writeHead(404).end();
    const reply = (this.hasOnlyJsonMode && jsonModeFault(body)) || this.#next(body);
    if ("silence" in reply) return undefined;
    if ("raw" in reply) return response.end(reply.raw);
    const { status = 200, headers = {}, error = null } = "status" in reply ? reply : {};
    response.writeHead(status, { "content-type": "application/json", ...headers });
    return response.end(JSON.stringify(error ? { type: "error", error } : BODIES[path](reply, id, body)));
  });

  #next(body): Reply {
    const next = (this.#replies.length > 1 ? this.#replies.shift() : this.#replies[0]) ?? { prose: "" };
    return typeof next === "function" ? next(body) : next;
  }

  /** Returns its address, without `/v1`. */
  listen() {
    return listenOnLoopback(this.#server);
  }

  close() {
    this.#server.close().closeAllConnections();
  }

  plays(...replies: (Reply | ((body) => Reply))[]) {
    this.#replies = replies;
  }
}
