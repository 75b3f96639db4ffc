import { realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { badInput } from "../../kernel/errors.ts";
import { type Backlog, badSource, type Place, placed } from "../../kernel/import/backlog.ts";
import { globFault } from "../../kernel/paths.ts";
import { QUOTA_RANGE, type Quota } from "../../kernel/quota.ts";
import { quoted, some } from "../../kernel/text.ts";
import { isFolder } from "../../providers/files.ts";
import { foldersUp } from "../../providers/git/checkout.ts";
import type { TextFile } from "./decode.ts";
import { isObject, type Json, listIn, objectAt, placeOf, readJson, textIn, wordOf } from "./json.ts";
import { readSpends } from "./loopx-runs.ts";
import { readState } from "./loopx-state.ts";
import { itemsOf } from "./loopx-todos.ts";
import type { Source } from "./source.ts";

const REGISTRY = ".loopx/registry.json";
const USED = [
  ...["id", "status", "repo", "state_file", "authority_sources", "guards"],
  ...["quota", "coordination", "next_probe"],
];
const USED_WITHIN = ["registered_agents", "write_scope", "compute", "window_hours", "slot_minutes"];
const QUOTA = [
  ["compute", "compute"],
  ["window_hours", "windowHours"],
  ["slot_minutes", "slotMinutes"],
] as const;

export function findLoopx(source: Source): string | undefined {
  const isOwn = basename(source.path) === ".loopx";
  return source.first(source.path, isOwn ? "registry.json" : REGISTRY, "ACTIVE_GOAL_STATE.md", "registry.global.json");
}

function quotaOf(given: Json, place: Place): Partial<Quota> {
  const quota: Partial<Quota> = {};
  for (const [key, name] of QUOTA.filter(([key]) => (given[key] ?? null) !== null)) {
    const { min, max } = QUOTA_RANGE[name];
    const value = Number(wordOf(given[key]) || Number.NaN);
    if (!(value >= min && value <= max))
      throw badSource(place, `${key} must be from ${min} to ${max}, not ${quoted(given[key])}.`);
    quota[name] = value;
  }
  return quota;
}

/** A goal from its state file, and what the registry says of it. */
function backlogOf(source: Source, name: string, file: TextFile, goal: Json, place: Place): Backlog {
  const warn = (sentence: string): number => source.warnings.push(placed(place, sentence));
  const state = readState(file, source.warnings);
  const [coordination, limits] = [objectAt(goal.coordination ?? {}, place), objectAt(goal.quota ?? {}, place)];
  const words = (object: Json, key: string): string[] =>
    listIn(object, key, place).flatMap((each) => {
      const word = wordOf(isObject(each) ? (each.path ?? each.id ?? each.agent_id ?? JSON.stringify(each)) : each);
      return word.replaceAll("\0", "") || [];
    });
  const quota = quotaOf(limits, place);
  const status = [wordOf(goal.status), state.status ?? ""].find((each) =>
    /^(paused|archived|done|complete|closed|cancel|stopped|inactive)/i.test(each),
  );
  if (status) {
    quota.compute = 0;
    warn(`${name} is ${status} in LoopX, so it is paused.`);
  }
  const scope = words(coordination, "write_scope");
  for (const glob of scope) if (globFault(glob)) throw badSource(place, `The path ${quoted(glob)} ${globFault(glob)}.`);
  if (goal.next_probe)
    warn(`The next_probe of ${name} is left out, and was not run. To have one: pawl goal edit --probe CMD`);
  const unused = [
    ...Object.keys(goal).filter((key) => !USED.includes(key) && goal[key] !== null),
    ...Object.keys({ ...coordination, ...limits }).filter((key) => !USED_WITHIN.includes(key)),
  ];
  if (unused.length > 0) warn(`These settings of ${name} are left out: ${some(unused, 20)}.`);
  const guards = [...words(goal, "guards"), ...state.nonGoals.map((each) => `Non-goal: ${each}`)];
  return {
    ...{ name, origin: name, objective: state.objective || name, items: itemsOf(state.todos, source.warnings) },
    terms: { scope, guards, authoritySources: words(goal, "authority_sources") },
    ...{ quota, handoff: state.nextAction, agents: words(coordination, "registered_agents") },
  };
}

function runtimeOf(source: Source, registry: Json, root: string): string | undefined {
  const { cwd, env, runtimeRoot } = source.around;
  const named = (runtimeRoot ?? (wordOf(registry.common_runtime_root) || "~/.codex/loopx")).replace(
    /^~(?=\/|$)/,
    () => env.HOME ?? "~",
  );
  const runtime = resolve(runtimeRoot === undefined ? root : cwd, named);
  if (isFolder(runtime)) return realpathSync(runtime);
  if (runtimeRoot !== undefined)
    throw badInput("bad_value", `${quoted(runtimeRoot, 200)} is not a folder.`, "Give a folder that exists.");
  source.warnings.push(
    `The runtime folder ${runtime} does not exist, so spent slots are left out. Name it with --runtime-root DIR.`,
  );
  return undefined;
}

/** With `only`, just the goal that has that state file. Its stored `repo` may be another machine's, and is not used. */
async function readRegistry(source: Source, path: string, only?: string): Promise<Backlog[]> {
  const root = basename(dirname(path)) === ".loopx" ? dirname(dirname(path)) : dirname(path);
  const file = source.read(path, root);
  const top = { file: file.file, line: 1 };
  const registry = objectAt(await readJson(file), top);
  const runtime = runtimeOf(source, registry, root);
  const backlogs: Backlog[] = [];
  for (const given of listIn(registry, "goals", top)) {
    const place = placeOf(given, top);
    const goal = objectAt(given, place);
    const name = textIn(goal, "id", place);
    const state = resolve(
      root,
      wordOf(goal.state_file).replaceAll("\\", "/") || `.codex/goals/${name}/ACTIVE_GOAL_STATE.md`,
    );
    if (only !== undefined && state !== only) continue;
    if (backlogs.some((backlog) => backlog.name === name))
      throw badSource(place, `Two goals are both called ${quoted(name)}.`, "duplicate_id");
    if (!source.first(state, ".")) throw badSource(place, `The state file ${source.name(state)} does not exist.`);
    const backlog = backlogOf(source, name, source.read(state, root), goal, place);
    const events = source.first(dirname(state), "events.jsonl");
    if (events) source.warnings.push(`${source.name(events)} is left out, and may hold more todos.`);
    if (runtime !== undefined) backlog.spends = await readSpends(source, join(runtime, "goals", name), runtime);
    backlogs.push(backlog);
  }
  return backlogs;
}

export async function readLoopx(source: Source, path: string): Promise<Backlog[]> {
  if (basename(path) === "registry.global.json") {
    const message = `${source.name(path)} only mirrors the registries of LoopX's projects.`;
    throw badInput("bad_import", message, "Import a project's folder, and give this one as --runtime-root DIR.");
  }
  if (/\.json$/i.test(path)) return readRegistry(source, path);
  const registry = source.isInput
    ? undefined
    : foldersUp(dirname(path)).flatMap((folder) => source.first(folder, REGISTRY) ?? [])[0];
  const registered = registry === undefined ? [] : await readRegistry(source, registry, path);
  if (registered.length > 0) return registered;
  const file = source.read(path, source.path);
  source.warnings.push(`${file.file}: No registry names it, so its guards, quota and spent slots are left out.`);
  const name = source.isInput ? "loopx" : basename(dirname(path));
  const backlog = backlogOf(source, name, file, {}, { file: file.file, line: 1 });
  return backlog.items.length > 0 ? [backlog] : [];
}
