import { SIZE } from "../kernel/limits.ts";
import { CRITERION_KEYS, GOAL_KEYS, MOST, RESEARCH_KEYS, STEP_KEYS } from "./goal-keys.ts";

export type JsonSchema = Record<string, unknown>;
type Keys = Record<string, [description: string, schema: JsonSchema]>;

function text(maxLength: number): JsonSchema {
  return { type: "string", maxLength, pattern: "^[^\\u0000]*$" };
}

/** YAML tools read `1` and `2030` as numbers, where Pawl reads text. */
function scalar(schema: JsonSchema): JsonSchema {
  return { anyOf: [schema, { type: "number" }] };
}

/** One value where a list belongs is a list of one. */
function list(items: JsonSchema, maxItems: number = SIZE.list, minItems = 0): JsonSchema {
  return { anyOf: [{ type: "array", items, minItems, maxItems }, items] };
}

/** The reader's own list of keys decides which there are. One that is not required may be null, which is nothing. */
function mapping(keys: readonly string[], described: Keys, required: string[] = []): JsonSchema {
  const properties = keys.map((key) => {
    const [description, schema] = described[key] ?? [];
    return [key, { description, ...(required.includes(key) ? schema : { anyOf: [schema, { type: "null" }] }) }];
  });
  return { type: "object", properties: Object.fromEntries(properties), required, additionalProperties: false };
}

const command = text(SIZE.command);
const paths = list(text(SIZE.path));
const texts = list(text(SIZE.title));
const id = scalar({ type: "string", maxLength: SIZE.id, pattern: "^\\P{C}*$" });
const references = list(scalar(text(SIZE.note)), MOST.steps);
const duration = { type: "string", pattern: "^(?=.*[1-9])\\d+(\\.\\d+)? ?[smhd]$" };

const hasCheck = { required: ["check"], properties: { check: { type: "string", not: { const: "none" } } } };

const CRITERION = {
  ...mapping(CRITERION_KEYS, {
    id: ["Default: the next free C1, C2…", id],
    text: ["What must be true", text(SIZE.command + SIZE.title)],
    check: ["A command that proves it", command],
    verify: ["Default: check if it has one, or else owner", { enum: ["check", "review", "owner"] }],
    at: ["When its check runs: end is for a slow one", { enum: ["turn", "end"] }],
  }),
  anyOf: [
    { ...hasCheck, properties: { ...hasCheck.properties, verify: { enum: ["check", null] } } },
    {
      not: hasCheck,
      required: ["text"],
      properties: { text: text(SIZE.title), verify: { enum: ["review", "owner", null] }, at: { enum: ["end", null] } },
    },
  ],
};

const STEP = mapping(
  STEP_KEYS,
  {
    id: ["Default: the next free P1, P2…", id],
    goal: ["Work for one sitting", text(SIZE.title)],
    depends_on: ["Ids of steps", references],
    expected_output: ["What it leaves behind", text(SIZE.detail)],
    covers: ["Criteria, by id or by exact text", references],
    paths: ["Globs of the files that it changes", paths],
    check: ["A command that proves it", command],
    priority: ["0 goes first. Default: 2", { enum: [0, 1, 2, 3, 4, "0", "1", "2", "3", "4"] }],
    for: ["Who does it. Default: agent", { enum: ["agent", "owner"] }],
  },
  ["goal", "expected_output"],
);

const GOAL: Keys = {
  id: [
    "The goal's name",
    { type: "string", maxLength: SIZE.id, pattern: "^(?!.*(\\.\\.|\\.$|\\.lock$))[\\p{L}\\p{N}][\\p{L}\\p{N}._-]*$" },
  ],
  goal: ["The objective", text(SIZE.objective)],
  scope: ["Globs of the files that may change. Default: all", paths],
  setup: ["A command that prepares a worktree, or none. Default: guessed from the lockfile", command],
  authority_sources: ["Files or URLs that outrank a model's memory", paths],
  guards: ["Rules that reach every brief", texts],
  acceptance_criteria: [
    "The conditions of done. One that is only text is verified by you",
    list({ anyOf: [text(SIZE.title), CRITERION] }, MOST.criteria, 1),
  ],
  plan_steps: ["The plan. Each step becomes a todo", list(STEP, MOST.steps, 1)],
  targets: ["Research: what is studied", texts],
  dimensions: ["Research: in what respects", texts],
  as_of: ["Research: the date that it must hold for", scalar(text(SIZE.title))],
  source_requirements: ["Research: which sources it may rest on", texts],
  deliverable_format: ["Research: the form of the result", text(SIZE.title)],
  audience: ["Research: who reads it", text(SIZE.title)],
  allow: ["web, and commands that hosts may run", list(command)],
  protect: ["More files that a turn may not weaken", paths],
  unprotect: ["Protected files that turns may change freely", paths],
  copy: ["Ignored files to copy into each worktree", paths],
  probe: ["A command that must succeed for any turn to start, or none", command],
  probe_every: ["How often the probe runs, from 1s to 365d", duration],
  only_agents: ["The agents that may work on it. Default: any", list(text(SIZE.id))],
  check_timeout: ["How long a check may take, from 1s to 365d", duration],
  self_repair: [
    "Whether a fault earns a repair turn",
    { enum: [true, false, "true", "false", "on", "off", "yes", "no"] },
  ],
};

/** The goal file in its usual spelling. Pawl reads looser ones too, and also checks what no schema can. */
export function goalFileSchema(): JsonSchema {
  return {
    ...mapping(GOAL_KEYS, GOAL, ["goal", "acceptance_criteria", "plan_steps"]),
    dependentRequired: Object.fromEntries(RESEARCH_KEYS.map((key) => [key, RESEARCH_KEYS.filter((it) => it !== key)])),
  };
}
