import * as z from "zod/mini";
import english from "zod/v4/locales/en.js";
import { BUILT_IN } from "../../capabilities/built-in.ts";
import type { Start } from "../../capabilities/capability.ts";
import { STAKES } from "../../kernel/attention.ts";
import type { Proposals } from "../../kernel/capability/capability.ts";
import type { Panel } from "../../kernel/capability/panel.ts";
import { messageOf, type PawlError, refusal } from "../../kernel/errors.ts";
import { PATIENCE, SIZE } from "../../kernel/limits.ts";
import { globFault } from "../../kernel/paths.ts";

const text = z.string().check(z.refine((given) => !given.includes("\0")));
const name = text.check(z.minLength(1), z.maxLength(SIZE.detail));
const texts = z.optional(z.array(text));
const flag = z.optional(z.boolean());
const ms = z.optional(z.int().check(z.gte(0), z.lte(PATIENCE.longestWaitMs)));
const calls = z.optional(z.int().check(z.gte(1)));
const commit = text.check(z.regex(/^[0-9a-f]{40,64}$/));
const variables = z.optional(z.array(text.check(z.regex(/^[A-Za-z_]\w*$/))));
const env = z.optional(z.record(text, text));
const list = (shape: z.core.$ZodLooseShape): z.ZodMiniType =>
  z.optional(z.array(z.strictObject(shape)).check(z.maxLength(SIZE.entries)));
const work = {
  title: name,
  paths: z.optional(z.array(text.check(z.refine((glob) => globFault(glob) === undefined)))),
  priority: z.optional(z.int().check(z.gte(0), z.lte(4))),
};

const call = z.union([
  z.strictObject({
    via: z.literal("command"),
    credentials: variables,
    command: name,
    input: z.optional(z.string()),
    env,
  }),
  z.strictObject({
    ...{ via: z.literal("http"), credentials: variables, url: name },
    ...{ method: z.optional(text), headers: env, body: z.optional(z.string()) },
  }),
  z.strictObject({
    ...{ via: z.literal("job"), timeoutMs: z.int().check(z.gte(1)) },
    runs: z.array(z.strictObject({ commit, command: name, env })).check(z.minLength(1), z.maxLength(10 * SIZE.entries)),
  }),
  z.object({
    via: name.check(z.refine((via) => !["command", "http", "job"].includes(via), { abort: true })),
    credentials: variables,
  }),
]);

const PROPOSALS = z.strictObject({
  data: z.optional(z.unknown()),
  entries: z.optional(z.array(z.object({ id: text.check(z.regex(/^[\w-]{1,100}$/)) }))),
  todos: list({ ...work, detail: z.optional(text) }),
  errands: list({
    ...{ ...work, role: z.enum(["work", "review", "verify"]), data: z.optional(z.unknown()), subjects: texts },
    host: z.nullish(z.object({ name, command: z.nullable(text) })),
    ...{ lands: flag, checked: flag, asIs: flag, follows: z.nullish(text) },
    from: z.optional(z.object({ commit, base: commit })),
  }),
  gates: list({
    ...{ subject: name, title: name, detail: text, options: z.array(z.object({ value: name, label: name })) },
    ...{ stakes: z.optional(z.enum(STAKES)), kind: z.nullish(text), default: z.nullish(text) },
    holds: z.enum(["goal", "nothing"]),
  }),
  monitors: list({
    subject: name,
    title: name,
    call,
    everyMs: ms,
    afterMs: ms,
    timeoutMs: ms,
    expiresMs: ms,
    mostCalls: calls,
  }),
  effects: list({
    ...{
      subject: name,
      title: name,
      detail: z.optional(text),
      call,
      repeatable: flag,
      timeoutMs: ms,
      mostCalls: calls,
    },
    readBack: z.strictObject({ call, expect: z.optional(z.string()) }),
  }),
  ...{ withdrawn: texts, dropped: texts, news: texts, cancel: flag, waits: z.optional(name) },
  notes: z.optional(
    z.array(z.object({ text: name, kind: z.optional(z.enum(["lesson", "dismissal", "news"])), paths: texts })),
  ),
  proof: z.optional(z.union([z.literal(false), z.object({ by: z.enum(["rule", "review", "owner"]), reason: name })])),
});

const START = z.strictObject({
  ...{ objective: name, criterion: name.check(z.maxLength(SIZE.title)), data: z.optional(z.unknown()) },
  ...{ credentials: variables, isHostless: flag },
});

const cell = z.union([z.string(), z.number(), z.null()]);
const label = z.optional(z.string());
const panel = <Kind extends string>(kind: Kind, shape: z.core.$ZodLooseShape): z.ZodMiniObject =>
  z.object({ title: z.string(), kind: z.literal(kind), ...shape });

const PANELS = z.array(
  z.discriminatedUnion("kind", [
    panel("facts", { facts: z.array(z.tuple([z.string(), cell])) }),
    panel("text", { text: z.string() }),
    panel("table", { columns: z.array(z.string()), rows: z.array(z.array(cell)) }),
    panel("chart", {
      ...{ x: z.string(), y: z.string() },
      series: z.array(
        z.object({ name: z.string(), points: z.array(z.object({ x: z.number(), y: z.number(), label })) }),
      ),
    }),
    panel("graph", {
      nodes: z.array(
        z.object({ id: z.string(), label: z.string(), tone: z.optional(z.enum(["good", "bad", "active", "plain"])) }),
      ),
      edges: z.array(z.object({ from: z.string(), to: z.string(), label })),
    }),
  ]),
);

export function badProposal(capability: string, what: string): PawlError {
  const hint = Object.hasOwn(BUILT_IN, capability) ? "Nothing was changed." : "Mend the capability, then run again.";
  return refusal("bad_proposal", `The capability ${capability} gave what Pawl cannot take: ${what}`, hint);
}

/** Where the fault is, and what. Of a union it follows the shape that was meant, which for a call its `via` names. */
function faultOf(path: PropertyKey[], issue: z.core.$ZodIssue): string {
  const at = [...path, ...issue.path];
  const shapes = issue.code === "invalid_union" ? issue.errors : [];
  const [inner] = shapes.findLast((faults) => faults.every((fault) => fault.path[0] !== "via")) ?? [];
  if (inner) return faultOf(at, inner);
  if (issue.code === "unrecognized_keys") return `${[...at, issue.keys[0]].join(".")} (no such key)`;
  return `${at.join(".")} (${issue.message.replace(/^Invalid \w+: /, "")})`;
}

/** Gives the value as it will be stored. */
function vetted<Value>(capability: string, schema: z.ZodMiniType, what: string, given: Value): Value {
  let value: Value;
  try {
    value = JSON.parse(JSON.stringify(given ?? null));
  } catch (error) {
    throw badProposal(capability, messageOf(error));
  }
  const [issue] = schema.safeParse(value, { error: english().localeError }).error?.issues ?? [];
  if (!issue) return value;
  throw badProposal(capability, faultOf([what], issue));
}

export function vetProposals(capability: string, proposals: Proposals): Proposals {
  return vetted(capability, PROPOSALS, "proposals", proposals);
}

export function vetPanels(capability: string, panels: Panel[]): Panel[] {
  return vetted(capability, PANELS, "panels", panels);
}

export function vetStart(capability: string, start: Start<unknown>): Start<unknown> {
  return vetted(capability, START, "start", start);
}
