import { resolve } from "node:path";
import { EVOLVE } from "../../capabilities/evolve/finding.ts";
import type { ExportFile } from "../../formats/export-file.ts";
import { iso } from "../../kernel/duration.ts";
import { badInput, messageOf, refusal } from "../../kernel/errors.ts";
import { branchOf, type Goal, isCurrent, isFinished, lacksWork } from "../../kernel/goal.ts";
import { FETCH_WORK } from "../../kernel/import/imported.ts";
import { SIZE } from "../../kernel/limits.ts";
import { quoted, some } from "../../kernel/text.ts";
import { isClosed, type Todo } from "../../kernel/todo.ts";
import { takeInNew } from "../../kernel/transitions/imported.ts";
import type { Reader } from "../../store/reader.ts";
import { lockGoals } from "../../store/transfer/write-in.ts";
import { keepUnheld, keptRefs, missingCommits } from "../../verify/refs.ts";
import type { Site } from "../../verify/site.ts";
import type { ImportedGoal } from "../../views/import-text.ts";
import { writePages } from "../capability/pages.ts";
import type { Context } from "../context.ts";
import { findProject } from "../find.ts";
import { requireGoalId } from "../goal/add.ts";
import { findRepository, findSite } from "../site.ts";
import { afterExpiry } from "../write.ts";
import { writeViews } from "../write-views.ts";
import { type Placed, type Placement, placeGoals, withOwnIds } from "./place-goals.ts";
import { arrivalOf, type Import, isStoredWhole, runsOf, storeExport } from "./store-export.ts";
import { type Surveyed, surveyExport } from "./survey-export.ts";

interface ExportToImport extends ExportFile {
  id?: string | undefined;
  dryRun?: boolean | undefined;
}

function chosenOf(all: Surveyed[], named: string | null, id: string | undefined): Surveyed[] {
  const chosen = all.filter(({ goal }) => goal.id === (named ?? goal.id));
  const has = `It has: ${some(all.map(({ goal }) => goal.id)) || "none"}. Choose one with --goal ID.`;
  if (named !== null && chosen.length === 0)
    throw badInput("unknown_goal", `The export has no goal ${quoted(named)}.`, has);
  if (id !== undefined && chosen.length !== 1) throw badInput("bad_usage", "--id names one goal of an export.", has);
  requireGoalId(id);
  return chosen;
}

async function missingIn(context: Context, project: string, goals: Surveyed[]): Promise<Set<string>> {
  const commits = goals.flatMap(({ commits }) => [...commits]);
  const repo = findRepository(context, project);
  return new Set(repo && commits.length > 0 ? await missingCommits({ repo }, commits) : commits);
}

async function warningsOf(reader: Reader, job: Import, placement: Placement): Promise<string[]> {
  const [warnings, waiting, lacking]: [string[], string[], Goal[]] = [[], [], []];
  for (const placed of placement.goals.values()) {
    const { id, found, relation } = placed;
    if (relation === "apart")
      warnings.push(
        `${id} has changed both here and in the export, so it takes only the export's new open todos and questions. To have all of the export's copy beside it, add: --goal ${found.goal.id} --id NEW`,
      );
    if (!isStoredWhole(placed)) continue;
    const { goal, gate } = await arrivalOf(reader, job, placement, placed);
    if (id !== found.goal.id) warnings.push(`${found.goal.id} is called ${id} here.`);
    if (goal.leaseUntil !== null && goal.leaseUntil > reader.now)
      warnings.push(
        `A todo of ${id} is leased until ${iso(goal.leaseUntil)}. To free it sooner: pawl todo release TODO`,
      );
    if (gate?.status === "open") waiting.push(id);
    if (lacksWork(goal)) lacking.push(goal);
  }
  const [names, isOver] = [
    some(
      lacking.map(({ id }) => id),
      20,
    ),
    lacking.every(isFinished),
  ];
  const otherwise = isOver ? "" : " Otherwise the next turn starts from this project's files.";
  return [
    waiting.length > 0 && `The commands of ${some(waiting, 20)} wait for your approval: pawl inbox`,
    lacking.length > 0 &&
      `This project lacks the commits of ${names}, so the proof does not count here. Run ${FETCH_WORK} with the repository that the export came from, and import again.${otherwise}`,
    ...warnings,
  ].filter((warning) => warning !== false);
}

