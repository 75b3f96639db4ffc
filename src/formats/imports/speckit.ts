import { basename, dirname, isAbsolute, join } from "node:path";
import type { Criterion } from "../../kernel/contract.ts";
import { slug } from "../../kernel/goal.ts";
import type { Backlog, Item } from "../../kernel/import/backlog.ts";
import { append } from "../../kernel/import/identify.ts";
import { SIZE } from "../../kernel/limits.ts";
import { clip, count, some } from "../../kernel/text.ts";
import { MOST } from "../goal-keys.ts";
import { headOf, type TextFile } from "./decode.ts";
import { detailOf } from "./details.ts";
import { rowsOf } from "./outline.ts";
import type { Source } from "./source.ts";
import { inferOrder } from "./speckit-order.ts";
import { type FeatureSpec, readSpec, type Unclear, unclearIn } from "./speckit-spec.ts";
import { dependenciesIn, isTagged, isTaskLine, type Phase, readTasks, type Task } from "./speckit-tasks.ts";

const CITED = /\b(?:(?:N?FR|SC)-\d+[a-z]?|US\d+\/AC\d+)\b/g;

/** A gate over more todos than this holds the goal, since answering it reads each one. */
const MOST_HELD = 1_000;

/** A checklist may be called "Tasks:" or number its items, and only Spec Kit does both, or tags them too. */
export function isSpecKit(file: TextFile): boolean {
  let isHeaded = false;
  for (const row of /\bT(\d{3}|XXX)/.test(headOf(file)) ? rowsOf(file, []) : []) {
    isHeaded ||= row.kind === "heading" && /^\W*(Tasks\s*[:：]|Phase\b)|[阶階]段/i.test(row.text);
    if (isTaskLine(row) && (isHeaded || isTagged(row))) return true;
  }
  return false;
}

function featuresIn(source: Source, folder: string): string[] {
  return source
    .list(folder, source.path)
    .flatMap((name) => source.first(join(folder, name), "tasks.md", "spec.md") ?? []);
}

/** A feature's `tasks.md`, or the folder of all features. */
export function findSpecKit(source: Source): string | undefined {
  const own = source.first(source.path, "tasks.md");
  if (own && (source.first(source.path, "spec.md") || isSpecKit(source.read(own, source.path)))) return own;
  const specs = basename(source.path) === "specs" ? source.path : join(source.path, "specs");
  return featuresIn(source, specs).some((path) => basename(path) === "tasks.md") ? specs : undefined;
}

/** It holds the tasks that cite its requirement, or else its story's. Tasks seldom cite one, so failing that, all stories'. */
function gateOf({ question, context, about, ...place }: Unclear, serving: Map<string, Task[]>): Item {
  const holds = [...about, "stories", "all"].map((name) => serving.get(name)).find(Boolean) ?? [];
  const gate = { holds: holds.length > MOST_HELD ? ("goal" as const) : holds, kind: null, isApproval: false };
  const detail = `The spec needs clarification: ${context}`;
  return { ...place, key: undefined, title: clip(question, SIZE.title), detail, status: "open", gate };
}

/** A phase's test and its checkpoint are criteria, which its tasks cover. */
function phaseCriteria({ heading, story, notes }: Phase, spec: FeatureSpec): string[] {
  const name = story ?? `Phase-${/\d+(\.\d+)?/.exec(heading)?.[0] ?? slug(heading.replace(/^phase/i, ""))}`;
  return Object.entries(notes).flatMap(([label, text]) => {
    if (!/test|checkpoint|[试試点點]/i.test(label) || text === "") return [];
    const id = `${name}/${/test|[试試]/i.test(label) ? "test" : "checkpoint"}`;
    spec.criteria.set(id, `${spec.criteria.get(id) ?? ""} ${text}`.trim());
    return id;
  });
}

