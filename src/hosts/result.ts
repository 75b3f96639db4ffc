import * as z from "zod/mini";
import { folded, optionsFault, STAKES } from "../kernel/attention.ts";
import { messageOf } from "../kernel/errors.ts";
import type { Question } from "../kernel/gate.ts";
import { type HostEnd, type HostResult, OUTCOMES } from "../kernel/host-report.ts";
import { parseJsonOrThrow } from "../kernel/json.ts";
import { SIZE } from "../kernel/limits.ts";
import { byteLength, clip, didYouMean, oneLine, quoted, tidied } from "../kernel/text.ts";
import { NO_USAGE, type Usage } from "../kernel/turn.ts";

function optional<Schema extends z.core.$ZodType>(
  schema: Schema,
  description: string,
): z.ZodMiniOptional<z.ZodMiniNullable<Schema>> {
  return z.optional(z.nullable(schema)).check(z.describe(description));
}

const texts = z.array(z.string());

const TODO = z.object({
  title: z.string(),
  paths: optional(texts, "Globs of the files that it will change"),
  after: optional(texts, "Ids of todos, or titles of earlier ones in this list, that must be done first"),
  covers: optional(texts, "Ids of the criteria that it serves"),
});

const QUESTION = z.object({
  title: z.string(),
  detail: optional(z.string(), "What the owner must know to decide"),
  options: optional(texts, "The choices. None makes it a yes-or-no approval"),
  default: optional(z.string(), "The option that you recommend"),
  stakes: optional(z.enum(STAKES), "How much a wrong answer costs"),
  reversible: optional(z.boolean(), "Whether a wrong answer is cheap to undo"),
  kind: optional(z.string(), "Such as scope, cost, write_access, publish, production or private_data"),
});

/** What a model is asked for. */
const ANSWER = z.object({
  outcome: z.enum(OUTCOMES),
  summary: optional(z.string(), "What changed, in a sentence or two"),
  handoff: optional(z.string(), "What the next turn should know"),
  todos: optional(z.array(TODO), "Further work that the goal needs"),
  questions: optional(z.array(QUESTION), "Decisions that only the owner can make"),
  notes: optional(texts, "Lessons for later turns"),
  retry_at: optional(z.string(), "With wait: an ISO 8601 time"),
});

const amount = z.nullish(z.number().check(z.gte(0), z.lte(1e12)));
const USAGE = z.object({ input_tokens: amount, output_tokens: amount, cost_usd: amount });

/** What any host may give. */
const RESULT = z.extend(ANSWER, {
  todos: z.nullish(z.array(z.extend(TODO, { check: z.nullish(z.string()) }))),
  questions: z.nullish(z.array(z.unknown())),
  usage: z.nullish(USAGE),
});

/** The answer's JSON Schema. OpenAI's strict mode wants every key required, so that absence is said with null. */
export function answerSchema(strict: boolean, moreKeys: Record<string, object> = {}): string {
  const { $schema: _dialect, ...schema } = z.toJSONSchema(ANSWER, {
    override({ jsonSchema }: { jsonSchema: z.core.JSONSchema.BaseSchema }): void {
      if (strict && jsonSchema.properties) jsonSchema.required = Object.keys(jsonSchema.properties);
    },
  });
  const required = [...(schema.required ?? []), ...(strict ? Object.keys(moreKeys) : [])];
  return JSON.stringify({ ...schema, properties: { ...schema.properties, ...moreKeys }, required });
}

function prose(text: string | null | undefined, max: number = SIZE.note): string | null {
  return tidied(text, max) || null;
}

function scalar(value: unknown): string | null {
  return ["string", "number", "boolean"].includes(typeof value) ? prose(String(value), SIZE.title) : null;
}

/** A question that is put badly is still kept. It loses its default, and unknown stakes count as high. */
function questionOf(given: unknown): Question {
  const raw: Record<string, unknown> = typeof given === "object" ? { ...given } : { title: given };
  const stakes = STAKES.find((known) => known === scalar(raw.stakes ?? "medium")?.toLowerCase());
  const options = [raw.options ?? []].flat().flatMap((option) => scalar(Object(option).value ?? option) ?? []);
  const title = scalar(raw.title);
  const question: Question = {
    title: title ?? scalar(raw.question) ?? "The agent has a question.",
    detail: typeof raw.detail === "string" ? (prose(raw.detail) ?? "") : "",
    options: options.slice(0, SIZE.list),
    default: scalar(raw.default),
    stakes: stakes ?? "high",
    reversible: raw.reversible === true,
    kind: scalar(raw.kind),
  };
  if (stakes && title && !optionsFault(question.options, question.default)) return question;
  const distinct = new Map(question.options.map((option) => [folded(option), option]));
  return { ...question, options: [...distinct.values()], default: null, reversible: false };
}

/** `Date.parse` alone would read "in 5" as a day in 2001. */
function timeOf(text: string | null | undefined): number | null {
  return (text && /^\d{4}-\d\d-\d\d/.test(text) && Date.parse(text)) || null;
}