/** Commits that were fetched by name are held by nothing, and a goal's branch does not come with `refs/pawl/`. */
async function holdWork(site: Site, inUse: string[]): Promise<void> {
  const { repo, goal } = site;
  if (!isCurrent(goal) || lacksWork(goal) || inUse.length === 0) return;
  await keepUnheld(site, inUse, await keptRefs(site));
  const branch = branchOf(goal.id);
  if (goal.hasBranch && goal.head && !(await repo.tipOf(branch)))
    await repo.setRef(`refs/heads/${branch}`, goal.head.commit, "");
}

function shownOf({ id, relation, known, found }: Placed): ImportedGoal {
  const { goal, ids, openGates } = found;
  const unknown = relation === "known" ? [] : found.todos.filter((_, i) => !known.has(ids.todo[i] ?? ""));
  const todos = relation === "apart" ? unknown.filter((todo) => !isClosed(todo)) : unknown;
  const done = todos.filter(({ status }) => status === "done").length;
  return {
    ...{ id, objective: goal.contract.objective, is_new: relation === "new" },
    added: { todos: todos.length, done, gates: openGates.filter((gate) => !known.has(gate.id)).length },
    ...{ known: ids.todo.length - unknown.length, preview: todos.slice(0, SIZE.page), agents: [] },
  };
}

/** Two histories cannot be made one, so a goal that has gone on in both places keeps its own. */
async function takeInNewWork(context: Context, job: Import, placement: Placement): Promise<void> {
  const apart = [...placement.goals].filter(([, { relation }]) => relation === "apart");
  if (apart.length === 0) return;
  const todos = new Map(apart.map(([name]): [string, Todo[]] => [name, []]));
  const known = new Set(apart.flatMap(([, { known }]) => withOwnIds(placement, [...known])));
  for await (const { of, records } of runsOf(job, placement))
    for (const { type, data } of records)
      if (type === "todo" && !known.has(data.id)) todos.get(of ?? "")?.push(data as Todo);
  for (const [name, { id, found }] of apart) {
    const gates = withOwnIds(placement, found.openGates);
    await context.store.write(
      id,
      context.caller,
      afterExpiry((state) => state.goal.status !== "cancelled" && takeInNew(state, todos.get(name) ?? [], gates)),
    );
  }
}

/** Brings an export's goals, notes and findings into the caller's project. */
export async function importExport(
  context: Context,
  { path, bytes, id, dryRun }: ExportToImport,
): Promise<{ goals: ImportedGoal[]; warnings: string[] }> {
  const { store, caller } = context;
  if (caller.role !== "owner")
    throw refusal("owner_only", "Only the owner may import an export.", "Put it to the owner instead: pawl ask TITLE");
  const file = { path: bytes ? path : resolve(context.cwd, path), bytes };
  const project = await findProject(context);
  const whole = await surveyExport(file, project);
  const survey = { ...whole, goals: chosenOf(whole.goals, context.goal, id) };
  const missing = await missingIn(context, project, survey.goals);
  const job: Import = { file, project, survey, missing, isPartial: survey.goals.length < whole.goals.length };

  const plan = async (reader: Reader): Promise<{ placement: Placement; warnings: string[] }> => {
    const placement = await placeGoals(reader, project, survey, id);
    return { placement, warnings: await warningsOf(reader, job, placement) };
  };
  const { placement, warnings } = await (dryRun
    ? store.read(plan)
    : store.register(caller, async (registry) => {
        await lockGoals(registry.db, project);
        await registry.connect(project);
        const planned = await plan(registry);
        await storeExport(registry, job, planned.placement);
        return planned;
      }));
  const goals = [...placement.goals.values()].map(shownOf);
  if (dryRun) return { goals, warnings };

  await takeInNewWork(context, job, placement);
  for (const { id, found } of placement.goals.values()) {
    // This looks again for commits that an earlier import did not find.
    const site = await findSite(context, id);
    // The goals are stored, so what git refuses only warns.
    if (site) await holdWork(site, [...found.commits]).catch((error: unknown) => warnings.push(messageOf(error)));
    await writeViews(context, id, []);
    if (found.goal.capability) await writePages(context, found.goal.capability.name, project, id);
  }
  if (survey.entries.some(({ summary }) => summary !== undefined)) await writePages(context, EVOLVE, project, null);
  return { goals, warnings };
}
