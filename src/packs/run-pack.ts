import type { Capability, Start } from "../capabilities/capability.ts";
import { type Goal, isFinished } from "../kernel/goal.ts";
import type { Translator } from "../kernel/language.ts";
import { SIZE } from "../kernel/limits.ts";
import { clip } from "../kernel/text.ts";
import { engage } from "../kernel/transitions/proposals.ts";
import { despiteModule } from "../operations/capability/load.ts";
import { goalWith, type Shown, shownOf } from "../operations/capability/show.ts";
import { chooseHosts } from "../operations/choose-host.ts";
import type { Context } from "../operations/context.ts";
import { id, optional } from "../operations/fields.ts";
import { findGoal } from "../operations/find.ts";
import { addGoal, maker, newGoalFields } from "../operations/goal/add.ts";
import { applyFlags } from "../operations/goal/edit.ts";
import type { Parsed } from "../operations/operation.ts";
import { endOrphans } from "../providers/process/run-process.ts";
import { begin } from "../runner/begin.ts";
import { carryOut, runFields } from "../runner/carry-out.ts";
import { requireCommit } from "../runner/first-hour.ts";
import { Roster } from "../runner/roster.ts";
import type { Run } from "../runner/run-state.ts";
import { digest } from "../store/rows.ts";
import { panelsText } from "../views/panels-text.ts";
import { type RunJson, runText } from "../views/run-text.ts";
import { earlierGoals } from "./earlier-goals.ts";

const { objective: _objective, ...goalFields } = newGoalFields;

/** What a command that starts a capability's goal takes beside its own flags. */
export const packFields = {
  ...goalFields,
  id: optional(id("ID", "The goal's name (default: the capability's)")),
  ...runFields,
};
export type PackInput = Parsed<typeof packFields>;

export interface PackRun extends RunJson, Shown {}

export interface PackStart<Data> extends Start<Data> {
  /** What the goal's id is made from. By default the capability's name. */
  name?: string;
  /** What makes a second command the same request, if not all of `data`. */
  same?: unknown;
  /** Its commits reach the owner's branch through a remote, and not by landing. */
  isPushed?: boolean;
}

async function goalFor(run: Run, input: PackInput, name: string, start: PackStart<unknown>): Promise<Goal> {
  const { context } = run;
  const { criterion, data, credentials, isHostless, isPushed, same = data } = start;
  const objective = clip(start.objective, SIZE.objective);
  const started = digest(name, objective, same);
  const isSame = (goal: Goal): boolean => goal.capability?.started === started;
  const { project, earlier } = await earlierGoals(context, name, input.id, isSame);
  if (earlier) {
    const text = isFinished(earlier)
      ? `${earlier.id} has done this already. To do it anew, add: --id NEW`
      : `Going on with ${earlier.id}: ${objective}`;
    context.report({ type: "note", text });
    return isFinished(earlier) ? earlier : applyFlags(context, earlier.id, { ...input, objective: "" });
  }
  const wanted = { ...input, objective, name: start.name ?? name };
  const mandate = { name, criterion, leads: true, data, started, credentials, isHostless, isPushed };
  const blank = await context.store.read(await maker(context, wanted));
  await chooseHosts(context, input, { ...blank, capability: mandate }, blank.quota.maxCostUsd);
  await requireCommit(run, project);
  const { goal } = await addGoal({ ...context, key: undefined }, wanted, (state) => engage(state, mandate));
  context.report({ type: "note", text: `Goal ${goal.id}: ${objective}` });
  return findGoal({ ...context, goal: goal.id });
}

/**
 * Begins a goal that a capability leads, or goes on with the one that the same command began, and serves it.
 * `prepare` may also change the goal's flags, as by adding a check or a protected path.
 */
export async function runPack<Data>(
  context: Context,
  input: PackInput,
  capability: Pick<Capability, "name">,
  prepare: (run: Run) => Promise<PackStart<Data> & { flags?: Partial<PackInput> }>,
): Promise<PackRun> {
  const result = await carryOut(context, input, async (run) => {
    const { flags, ...start } = await prepare(run);
    const goal = await goalFor(run, { ...input, ...flags }, capability.name, start);
    const hosts = await chooseHosts(run.context, input, goal, goal.quota.maxCostUsd);
    await endOrphans(context.home);
    await begin(run, goal.id, hosts);
    const roster = new Roster(null);
    roster.add(await findGoal({ ...context, goal: goal.id }), hosts);
    return roster;
  });
  const { id: goal } = await goalWith({ ...context, goal: result.goals[0]?.id ?? null }, capability.name);
  const found = await despiteModule(context, () => shownOf({ ...context, goal }, capability as Capability));
  return { ...result, goal, capability: capability.name, panels: [], ...found?.shown };
}

/** The rest of an operation that calls `runPack`. */
export const PACK_RUN = {
  who: "owner",
  writes: true,
  leavesLeases: true,
  stoppable: true,
  text: (ran: PackRun, t: Translator): string => runText(ran, t, [panelsText(ran.panels) || null]),
  isNotNow: ({ stop }: PackRun): boolean => stop !== "done",
} as const;