function limitFault({ outcome, todos, retry_at }: z.infer<typeof RESULT>): string | undefined {
  if (outcome === "wait" && retry_at && timeOf(retry_at) === null)
    return `retry_at is ${quoted(retry_at)}, not an ISO 8601 time.`;
  if (todos && todos.length > SIZE.todosPerResult)
    return `it has ${todos.length} todos; the limit is ${SIZE.todosPerResult}.`;
  for (const { title, check, paths, after, covers } of todos ?? []) {
    const lists = [paths ?? [], after ?? [], covers ?? []];
    if (!title.trim() || title.length > SIZE.title) return `a todo's title must have 1 to ${SIZE.title} characters.`;
    if ((check ?? "").length > SIZE.command) return `a todo's check is over ${SIZE.command} characters.`;
    if (lists.some((list) => list.length > SIZE.list || list.some((item) => item.length > SIZE.path))) {
      return `a todo's lists may have ${SIZE.list} entries of ${SIZE.path} characters.`;
    }
    if ([title, check, ...lists.flat()].some((text) => text?.includes("\0"))) return "a todo holds a NUL character.";
  }
  return undefined;
}

function resultOf(raw: z.infer<typeof RESULT>): HostResult {
  return {
    outcome: raw.outcome,
    summary: prose(raw.summary),
    handoff: prose(raw.handoff),
    todos: (raw.todos ?? []).map(({ title, paths, after, covers, check }) => ({
      title,
      paths: paths ?? [],
      after: after ?? [],
      covers: covers ?? [],
      check: check?.trim() || null,
    })),
    questions: (raw.questions ?? []).flatMap((given) => (given === null ? [] : [questionOf(given)])),
    notes: (raw.notes ?? []).flatMap((note) => prose(note) ?? []).slice(0, SIZE.notesPerResult),
    retryAt: timeOf(raw.retry_at),
  };
}

/** A list or an object is named, not printed: it may be nested deeper than the stack. */
function shown(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(clip(value, 80));
  if (typeof value !== "object" || value === null) return quoted(value);
  return Array.isArray(value) ? "a list" : "an object";
}

function describe(issue: z.core.$ZodIssue | undefined, value: unknown): string {
  const path = issue?.path.join(".");
  if (!path) return `it is ${shown(value)}, not a JSON object.`;
  if (path !== "outcome")
    return `${path} ${issue?.code === "invalid_type" ? `must be of type ${issue.expected}` : "is out of range"}.`;
  const { outcome } = value as { outcome: unknown };
  const guess = typeof outcome === "string" ? didYouMean(outcome.toLowerCase(), OUTCOMES) : "";
  return `outcome is ${shown(outcome)}. ${guess}It must be one of ${OUTCOMES.join(", ")}.`;
}

export function usageOf(value: unknown): Usage {
  const { data } = z.safeParse(USAGE, value);
  const whole = (tokens: number | null | undefined): number | null =>
    typeof tokens === "number" ? Math.round(tokens) : null;
  if (!data) return NO_USAGE;
  return {
    inputTokens: whole(data.input_tokens),
    outputTokens: whole(data.output_tokens),
    costUsd: data.cost_usd ?? null,
  };
}

export function malformed(reason: string): HostEnd {
  return { kind: "malformed", reason };
}

export const TOO_LARGE = malformed(`it is larger than the limit of ${SIZE.resultBytes} bytes.`);

/** Reads a result that a host gave as a value. */
export function readResult(value: unknown): HostEnd {
  const parsed = z.safeParse(RESULT, value);
  if (!parsed.success) return malformed(describe(parsed.error.issues[0], value));
  const fault = limitFault(parsed.data);
  if (fault) return malformed(fault);
  const more = Object.entries(value as object).filter(([key]) => !Object.hasOwn(RESULT.shape, key));
  return {
    kind: "result",
    result: { ...resultOf(parsed.data), ...(more.length > 0 && { more: Object.fromEntries(more) }) },
  };
}

/** Reads a result that a host gave as text, which models like to put in a code fence. */
export function parseResult(text: string): { end: HostEnd; usage: Usage } {
  if (byteLength(text) > SIZE.resultBytes) return { end: TOO_LARGE, usage: NO_USAGE };
  const bare = text
    .trim()
    .replace(/^```(?:json)?\s/, "")
    .replace(/```$/, "");
  if (bare === "") return { end: malformed("it is empty."), usage: NO_USAGE };
  let value: unknown;
  try {
    value = parseJsonOrThrow(bare);
  } catch (error) {
    return { end: malformed(`it is not JSON (${clip(oneLine(messageOf(error)), 200)}).`), usage: NO_USAGE };
  }
  // What a malformed turn cost still counts.
  return { end: readResult(value), usage: usageOf((value as { usage?: unknown } | null)?.usage) };
}
