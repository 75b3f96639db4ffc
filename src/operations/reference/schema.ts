import { FINDINGS_SCHEMA, TRIAGE_SCHEMA } from "../../capabilities/evolve/briefs.ts";
import { goalFileSchema, type JsonSchema } from "../../formats/goal-schema.ts";
import { answerSchema } from "../../hosts/result.ts";
import { SIZE } from "../../kernel/limits.ts";
import { VERDICT_SCHEMA } from "../../views/briefs/review-prompt.ts";
import { choice, optional } from "../fields.ts";
import { defineOperation, type Parsed } from "../operation.ts";

/** Models are held to exactly the keys that they are asked for. A script's other keys are ignored. */
function opened<Schema>(schema: Schema): Schema {
  return JSON.parse(JSON.stringify(schema, (key, value) => (key === "additionalProperties" ? undefined : value)));
}

function orNull(schema: object, description?: string): JsonSchema {
  return { anyOf: [schema, { type: "null" }], description };
}

const amount = orNull({ type: "number", minimum: 0, maximum: 1e12 });
const usage = orNull(
  { type: "object", properties: { input_tokens: amount, output_tokens: amount, cost_usd: amount } },
  "What the turn cost",
);

const LIST_LIMITS = { maxItems: SIZE.list, items: { maxLength: SIZE.path } };

const TODO_LIMITS = {
  ...{ title: { maxLength: SIZE.title, pattern: "\\S" }, paths: LIST_LIMITS, after: LIST_LIMITS, covers: LIST_LIMITS },
  check: orNull({ type: "string", maxLength: SIZE.command }, "A command that proves it. A new one waits for the owner"),
};

/** What a model is asked for, with what only a script may add, and the limits past which a result is malformed. */
function resultSchema(): JsonSchema {
  const triage = orNull(TRIAGE_SCHEMA, "The findings that a fixer declines");
  const todos = { maxItems: SIZE.todosPerResult, items: { properties: TODO_LIMITS } };
  const limits = { properties: { todos, retry_at: { pattern: "^\\d{4}-\\d\\d-\\d\\d" } } };
  return { ...opened<JsonSchema>(JSON.parse(answerSchema(false, { triage, usage }))), allOf: [limits] };
}

function reviewSchema(): JsonSchema {
  const { properties, ...schema } = opened(FINDINGS_SCHEMA);
  const { items } = properties.findings as { items: JsonSchema };
  const finding = { ...items, required: ["summary"], allOf: [{ properties: { summary: { pattern: "\\S" } } }] };
  return { ...schema, properties: { findings: { type: "array", items: finding }, usage } };
}

function verifySchema(): JsonSchema {
  const { properties, ...schema } = opened(VERDICT_SCHEMA);
  return { ...schema, properties: { ...properties, reason: { ...properties.reason, pattern: "\\S" }, usage } };
}

const SCHEMAS = {
  goal: ["Pawl goal file", goalFileSchema],
  result: ["Pawl host result", resultSchema],
  review: ["Pawl review answer", reviewSchema],
  verify: ["Pawl verify answer", verifySchema],
} as const;

const fields = {
  of: optional(
    choice(
      "The goal file (default), a host's result, or a reviewer's answer to review or verify",
      Object.keys(SCHEMAS) as (keyof typeof SCHEMAS)[],
    ),
  ),
};

export const schema = defineOperation({
  summary: "Print the JSON Schema of the goal file or of a host's result",
  who: "anyone",
  writes: false,
  storeless: true,
  verbatim: true,
  fields,
  positional: ["of"],
  example: "pawl schema goal > goal.schema.json",
  async run(_context: unknown, { of = "goal" }: Parsed<typeof fields>): Promise<{ schema: JsonSchema }> {
    const [title, make] = SCHEMAS[of];
    return { schema: { $schema: "https://json-schema.org/draft/2020-12/schema", title, ...make() } };
  },
  text: ({ schema }: { schema: JsonSchema }): string => JSON.stringify(schema, null, 2),
});
