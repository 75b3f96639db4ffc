import * as z from "zod/mini";
import { CONSUMERS } from "../kernel/attention.ts";
import { badInput, type PawlError } from "../kernel/errors.ts";
import { SIZE } from "../kernel/limits.ts";
import { didYouMean, quoted } from "../kernel/text.ts";
import type { Env } from "../providers/environment.ts";
import { choice, type FieldInfo, id, infoOf, optional, text } from "./fields.ts";
import type { Fields, Operation, Parsed } from "./operation.ts";

/** What every operation takes. */
export const COMMON = {
  goal: optional(id("ID", "The goal, where the project has several or you are elsewhere")),
  agent: optional(
    text(
      "NAME",
      "Act as this agent, not as the owner",
      SIZE.id,
      // No control character. `\p{Cc}` would load Unicode tables in every command.
      (name) => !/[^ -~\u00a0-\uffff]/.test(name),
      "a name on one line",
    ),
  ),
  key: optional(text("KEY", "Make a write safe to repeat: the same key gives the first answer", SIZE.title)),
  consumer: optional(choice("Who reads the answer. With ai, nothing ever prompts (default human)", CONSUMERS)),
};

export function flagOf(name: string): string {
  return `--${name.replaceAll("_", "-")}`;
}

type Shaped = Pick<Operation, "fields" | "positional">;

/** `index` is the place of the bad value in a list. */
function explain(
  operation: Shaped,
  name: string,
  info: FieldInfo,
  whole: unknown,
  index: PropertyKey | undefined,
  help: string,
): PawlError {
  const label = operation.positional?.includes(name) ? (info.value ?? name) : flagOf(name);
  if (whole === undefined) return badInput("missing_value", `${label} is missing.`, `${info.help}. ${help}`);
  if (info.repeats && index === undefined) {
    return badInput("bad_value", `${label} must be a list of at most ${info.most} values.`, help);
  }
  const value = index === undefined ? whole : [whole].flat()[Number(index)];
  const size = typeof value === "string" && value.length > 80 ? ` (${value.length} characters)` : "";
  const meant = info.suggest?.(value);
  const hint = `${meant === undefined ? "" : `Did you mean ${meant}? `}${help}`;
  return badInput(
    "bad_value",
    `${label} ${quoted(info.isSecret ? "…" : value)}${size} is not valid. It must be ${info.expects}.`,
    hint,
  );
}

/** The name in `PAWL_AGENT`, held to the rule for `--agent`. */
export function agentFromEnv({ PAWL_AGENT }: Env): string | null {
  if (!PAWL_AGENT || COMMON.agent.isPlain?.(PAWL_AGENT)) return PAWL_AGENT || null;
  const message = `PAWL_AGENT ${quoted(PAWL_AGENT)} is not valid. It must be ${infoOf(COMMON.agent).expects}.`;
  throw badInput("bad_value", message, "Change it, or unset it to act as the owner.");
}

/** Checks a call's input before anything is opened or changed. */
export function parseInput(verb: string, operation: Shaped, raw: Record<string, unknown>): Parsed<typeof COMMON> {
  const fields: Fields = { ...COMMON, ...operation.fields };
  const help = `See: pawl ${verb} --help`;
  if (typeof raw !== "object" || raw === null || Array.isArray(raw)) {
    throw badInput("bad_usage", `${verb} takes an object of inputs, not ${quoted(raw)}.`, help);
  }
  const unknown = Object.keys(raw).find((name) => !Object.hasOwn(fields, name));
  if (unknown !== undefined) {
    throw badInput(
      "unknown_flag",
      `${verb} has no input ${quoted(unknown)}.`,
      didYouMean(unknown, Object.keys(fields)) + help,
    );
  }
  const input: Record<string, unknown> = {};
  for (const [name, field] of Object.entries(fields)) {
    if (!(name in raw) && field.info.isOptional) continue;
    const { data, error } = field.isPlain?.(raw[name]) ? { data: raw[name] } : z.safeParse(field.schema(), raw[name]);
    if (error) throw explain(operation, name, infoOf(field), raw[name], error.issues[0]?.path[0], help);
    input[name] = data;
  }
  return input as Parsed<typeof COMMON>;
}
