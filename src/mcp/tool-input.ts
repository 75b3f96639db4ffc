import type { Tool as McpTool } from "@modelcontextprotocol/server";
import { badInput } from "../kernel/errors.ts";
import { didYouMean, quoted } from "../kernel/text.ts";
import { infoOf } from "../operations/fields.ts";
import { parseInput } from "../operations/input.ts";
import type { Fields } from "../operations/operation.ts";
import type { Input, Tool } from "./tool.ts";

/** Only types and help: limits would double the listing, and an error names them when they matter. */
export function inputSchemaOf(fields: Fields): McpTool["inputSchema"] {
  const properties = Object.entries(fields).map(([name, field]) => {
    const { help, value, numeric, repeats } = infoOf(field);
    const type = value === null ? "boolean" : numeric ? "number" : "string";
    const one = /^\w+(\|\w+)+$/.test(value ?? "") ? { type, enum: value?.split("|") } : { type };
    return [name, { ...(repeats ? { type: "array", items: one } : one), description: help }];
  });
  const required = Object.keys(fields).filter((name) => !infoOf(fields[name]).isOptional);
  return { type: "object", properties: Object.fromEntries(properties), required };
}

/** Models fill what they do not need with null or nothing, and give one value for a list. Neither is in doubt. */
export function readInput(name: string, { fields }: Tool, given: Input): Input {
  const input: Input = {};
  for (const [key, value] of Object.entries(given)) {
    const field = Object.hasOwn(fields, key) ? fields[key] : undefined;
    // A model that had to name the goal to claim goes on naming it.
    if (!field && key === "goal") continue;
    if (!field) {
      const hint = `${didYouMean(key, Object.keys(fields))}See: pawl ${name} --help`;
      throw badInput("unknown_flag", `${name} has no input ${quoted(key)}.`, hint);
    }
    const isEmpty = value === null || value === "" || (Array.isArray(value) && value.length === 0);
    if (!isEmpty) input[key] = infoOf(field).repeats ? [value].flat() : value;
  }
  parseInput(name, { fields }, input);
  return input;
}
