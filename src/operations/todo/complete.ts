import { PawlError, refusal } from "../../kernel/errors.ts";
import type { GoalState } from "../../kernel/goal-state.ts";
import { requireApproved } from "../../kernel/import/imported.ts";
import type { Verdict } from "../../kernel/judge.ts";
import { SIZE } from "../../kernel/limits.ts";
import { shellWord } from "../../kernel/text.ts";
import type { Todo } from "../../kernel/todo.ts";
import { leaseOf } from "../../kernel/transitions/hand-leases.ts";
import { completeByHand } from "../../kernel/transitions/hand-turns.ts";
import { completeByOwner, requireOwnerCanFinish } from "../../kernel/transitions/owner-todos.ts";
import type { ResultKind } from "../../kernel/turn.ts";
import { runCommand } from "../../verify/run-command.ts";
import { lines } from "../../views/layout.ts";
import { line } from "../../views/plain.ts";
import type { TodoJson } from "../../views/todo-json.ts";
import { readSettings } from "../config/settings.ts";
import type { Context } from "../context.ts";
import { optional, text } from "../fields.ts";
import { findGoal, findRow, holderOf } from "../find.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { presentTodo } from "../present.ts";
import { syncBranchIfAny } from "../work/branch.ts";
import { renewingLease } from "../work/keep-lease.ts";
import { giveUpLacking } from "../work/lacking.ts";
import { mayNeedProving, proveIfDue } from "../work/prove.ts";
import { commit, look } from "../write.ts";
import { todoIdField, turnField } from "./id-fields.ts";
import { verifyByHand } from "./verify-by-hand.ts";

const fields = {
  todo: todoIdField,
  evidence: optional(text("TEXT", "What you did. A todo with no check needs it, and it counts as a claim", SIZE.note)),
  turn: turnField,
};
type Input = Parsed<typeof fields>;

export interface Completed {
  result_kind: ResultKind;
  reason: string;
  todo: TodoJson;
  /** The agent whose turn it was. Null for the owner's own todo. */
  agent: string | null;
}

/** A refusal is returned and not thrown, since its evidence must be kept. */
function answerOf(
  state: GoalState,
  id: string,
  { kind, reason, output, fault, testChange }: Verdict,
): Completed | PawlError {
  const { agent } = state.caller;
  if (kind === "validated_completion")
    return { result_kind: kind, reason, agent, ...presentTodo(state, state.todo(id)) };
  const mend = `Mend it and complete it again${agent === null ? "" : "; the lease is still yours"}.`;
  const isHeld = kind === "user_action_required" || state.todo(id).gates.length > 0;
  const again = testChange ? " Completing it again as it is shows the owner the diff." : "";
  const hint = fault?.hint ?? (isHeld ? "The owner must answer first: pawl inbox" : mend + again);
  return refusal(kind, reason, hint, { result_kind: kind, output });
}

async function asOwner(context: Context, todo: Todo, { evidence }: Input): Promise<Completed | PawlError> {
  requireOwnerCanFinish(context.caller, todo);
  const goal = await findGoal(context, todo.goalId);
  const site = { ...context, goal, wrapper: (await readSettings(context)).check_wrapper ?? [] };
  const check =
    todo.check &&
    ({ purpose: "check", command: todo.check, tree: null, folder: goal.project, stage: "project" } as const);
  const run = check ? await runCommand(site, check) : null;
  return commit(context, goal.id, (state) =>
    answerOf(state, todo.id, completeByOwner(state, state.todo(todo.id), evidence ?? null, run)),
  );
}

async function asAgent(context: Context, found: Todo, input: Input): Promise<Completed | PawlError> {
  const { id, goalId } = found;
  const holder = await holderOf(context, found, input.turn);
  // A lease may have come with an imported goal.
  const { goal } = await look(context, goalId, (state) => ({ goal: state.goal, lease: leaseOf(state, id, holder) }));
  requireApproved(goal);
  await giveUpLacking(context, goal);
  // The goal may move while the checks run. Then they run again on the new merge, and passes are remembered.
  for (;;) {
    const { turn, todo } = await look(context, goalId, (state) => ({
      turn: leaseOf(state, id, holder),
      todo: state.todo(id),
    }));
    const answer = await renewingLease(context, turn, async () => {
      const verified = await verifyByHand(context, todo, turn);
      return commit(context, goalId, (state) => {
        const lease = leaseOf(state, id, { ...holder, turn: turn.id });
        const verdict = completeByHand(state, lease, { ...verified, account: input.evidence ?? null });
        return verdict && answerOf(state, id, verdict);
      });
    });
    if (answer) return answer;
  }
}

export const todoComplete = defineOperation({
  summary: "Have a todo that you hold verified and marked done",
  who: "anyone",
  writes: true,
  stoppable: true,
  fields,
  positional: ["todo"],
  async run(context: Context, input: Input): Promise<Completed> {
    const todo = await findRow(context, "todo", input.todo);
    const answer = await (todo.for === "owner" ? asOwner : asAgent)(context, todo, input);
    if (answer instanceof PawlError) throw answer;
    const goal = await findGoal({ ...context, goal: null }, todo.goalId);
    if (!goal.hasBranch && !mayNeedProving(goal)) return answer;
    await syncBranchIfAny(context, goal.id);
    await proveIfDue(context, goal.id);
    return answer;
  },
  text: ({ todo, reason, agent }: Completed): string =>
    lines(
      `✓ ${todo.id} is done${todo.verified ? " and verified" : ", not verified"}. ${line(reason)}`,
      agent === null
        ? "Next: pawl status"
        : `Next: pawl quota spend-slot --agent ${shellWord(agent)} --goal ${todo.goal}`,
    ),
});

/** For a surface that has no agent's checkout to verify. */
export const ownTodoComplete = defineOperation({
  ...todoComplete,
  async run(context: Context, input: Input): Promise<Completed> {
    if ((await findRow(context, "todo", input.todo)).for === "owner") return todoComplete.run(context, input);
    const message = "Only verification finishes an agent's todo.";
    throw refusal("needs_verification", message, "Have it done with pawl run, or cancel it.");
  },
});
