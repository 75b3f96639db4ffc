import { join } from "node:path";
import type { Capability, View } from "../capabilities/capability.ts";
import { loadCapability } from "../capabilities/load-capability.ts";
import { type Entry, isStepDue, type Proposals } from "../kernel/capability.ts";
import type { Goal } from "../kernel/goal.ts";
import { takeProposals } from "../kernel/transitions/proposals.ts";
import { isFolder, writeWhole } from "../providers/files.ts";
import { quicklyMasked } from "../providers/masking.ts";
import { entriesOf, latestOfEach } from "../store/entries.ts";
import type { Reader } from "../store/reader.ts";
import { providersOf } from "../verify/capability-providers.ts";
import { Checker } from "../verify/checker.ts";
import type { Site } from "../verify/site.ts";
import type { Workplace } from "../verify/workplace.ts";
import type { Context } from "./context.ts";
import { write } from "./write.ts";
import { prepareViews, warnOfViews } from "./write-views.ts";

type AnyView = View<unknown, unknown, Entry>;

/** A goal's own entries are bounded by its capability. */
const ALL = Number.MAX_SAFE_INTEGER;

/** Nothing for a goal that has no capability. */
export async function viewOf(reader: Reader, goalId: string): Promise<AnyView | undefined> {
  const goal = await reader.goal(goalId);
  if (!goal?.capability) return undefined;
  const { name, data, ended, heard } = goal.capability;
  const entries = (await entriesOf(reader, name, { goal: goalId }, ALL)).map(({ entry }) => entry);
  const own = new Set(entries.map(({ id }) => id));
  const others = latestOfEach(await entriesOf(reader, name, goal)).flatMap(({ entry }) =>
    own.has(entry.id) ? [] : entry,
  );
  const todos = await reader.rows("todo", ended);
  return {
    ...{ goal, now: reader.now, data, others, entries: entries.sort((a, b) => (a.id < b.id ? -1 : 1)) },
    ended: todos.flatMap(({ id, errand }) => (errand ? { todo: id, ...errand } : [])),
    heard: await reader.rows("gate", heard),
  };
}

/** Writes a capability's pages for a project, and for one of its goals. */
export async function writePages(
  context: Context,
  name: string,
  project: string,
  goal: Goal["id"] | null,
): Promise<void> {
  try {
    if (!isFolder(project)) return;
    prepareViews(project);
    const capability = await loadCapability(name);
    for (const id of new Set([null, goal])) {
      const of = id === null ? { project } : { goal: id };
      const shelved = latestOfEach(await context.store.read((reader) => entriesOf(reader, name, of)));
      const pages = capability.pages(
        quicklyMasked(
          shelved.map(({ entry }) => entry),
          context.env,
        ),
      );
      const folder = join(project, ".pawl", ...(id === null ? [] : ["goals", id]));
      for (const [file, text] of Object.entries(pages)) writeWhole(join(folder, file), text);
    }
  } catch (error) {
    warnOfViews(context, error);
  }
}

interface Consulting<Shown> {
  /** Nothing means that there is nothing to propose. */
  propose: (view: Shown, capability: Capability) => Promise<Proposals | undefined> | Proposals | undefined;
  /** What of the view the proposals have dealt with. */
  takes?: "ended" | "heard";
  checker?: Checker;
}

/** Puts proposals to the kernel, and makes them again if the goal has changed meanwhile. False when there were none. */
export async function consult<Shown extends AnyView>(
  context: Context,
  goalId: string,
  { propose, takes, checker }: Consulting<Shown>,
): Promise<boolean> {
  for (;;) {
    const view = await context.store.read((reader) => viewOf(reader, goalId));
    if (!view?.goal.capability) return false;
    const { name, revision } = view.goal.capability;
    const proposals = await propose(view as Shown, await loadCapability(name));
    if (!proposals) return false;
    const seen = {
      ...{ revision, tree: view.goal.head?.tree ?? null, runs: checker?.runs ?? [] },
      ended: takes === "ended" ? view.ended.map(({ todo }) => todo) : [],
      heard: takes === "heard" ? view.heard : [],
    };
    if (!(await write(context, goalId, (state) => takeProposals(state, seen, proposals)))) continue;
    if (proposals.entries.length > 0) await writePages(context, name, view.goal.project, goalId);
    for (const text of proposals.news ?? []) context.report({ type: "note", text });
    return true;
  }
}

/** Tells a goal's capability of the answers that it has yet to hear. */
export function hearAnswers(context: Context, goalId: string): Promise<boolean> {
  const propose = (view: AnyView, { hear }: Capability): Proposals | undefined =>
    view.heard.length > 0 ? hear(view) : undefined;
  return consult(context, goalId, { propose, takes: "heard" });
}

/** Has a goal's capability take its next step. No turn is charged. */
export async function takeStep(context: Context, site: Site, workplace: Workplace): Promise<void> {
  const checker = new Checker(site, workplace.check);
  const propose = async (view: AnyView, { step }: Capability): Promise<Proposals | undefined> =>
    view.heard.length === 0 && isStepDue(view.goal) ? step(view, providersOf(site, checker)) : undefined;
  await consult(context, site.goal.id, { propose, takes: "ended", checker });
}
