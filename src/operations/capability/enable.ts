import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { BUILT_IN } from "../../capabilities/built-in.ts";
import { badInput } from "../../kernel/errors.ts";
import { SIZE } from "../../kernel/limits.ts";
import { clip, quoted } from "../../kernel/text.ts";
import { entryAt } from "../../providers/files.ts";
import { lines } from "../../views/layout.ts";
import { line } from "../../views/plain.ts";
import type { Context } from "../context.ts";
import { id, text } from "../fields.ts";
import { defineOperation } from "../operation.ts";
import { type CapabilityJson, moduleJson } from "./list.ts";
import { digestOfFile, ENABLED, type Enabled, enabledModules, loadModule, unknownCapability } from "./load.ts";

function save<Answer>(
  { store, caller, key }: Context,
  name: string,
  value: Enabled | null,
  answer: Answer,
): Promise<Answer> {
  return store.register(caller, (registry) => registry.set(ENABLED + name, value).then(() => answer), key);
}

export const capabilityEnable = defineOperation({
  summary: "Let a module of your own be a capability. Its code runs with your rights",
  who: "owner",
  writes: true,
  fields: { file: text("FILE", "A JavaScript module whose default export is the capability", SIZE.path) },
  positional: ["file"],
  example: "pawl capability enable ./announce.mjs",
  async run(context: Context, { file }: { file: string }): Promise<{ capability: CapabilityJson }> {
    const given = resolve(context.cwd, file);
    const path = entryAt(given) ? realpathSync(given) : given;
    const digest = digestOfFile(path);
    if (!digest)
      throw badInput("bad_value", `${quoted(file, 200)} is not a file.`, "Give the path of a .mjs or .cjs file.");
    const { name, summary } = loadModule(path, digest);
    if (Object.hasOwn(BUILT_IN, name) || name === "import")
      throw badInput("duplicate_id", `Pawl already has a capability called ${name}.`, "Give yours another name.");
    const enabled = { path, digest, summary: clip(summary, SIZE.title) };
    return save(context, name, enabled, { capability: moduleJson(name, enabled) });
  },
  text: ({ capability: { name, summary, command } }: { capability: CapabilityJson }): string =>
    lines(`✓ Enabled ${name}: ${line(summary)}`, `Next: ${command}`),
});

export const capabilityDisable = defineOperation({
  summary: "Stop a module of your own from running. Its goals keep all that they have",
  who: "owner",
  writes: true,
  fields: { name: id("NAME", "The capability") },
  positional: ["name"],
  async run(context: Context, { name }: { name: string }): Promise<{ name: string }> {
    const modules = await enabledModules(context);
    if (Object.hasOwn(BUILT_IN, name))
      throw badInput(
        "bad_value",
        `${name} is built in, and runs only when you start it.`,
        "See them with: pawl capability list",
      );
    if (!modules.has(name)) throw unknownCapability(name, modules.keys());
    return save(context, name, null, { name });
  },
  text: ({ name }: { name: string }): string => `✓ Disabled ${name}.`,
});
