import { type Contract, newContract } from "../../kernel/contract.ts";
import { badInput } from "../../kernel/errors.ts";
import { branchOf, type Goal, isGoalId, newGoal, slug } from "../../kernel/goal.ts";
import type { GoalState } from "../../kernel/goal-state.ts";
import { SIZE } from "../../kernel/limits.ts";
import { isWithin } from "../../kernel/paths.ts";
import { DEFAULT_QUOTA } from "../../kernel/quota.ts";
import { quoted } from "../../kernel/text.ts";
import { openFromFile } from "../../kernel/transitions/drafts.ts";
import { openGoal, requireValid } from "../../kernel/transitions/goals.ts";
import { guessSetup } from "../../providers/project-guess.ts";
import type { Reader } from "../../store/reader.ts";
import type { GoalStateJson } from "../../views/goal-json.ts";
import { goalAdded } from "../../views/goal-text.ts";
import type { Context } from "../context.ts";
import { id, optional, text } from "../fields.ts";
import { goalsInView, projectOf } from "../find.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { presentGoal } from "../present.ts";
import { limitFields, quotaChanges } from "../quota/fields.ts";
import { checkoutOf, findRepository } from "../site.ts";
import { withViews } from "../write.ts";
import { contractChanges, contractFields } from "./contract-fields.ts";
import { fileField, proposedIn } from "./from-file.ts";

export const newGoalFields = {
  objective: text("OBJECTIVE", "What is to be achieved, in words", SIZE.objective),
  id: optional(id("ID", "Its name, which is also its branch's (default: from the objective)")),
  ...contractFields,
  ...limitFields,
};
/** Where no id is asked for, one is made from `name`, or else from the objective. */
export type NewGoal = Parsed<typeof newGoalFields> & { name?: string };

export function contractOf(context: Context, project: string, input: NewGoal): Contract {
  const blank = newContract(input.objective, guessSetup(checkoutOf(context, project)?.root ?? project, context.env));
  return { ...blank, ...contractChanges(input, blank) };
}

/** The id that was asked for if it is free, or else one made from the objective. A branch of that name takes it too. */
export async function freeId(reader: Reader, branches: string[], { id, name, objective }: NewGoal): Promise<string> {
  const hasBranch = (name: string): boolean => branches.some((branch) => isWithin(branch, branchOf(name)));
  const base = id ?? name ?? slug(objective);
  let free = base;
  for (let number = 2; hasBranch(free) || (await reader.goal(free)); number++) free = `${base}-${number}`;
  if (id === undefined || free === id) return free;
  if (!(await reader.goal(id)))
    throw badInput("duplicate_id", `The branch ${branchOf(id)} already exists.`, `Delete it, or use: --id ${free}`);
  const hint = `Go on with it (pawl run --goal ${id}), change it (pawl goal edit ${id}), or use: --id ${free}`;
  throw badInput("duplicate_id", `There is already a goal ${quoted(id)}.`, hint);
}

/** An agent in a runner's worktree proposes goals for the project that its turn belongs to. */
export function projectFor(context: Context): Promise<string> {
  return context.store.read(async (reader) => {
    const inTurn = context.cwd.startsWith(`${context.home}/`) && context.turn !== null;
    const [own] = inTurn ? await goalsInView({ ...context, goal: null }, reader) : [];
    return own?.project ?? (await projectOf(context, reader)).root;
  });
}

export function requireGoalId(id: string | undefined): void {
  if (id === undefined || isGoalId(id)) return;
  const message = `${quoted(id)} is not a valid id. It must be letters and digits, with - _ or . between them.`;
  throw badInput("bad_value", message, `Did you mean "${slug(id)}"?`);
}

export async function goalBranches(context: Context, project: string): Promise<string[]> {
  return findRepository(context, project)?.branchesUnder("pawl/") ?? [];
}

/** How to make the goal inside a transaction. It throws, there or here, for anything that rules the goal out. */
export async function maker(context: Context, given: NewGoal): Promise<(reader: Reader) => Promise<Goal>> {
  const input = { ...given, id: given.id ?? context.goal ?? undefined };
  requireGoalId(input.id);
  const project = await projectFor(context);
  const branches = await goalBranches(context, project);
  const [contract, quota] = [contractOf(context, project, input), { ...DEFAULT_QUOTA, ...quotaChanges(input) }];
  requireValid(contract);
  return async (reader) => newGoal(await freeId(reader, branches, input), project, contract, quota, reader.now);
}

/** Refuses a goal that could not be added, and changes nothing. */
export async function vetGoal(context: Context, input: NewGoal): Promise<void> {
  await context.store.read(await maker(context, input));
}

/** `prepare` may add to the goal before it opens. `vet` may refuse it, while no other goal can be added. */
export async function addGoal(
  context: Context,
  input: NewGoal,
  prepare?: (state: GoalState) => void,
  vet?: (reader: Reader) => Promise<void>,
): Promise<{ goal: GoalStateJson }> {
  const build = await maker(context, input);
  const make = async (reader: Reader): Promise<Goal> => {
    await vet?.(reader);
    return build(reader);
  };
  const open = (state: GoalState): { goal: GoalStateJson } => {
    prepare?.(state);
    openGoal(state);
    return presentGoal(state);
  };
  return withViews(context, await context.store.create(make, context.caller, open, context.key));
}

const addFields = {
  ...newGoalFields,
  objective: optional(text("OBJECTIVE", "What is to be achieved, in words, or else --file", SIZE.objective)),
  file: fileField,
};

/** Flags override what the file says. */
async function addFromFile(
  context: Context,
  file: string,
  input: Omit<NewGoal, "objective">,
): Promise<{ goal: GoalStateJson }> {
  const base = { contract: contractOf(context, await projectFor(context), { objective: "" }), steps: [] };
  const { id, proposed } = await proposedIn(context, file, base, (contract) => contractChanges(input, contract));
  const wanted = {
    ...input,
    id: input.id ?? context.goal ?? id ?? undefined,
    objective: proposed.spec.contract.objective,
  };
  const open = (state: GoalState): { goal: GoalStateJson } => {
    openFromFile(state, proposed);
    return presentGoal(state);
  };
  const { research, allow } = proposed.spec.contract;
  const added = await context.store.create(await maker(context, wanted), context.caller, open, context.key);
  if (research && !allow.includes("web"))
    context.report({
      type: "warning",
      text: `Its hosts have no web. To let them: pawl goal edit ${added.answer.goal.id} --allow web`,
    });
  return withViews(context, added);
}

export const goalAdd = defineOperation({
  summary: "Add a goal without running it. An agent's waits for the owner",
  who: "anyone",
  writes: true,
  fields: addFields,
  positional: ["objective"],
  example: 'pawl goal add "Move to the new API" --id api --check "npm test" --scope "src/**"',
  run(context: Context, { file, objective, ...input }: Parsed<typeof addFields>): Promise<{ goal: GoalStateJson }> {
    if (file === undefined && objective !== undefined) return addGoal(context, { ...input, objective });
    if (file !== undefined && objective === undefined) return addFromFile(context, file, input);
    if (file !== undefined)
      throw badInput("bad_usage", "The file has the objective.", "Give OBJECTIVE or --file, not both.");
    throw badInput(
      "missing_value",
      "OBJECTIVE is missing.",
      "Give it in words, or give --file FILE. See: pawl goal add --help",
    );
  },
  text: ({ goal }: { goal: GoalStateJson }): string => goalAdded(goal),
});
