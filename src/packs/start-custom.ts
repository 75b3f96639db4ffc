import { BUILT_IN } from "../capabilities/built-in.ts";
import type { Capability, Start } from "../capabilities/capability.ts";
import { badInput, messageOf } from "../kernel/errors.ts";
import { SIZE } from "../kernel/limits.ts";
import { loadCapability } from "../operations/capability/load.ts";
import { vetStart } from "../operations/capability/vet.ts";
import type { Context } from "../operations/context.ts";
import { id, repeated, text } from "../operations/fields.ts";
import { defineOperation, type Parsed } from "../operations/operation.ts";
import { PACK_RUN, type PackRun, packFields, runPack } from "./run-pack.ts";

const fields = {
  name: id("NAME", "The capability"),
  set: repeated(text("KEY=VALUE", "A setting for it", SIZE.command, (given) => /^[\w.-]+=/.test(given), "KEY=VALUE")),
  ...packFields,
};

async function startOf(capability: Capability, set: readonly string[]): Promise<Start<unknown>> {
  const { name, summary, start } = capability;
  if (Object.hasOwn(BUILT_IN, name))
    throw badInput("bad_usage", `${name} has a command of its own.`, `See: ${BUILT_IN[name]?.command} --help`);
  const settings = Object.fromEntries(set.map((pair) => pair.split(/=(.*)/s, 2)));
  let given: Start<unknown>;
  try {
    given = start ? await start.call(capability, settings) : { objective: summary, criterion: summary, data: settings };
  } catch (error) {
    throw badInput(
      "bad_value",
      `The capability ${name} cannot start: ${messageOf(error)}`,
      "Give each setting as: --set KEY=VALUE",
    );
  }
  return vetStart(name, given);
}

export const capabilityStart = defineOperation({
  ...PACK_RUN,
  summary: "Begin a goal that a capability of your own leads, and run it",
  fields,
  positional: ["name"],
  example: "pawl capability start announce --set version=1.2.0",
  async run(context: Context, { name, set = [], ...input }: Parsed<typeof fields>): Promise<PackRun> {
    const capability = await loadCapability(context, name);
    const start = await startOf(capability, set);
    return runPack(context, input, capability, async () => start);
  },
});