/** Gives each task its details and links, and returns the unfinished ones by what they serve. */
function describe(phases: readonly Phase[], spec: FeatureSpec): Map<string, Task[]> {
  const keys = phases.flatMap(({ tasks }) => tasks.flatMap(({ key }) => key ?? []));
  const places = new Map(keys.map((key, place) => [key, place]));
  const [serving, scenarios] = [new Map<string, Task[]>(), new Map<string, string[]>()];
  for (const id of spec.criteria.keys()) if (id.includes("/")) append(scenarios, id.split("/")[0], id);
  for (const phase of phases) {
    const own = phaseCriteria(phase, spec);
    for (const task of phase.tasks) {
      const [words, story] = [`${task.title}\n${task.detail}`, spec.stories.get(task.story ?? "")];
      const cited: string[] = words.match(CITED) ?? [];
      if (/T\d{3}/i.test(words)) task.after = dependenciesIn(words, keys, places);
      const covers = [...cited, ...(scenarios.get(task.story ?? "") ?? []), ...own];
      if (covers.length > 0) task.covers = [...new Set(covers)].slice(0, SIZE.list);
      task.priority = (task.story === phase.story ? phase.priority : undefined) ?? story?.priority ?? phase.priority;
      const earlier = (task.inferred ?? []) as Task[];
      const inferred = earlier.slice(0, 10).map(({ key, title }) => key ?? clip(title, 40));
      task.detail = detailOf(task.detail, {}, [], {
        ...{ phase: phase.heading, ...phase.notes, story: phase.story ? "" : (story?.title ?? task.story) },
        ...Object.fromEntries(cited.map((id) => [id, spec.criteria.get(id)])),
        ...{ "inferred to come after": earlier.length > 10 ? [...inferred, "…"] : inferred, id: task.key },
      });
      for (const unclear of unclearIn(task.title, task, [`line ${task.line}`])) spec.unclear.push(unclear);
      const served = [
        ...cited,
        task.story ? [task.story, "stories"] : [],
        "all",
        /\[NEEDS/i.test(task.title) ? `line ${task.line}` : [],
      ];
      if (task.status === "open") for (const name of served.flat()) append(serving, name, task);
    }
  }
  return serving;
}

function readFeature(source: Source, path: string, root: string): Backlog {
  const [{ warnings }, folder] = [source, dirname(path)];
  const file = source.read(path, root);
  const specPath = source.isInput ? undefined : source.first(folder, "spec.md");
  const spec = readSpec(specPath === undefined ? undefined : source.read(specPath, root), warnings);
  const { title, phases } = readTasks(file, warnings);
  const tasks = phases.flatMap((phase) => phase.tasks);
  inferOrder(phases);
  const serving = describe(phases, spec);

  const warn = (sentence: string): number => warnings.push(`${file.file}: ${sentence}`);
  const inferred = tasks.filter(({ inferred }) => inferred?.length).length;
  if (inferred > 0)
    warn(`The order of ${count(inferred, "task")} is inferred from phases, [P] marks and shared files.`);
  const covered = new Set(tasks.flatMap(({ covers }) => covers ?? []));
  const unknown = [...spec.criteria.keys()].filter((id) => id.startsWith("FR-") && !covered.has(id));
  if (unknown.length > 0) warn(`Coverage is unknown for the requirements that no task cites: ${some(unknown, 50)}.`);
  if (spec.criteria.size > MOST.criteria) warn(`Only the first ${MOST.criteria} criteria are kept.`);
  const criteria = [...spec.criteria]
    .slice(0, MOST.criteria)
    .map(([id, text]): Criterion => ({ id, text: text || id, verify: "owner", check: null, at: "end" }));
  // Its stories and edge cases are too long for a brief, so agents are sent to it where the project has it.
  const authority = specPath === undefined ? [] : [source.origin(specPath)];
  const name = /^\d+-/.test(basename(folder)) || !title ? basename(folder) : slug(title);
  return {
    ...{ name, origin: source.isInput ? name : source.origin(path), objective: title ?? name },
    items: [...tasks, ...spec.unclear.map((unclear) => gateOf(unclear, serving))],
    terms: { criteria, guards: spec.guards, authoritySources: authority.filter((path) => !isAbsolute(path)) },
  };
}

export function readSpecKit(source: Source, path: string): Backlog[] {
  const root = source.isFolder ? source.path : dirname(source.path);
  if (!source.isFolder || basename(path) === "tasks.md")
    return [readFeature(source, basename(path) === "spec.md" ? join(root, "tasks.md") : path, root)];
  return featuresIn(source, path).flatMap((found) => {
    if (basename(found) === "tasks.md") return readFeature(source, found, root);
    source.warnings.push(`${source.name(dirname(found))} is left out: it has no tasks.md.`);
    return [];
  });
}
