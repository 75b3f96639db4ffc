import type { Contract } from "../../kernel/contract.ts";
import type { Transition } from "../../kernel/decide.ts";
import { type Goal, newGoal } from "../../kernel/goal.ts";
import type { GoalState } from "../../kernel/goal-state.ts";
import { additionsOf, gateIdOf, inSteps } from "../../kernel/import/plan.ts";
import { namesOf, withNewTerms } from "../../kernel/import/terms.ts";
import { SIZE } from "../../kernel/limits.ts";
import { DEFAULT_QUOTA } from "../../kernel/quota.ts";
import { tidied } from "../../kernel/text.ts";
import { amend } from "../../kernel/transitions/amend.ts";
import { openGoal, requireValid } from "../../kernel/transitions/goals.ts";
import { chargeImported } from "../../kernel/transitions/imports.ts";
import { type ImportRecord, knownTodos } from "../../store/imports.ts";
import type { Reader } from "../../store/reader.ts";
import { type ImportedGoal, importedGoalJson } from "../../views/import-text.ts";
import { rowIds, type Target } from "./import-target.ts";

/** What is the same for every backlog of an import. */
export interface Importing {
  format: string;
  /** The other tool's name. */
  tool: string;
  project: string;
  /** What a new goal of this project starts from. */
  blank: Contract;
  isOwner: boolean;
  warnings: string[];
}

export interface Planned {
  goal: Goal;
  steps: Transition<void>[];
  record: ImportRecord;
  shown: ImportedGoal;
}

function goalFor({ id, backlog }: Target, { project, blank, warnings }: Importing, now: number): Goal {
  if (backlog.objective.length > SIZE.objective)
    warnings.push(`${id}: The objective is cut to ${SIZE.objective} characters.`);
  const contract = { ...blank, ...backlog.terms, objective: tidied(backlog.objective, SIZE.objective) || id };
  requireValid(contract);
  const goal = newGoal(id, project, contract, { ...DEFAULT_QUOTA, ...backlog.quota }, now);
  return { ...goal, handoff: tidied(backlog.handoff, SIZE.note) || null };
}

/** What importing a backlog would do to its goal, which is `stored` unless it is new. It only reads. */
export async function planImport(
  reader: Reader,
  target: Target,
  stored: Goal | undefined,
  importing: Importing,
): Promise<Planned> {
  const { format, tool, isOwner, warnings } = importing;
  const goal = stored ?? goalFor(target, importing, reader.now);
  const isCancelled = goal.status === "cancelled";
  if (isCancelled) warnings.push(`${goal.id}: The goal is cancelled, so nothing is added. Start anew with --id ID.`);
  const backlog = isCancelled ? { ...target.backlog, items: [], terms: {}, spends: [] } : target.backlog;
  const idOf = rowIds(format, goal.id);
  const gateIds = backlog.items.flatMap((item) => (item.gate ? gateIdOf(item, idOf) : []));
  const gates = new Map((await reader.rows("gate", gateIds)).map((gate) => [gate.id, gate]));
  const existing = { gates, todos: await knownTodos(reader, goal.id) };
  const added = additionsOf(backlog, existing, { idOf, tool, goal: goal.id }, warnings);

  // An agent may propose a whole goal, but only the owner changes the contract or the quota of one that exists.
  const mayAmend = isOwner || !stored;
  const terms = withNewTerms(goal.contract, backlog.terms ?? {}, target.record.terms);
  const hasTerms = Object.keys(terms).length > 0;
  const spends = (backlog.spends ?? []).map((spend) => ({ ...spend, id: idOf("turn", spend.key) }));
  if (!mayAmend && (hasTerms || spends.length > 0))
    warnings.push(`${goal.id}: New criteria, guards and spent slots are left out, until the owner imports them.`);
  const finish = (state: GoalState): void => {
    // Until it opens, a goal draws no conclusion from the part of its todos that it has so far.
    if (!stored) openGoal(state);
    const counts = { todos: added.todos.length, gates: added.gates };
    if (!stored || added.steps.length > 0) state.emit("goal.imported", { format, ...counts, agents: backlog.agents });
  };
  const charge = `${tool} charged it. Pawl did not see the work.`;
  const offered = mayAmend ? namesOf(backlog.terms ?? {}) : [];
  return {
    goal,
    steps: [
      ...(mayAmend && hasTerms ? [(state: GoalState): void => void amend(state, terms)] : []),
      ...added.steps,
      ...inSteps(mayAmend ? spends : [], (state, some) => chargeImported(state, some, charge)),
      finish,
    ],
    record: { id: target.record.id, terms: [...new Set([...target.record.terms, ...offered])] },
    shown: importedGoalJson(goal, !stored, added, backlog.agents ?? []),
  };
}
