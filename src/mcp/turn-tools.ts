import { badInput, PawlError } from "../kernel/errors.ts";
import { described, optional, toggle } from "../operations/fields.ts";
import { goalShow } from "../operations/goal/show.ts";
import { COMMON } from "../operations/input.ts";
import { quotaShouldRun } from "../operations/quota/should-run.ts";
import { quotaSpendSlot } from "../operations/quota/spend-slot.ts";
import { refreshState } from "../operations/refresh-state.ts";
import { status as goalStatus } from "../operations/status.ts";
import { todoClaim } from "../operations/todo/claim.ts";
import { todoComplete } from "../operations/todo/complete.ts";
import { todoList } from "../operations/todo/list.ts";
import { todoUpdate } from "../operations/todo/update.ts";
import { turnShow } from "../operations/turn-show.ts";
import { claimedLines } from "../views/claim-text.ts";
import { lines } from "../views/layout.ts";
import { line } from "../views/plain.ts";
import { goalInBrief, termsInBrief } from "../views/session-text.ts";
import { todoRows } from "../views/todo-text.ts";
import type { Call, Desk, Input, Tool } from "./tool.ts";

const ROWS = 8;

export const goalField = described(COMMON.goal, "Needed only where the project has several");
const heldField = described(optional(todoUpdate.fields.todo), "Default: the one that you claimed last");

async function whatNext(call: Call, goal: string): Promise<string> {
  const { should_run, route, reason, todo } = await call("quota should-run", quotaShouldRun, { goal });
  if (!should_run) return `Should-run says no, so stop here. ${reason}`;
  const step = { replan_required: "Add the next todos.", repair_required: "That needs a runner, so stop here." };
  const next = route in step ? step[route as keyof typeof step] : "Call claim.";
  return `Should-run says yes. ${todo ? `Next is ${todo.id}: ${todo.title}.` : reason} ${next}`;
}

/** The todo that a call is about, with its turn if this client claimed it. */
function leaseFor({ leases }: Desk, { todo }: Input): { todo: unknown; turn?: string } {
  const lease = leases.findLast((each) => each.todo === (todo ?? each.todo));
  if (lease) return { todo: lease.todo, turn: lease.turn };
  if (todo !== undefined) return { todo };
  throw badInput("missing_value", "--todo is missing.", "Name the todo that you hold, or start with: pawl todo claim");
}

async function endTurn({ call, leases }: Desk, goal: string, turn: string | undefined): Promise<void> {
  await call("quota spend-slot", quotaSpendSlot, { goal, turn });
  const place = leases.findIndex((lease) => lease.turn === turn);
  if (place >= 0) leases.splice(place, 1);
}

export const status: Tool = {
  description: "Where the project's goals stand, their todos, and should-run: whether you may take a turn now.",
  fields: { goal: goalField },
  readOnly: true,
  async run({ call, leases }: Desk, input: Input): Promise<string> {
    const { goals, total } = await call("status", goalStatus, { ...input, limit: ROWS });
    const unfinished = goals.filter(({ state }) => state !== "done");
    const [only, other] = unfinished.length > 0 ? unfinished : goals.slice(0, 1);
    if (!only) return "The project has no goal. Propose one with add.";
    const more = total > ROWS && `There are ${total} goals in all.`;
    if (other) return lines(unfinished.map(goalInBrief), more, "Name a goal for its todos and should-run.");
    const list = await call("todo list", todoList, { goal: only.id, limit: ROWS });
    const lease = leases.findLast(({ goal }) => goal === only.id);
    const isHeld = lease && (await call("turn show", turnShow, { turn: lease.turn })).turn.ended_at === null;
    return lines(
      goalInBrief(only),
      todoRows(list.todos, "  "),
      list.total > ROWS && `  … of ${list.total}`,
      isHeld ? `You hold ${lease.todo}. Finish it, and call complete.` : await whatNext(call, only.id),
    );
  },
};

export const claim: Tool = {
  description: "Lease a todo, and get its brief. Then work on it in this checkout.",
  fields: {
    todo: described(todoClaim.fields.todo, "Default: the next that is ready"),
    goal: goalField,
    loop: toggle("Keep this session going from todo to todo. Only if the user asked for that"),
  },
  async run({ call, leases, outlasting }: Desk, { loop: _, ...input }: Input): Promise<string> {
    try {
      const claimed = await call("todo claim", todoClaim, input);
      const { goal } = await call("goal show", goalShow, { id: claimed.todo.goal });
      leases.push({ goal: goal.id, todo: claimed.todo.id, turn: claimed.turn.id });
      const evidence = claimed.todo.check ? "" : " with evidence";
      return lines(claimedLines(claimed), termsInBrief(goal), `When it is done, call complete${evidence}.`);
    } catch (error) {
      // With no runner about, nothing else verifies criteria that are due, or looks again at a fault.
      const route = error instanceof PawlError && input.todo === undefined && error.fields.route;
      if (route !== "ready_for_host" && route !== "blocked") throw error;
      return outlasting(`claim ${input.goal}`, async (call) => {
        const { goal } = await call("refresh-state", refreshState, { goal: input.goal });
        return lines("Nothing was claimed. Pawl looked at the goal again.", await whatNext(call, goal.id));
      });
    }
  },
};

export const update: Tool = {
  description: "Write back progress on your todo, which renews its lease and is the next turn's handoff.",
  fields: {
    note: todoUpdate.fields.note,
    release: toggle("Also end your turn, and leave the todo unfinished"),
    todo: heldField,
  },
  async run(desk: Desk, input: Input): Promise<string> {
    const noted = await desk.call("todo update", todoUpdate, { ...leaseFor(desk, input), note: input.note });
    if (!input.release) return todoUpdate.text(noted, desk.t());
    await endTurn(desk, noted.turn.goal, noted.turn.id);
    return "Noted. Your turn has ended, and the todo is free again.";
  },
};

export const complete: Tool = {
  description:
    "Have Pawl verify your todo, and end the turn. If it is refused, the lease stays yours: mend it and call again.",
  fields: {
    evidence: described(todoComplete.fields.evidence, "What you did. A todo with no check needs it"),
    handoff: described(refreshState.fields.next_action, "What the next turn should know"),
    todo: heldField,
  },
  run(desk: Desk, { evidence, handoff, ...input }: Input): Promise<string> {
    const lease = leaseFor(desk, input);
    return desk.outlasting(`complete ${lease.turn ?? lease.todo}`, async (call) => {
      const { todo, reason } = await call("todo complete", todoComplete, { ...lease, evidence });
      await endTurn(desk, todo.goal, lease.turn);
      if (handoff) await call("refresh-state", refreshState, { goal: todo.goal, next_action: handoff });
      const verdict = `${todo.id} is done${todo.verified ? " and verified" : ", not verified"}. ${line(reason)}`;
      return lines(verdict, await whatNext(call, todo.goal));
    });
  },
};
