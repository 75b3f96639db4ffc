import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { BUILT_IN } from "../../capabilities/built-in.ts";
import type { Capability } from "../../capabilities/capability.ts";
import { badInput, messageOf, PawlError, refusal } from "../../kernel/errors.ts";
import { didYouMean, quoted, shellWord } from "../../kernel/text.ts";
import { entryAt } from "../../providers/files.ts";
import { digest } from "../../store/rows.ts";
import type { Context } from "../context.ts";

/** A module of the owner's own, as it was when they enabled it. */
export interface Enabled {
  path: string;
  digest: string;
  summary: string;
}

/** Followed by its name, this is the setting that holds one. */
export const ENABLED = "capability ";

/** Node keeps a module for the life of the process, whatever becomes of its file. */
const loaded = new Map<string, string>();

export async function enabledModules({ store }: Pick<Context, "store">): Promise<Map<string, Enabled>> {
  const settings = Object.entries(await store.read((reader) => reader.settings()));
  const own = settings.filter(([name]) => name.startsWith(ENABLED));
  return new Map(own.map(([name, value]) => [name.slice(ENABLED.length), value as Enabled]));
}

/** Nothing for what is no file. */
export function digestOfFile(path: string): string | undefined {
  return entryAt(path)?.isFile() ? digest(readFileSync(path, "utf8")) : undefined;
}

/** Runs a module's code. */
export function loadModule(path: string, version: string): Capability {
  if ((loaded.get(path) ?? version) !== version)
    throw refusal("capability_changed", `${path} has changed since this process loaded it.`, "Start Pawl again.");
  const bad = (why: string): PawlError =>
    badInput("bad_capability", `${path} is not a capability: ${why}`, "See how to write one in docs/capabilities.md.");
  let exported: { default?: unknown };
  try {
    exported = createRequire(path)(path);
  } catch (error) {
    throw bad(messageOf(error).split("\n")[0] ?? "");
  }
  loaded.set(path, version);
  const capability: Partial<Capability> = Object(exported?.default ?? exported);
  const { name, summary, step } = capability;
  if (typeof name !== "string" || !/^[a-z][a-z0-9-]{0,39}$/.test(name))
    throw bad("its default export needs a name of up to 40 small letters, digits and hyphens.");
  if (typeof summary !== "string" || typeof step !== "function")
    throw bad("its default export needs a summary and a step.");
  return capability as Capability;
}

export function unknownCapability(name: string, known: Iterable<string>): PawlError {
  const hint = `${didYouMean(name, [...known])}See them with pawl capability list, or add one with: pawl capability enable FILE`;
  return refusal("unknown_capability", `This Pawl has no capability called ${quoted(name)}.`, hint);
}

/** A module runs only as the owner enabled it. */
export async function loadCapability(context: Pick<Context, "store">, name: string): Promise<Capability> {
  if (Object.hasOwn(BUILT_IN, name)) return BUILT_IN[name]?.load() as Promise<Capability>;
  const modules = await enabledModules(context);
  const enabled = modules.get(name);
  if (!enabled) throw unknownCapability(name, [...Object.keys(BUILT_IN), ...modules.keys()]);
  if (digestOfFile(enabled.path) === enabled.digest) return loadModule(enabled.path, enabled.digest);
  const hint = `Read it, and then run: pawl capability enable ${shellWord(enabled.path)}`;
  throw refusal("capability_changed", `${enabled.path} has changed or gone since you enabled it.`, hint);
}

/** Says whose fault an error in a capability's code is. Nothing of a step that throws is kept. */
export async function blaming<Answer>(name: string, act: () => Answer | Promise<Answer>): Promise<Answer> {
  try {
    return await act();
  } catch (error) {
    if (error instanceof PawlError || Object.hasOwn(BUILT_IN, name)) throw error;
    throw refusal(
      "capability_failed",
      `The capability ${name} failed: ${messageOf(error)}`,
      "Mend the capability, then run again.",
    );
  }
}

const MODULE_FAULTS = [
  "capability_failed",
  "bad_proposal",
  "capability_changed",
  "bad_capability",
  "unknown_capability",
];

/** For what follows a command's own work, which stands though a module fails or is turned off. */
export async function despiteModule<Answer>(context: Context, act: () => Promise<Answer>): Promise<Answer | undefined> {
  try {
    return await act();
  } catch (error) {
    if (!(error instanceof PawlError && MODULE_FAULTS.includes(error.code))) throw error;
    context.report({ type: "warning", text: error.message });
    return undefined;
  }
}
