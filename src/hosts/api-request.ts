import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAI } from "@ai-sdk/openai";
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import type { HostReport } from "../kernel/host-report.ts";
import { bareSchema, CUT_OFF, parseAnswer, REFUSED } from "./answer.ts";
import type { ApiTarget } from "./api-target.ts";
import type { HostJob } from "./host.ts";
import { usageOf } from "./result.ts";

export { APICallError } from "ai";

/** How firmly a server is asked to keep to the schema. */
export type Format = "schema" | "json" | "text";

type Model = ReturnType<ReturnType<typeof createOpenAI>["responses"]>;
type Call = Parameters<Model["doGenerate"]>[0];

/** Anthropic demands a limit, and thinking counts against it. Other servers know their own. */
const ANTHROPIC_OUTPUT_TOKENS = 32_000;

/** The key and the URL are always given, or the SDK would take them from this process's environment. */
function modelOf({ protocol, model, url, key }: ApiTarget, send: typeof fetch): Model {
  const options = { baseURL: url, apiKey: key, fetch: send };
  if (protocol === "anthropic") return createAnthropic(options)(model);
  if (protocol === "openai") return createOpenAI(options).responses(model);
  return createOpenAICompatible({ ...options, name: "compatible", supportsStructuredOutputs: true })(model);
}

function callOf({ protocol }: ApiTarget, job: HostJob, format: Format): Call {
  const text = bareSchema(job.schema ?? {});
  const schema = JSON.parse(text);
  const prompt = (how: string): Call["prompt"] => [
    { role: "user", content: [{ type: "text", text: `${job.prompt}\n\n${how}` }] },
  ];
  // Anthropic's strict modes take only 16 nullable fields, and its newer models refuse to be forced to call a tool.
  if (protocol === "anthropic")
    return {
      prompt: prompt("Give your answer by calling the answer tool once."),
      tools: [{ type: "function", name: "answer", inputSchema: schema }],
      maxOutputTokens: ANTHROPIC_OUTPUT_TOKENS,
    };
  return {
    // Some servers ignore a schema, and some refuse JSON mode unless the prompt has the word "json".
    prompt: prompt(`Answer with one json object, in no code fence, that fits this JSON Schema:\n${text}`),
    ...(format === "text" ? {} : { responseFormat: { type: "json", ...(format === "schema" ? { schema } : {}) } }),
    providerOptions: { openai: { store: false } },
  };
}

/** One request. It goes to the model itself, because `generateText` prints warnings and judges the answer. */
export async function request(
  target: ApiTarget,
  job: HostJob,
  format: Format,
  send: typeof fetch,
): Promise<HostReport> {
  const { content, finishReason, usage, response } = await modelOf(target, send).doGenerate(
    callOf(target, job, format),
  );
  const said = content.map((part) => (part.type === "text" ? part.text : "")).join("");
  const text = content.find((part) => part.type === "tool-call")?.input ?? said.replace(/^\s*<think>.*?<\/think>/s, "");
  const stopped = { length: CUT_OFF, "content-filter": REFUSED }[finishReason.unified as string];
  return {
    end: stopped ?? parseAnswer(text, job.role),
    usage: usageOf({ input_tokens: usage.inputTokens.total || null, output_tokens: usage.outputTokens.total || null }),
    denied: [],
    responseId: response?.id ?? null,
  };
}
