import { badInput, PawlError } from "../kernel/errors.ts";
import { type NextStep, next } from "../operations/chat/next.ts";
import { described, optional, toggle } from "../operations/fields.ts";
import { refreshState } from "../operations/goal/refresh-state.ts";
import { goalShow } from "../operations/goal/show.ts";
import { COMMON } from "../operations/input.ts";
import { status as goalStatus } from "../operations/overview/status.ts";
import { quotaSpendSlot } from "../operations/quota/spend-slot.ts";
import { todoClaim } from "../operations/todo/claim.ts";
import { todoComplete } from "../operations/todo/complete.ts";
import { todoRelease } from "../operations/todo/lifecycle.ts";
import { todoList } from "../operations/todo/list.ts";
import { todoUpdate } from "../operations/todo/update.ts";
import { claimedLines } from "../views/claim-text.ts";
import { lines } from "../views/layout.ts";
import { line } from "../views/plain.ts";
import { goalInBrief, nextText, ownersWordsText, termsInBrief } from "../views/session-text.ts";
import { todoRows } from "../views/todo-text.ts";
import type { Desk, Input, Lease, Tool } from "./tool.ts";

const ROWS = 8;

export const goalField = described(COMMON.goal, "Needed only where the project has several");
const heldField = described(optional(todoUpdate.fields.todo), "Default: the one that you claimed");

function stepIn({ call, memory: { lease } }: Desk, goal: unknown): Promise<NextStep> {
  return call("quota should-run", next, { goal, turn: lease && lease.goal === goal ? lease.turn : undefined });
}

/** The todo that a call is about, with its turn if this client claimed it. */
function leaseFor({ memory: { lease } }: Desk, { todo }: Input): { todo: unknown; turn?: string } {
  if (lease && lease.todo === (todo ?? lease.todo)) return { todo: lease.todo, turn: lease.turn };
  if (todo !== undefined) return { todo };
  throw badInput("missing_value", "--todo is missing.", "Name the todo that you hold, or start with: pawl todo claim");
}

export const status: Tool = {
  description: "Where the project's goals stand, their todos, and should-run: whether you may take a turn now.",
  fields: { goal: goalField },
  readOnly: true,
  async run(desk: Desk, input: Input): Promise<string> {
    const { call } = desk;
    const { goals, total } = await call("status", goalStatus, { ...input, limit: ROWS });
    const unfinished = goals.filter(({ state }) => state !== "done");
    const [only, other] = unfinished.length > 0 ? unfinished : goals.slice(0, 1);
    if (!only) return "The project has no goal. Propose one with add.";
    const more = total > ROWS && `There are ${total} goals in all.`;
    if (other) return lines(unfinished.map(goalInBrief), more, "Name a goal for its todos and should-run.");
    if (desk.isInTurn) return lines(goalInBrief(only), "You are in a turn that is claimed already. Follow your brief.");
    const list = await call("todo list", todoList, { goal: only.id, limit: ROWS });
    const step = await stepIn(desk, only.id);
    return lines(
      goalInBrief(only),
      todoRows(list.todos, "  "),
      list.total > ROWS && `  … of ${list.total}`,
      !desk.memory.lease &&
        only.todos.claimed > 0 &&
        "If you claimed one of these earlier, name it in update or complete.",
      nextText(step),
    );
  },
};

/** With no runner about, nothing else verifies criteria that are due, or looks again at a fault. */
function lookAgain(desk: Desk, named: unknown): Promise<string> {
  return desk.outlasting(`claim ${named}`, async (call) => {
    const { goal } = await call("refresh-state", refreshState, { goal: named });
    return lines("Nothing was claimed. Pawl looked at the goal again.", nextText(await stepIn(desk, goal.id)));
  });
}

async function briefOf({ call }: Desk, { goal: id, brief }: Lease): Promise<string> {
  return lines(termsInBrief((await call("goal show", goalShow, { id })).goal), brief);
}

async function takeLease(desk: Desk, input: Input): Promise<string> {
  const claimed = await desk.call("todo claim", todoClaim, input);
  const { todo, turn } = claimed;
  const brief = lines(claimedLines(claimed), `When it is done, call complete${todo.check ? "" : " with evidence"}.`);
  desk.memory.lease = { goal: todo.goal, todo: todo.id, turn: turn.id, brief };
  return briefOf(desk, desk.memory.lease);
}

/** One checkout holds one todo's work. What keeps this client from another, or else nothing, with its last one put down. */
async function inTheWay(desk: Desk, { goal, todo }: Input): Promise<string | undefined> {
  const { lease } = desk.memory;
  if (!lease) return undefined;
  const held = await stepIn(desk, lease.goal);
  if (held.lease === "live") {
    const why = "Nothing new was claimed: first complete this one, or call update with release.";
    return lines(why, await briefOf(desk, lease), held.task === null ? nextText(held) : ownersWordsText(held));
  }
  const isElsewhere = (goal ?? lease.goal) !== lease.goal || (todo ?? lease.todo) !== lease.todo;
  if (held.isAtGate && !isElsewhere && (held.task === null || todo !== undefined))
    return lines("Nothing was claimed: your todo waits for the owner.", nextText(held));
  if (held.lease === "gated") await desk.call("todo release", todoRelease, leaseFor(desk, {}));
  return undefined;
}

async function claimNext(desk: Desk, input: Input): Promise<string> {
  try {
    return (await inTheWay(desk, input)) ?? (await takeLease(desk, input));
  } catch (error) {
    const route = error instanceof PawlError && input.todo === undefined && error.fields.route;
    if (route === "replan_required") return lines("Nothing was claimed.", nextText(await stepIn(desk, input.goal)));
    if (route === "ready_for_host" || route === "blocked") return lookAgain(desk, input.goal);
    throw error;
  }
}

export const claim: Tool = {
  description: "Lease a todo, and get its brief. Then work on it in this checkout.",
  fields: {
    todo: described(todoClaim.fields.todo, "Default: the next that is ready"),
    goal: goalField,
    loop: toggle("Keep this session going from todo to todo. Only if the user asked for that"),
  },
  byHand: true,
  run(desk: Desk, { loop: _, ...input }: Input): Promise<string> {
    // Calls that come together take their turns, so that the second sees the first one's lease.
    const answer = Promise.allSettled([desk.memory.claiming]).then(() => claimNext(desk, input));
    desk.memory.claiming = answer;
    return answer;
  },
};

export const update: Tool = {
  description: "Write back progress on your todo, which renews its lease and is the next turn's handoff.",
  fields: {
    note: todoUpdate.fields.note,
    release: toggle("Also end your turn, and leave the todo unfinished"),
    todo: heldField,
  },
  byHand: true,
  async run(desk: Desk, input: Input): Promise<string> {
    const noted = await desk.call("todo update", todoUpdate, { ...leaseFor(desk, input), note: input.note });
    const { id: turn, goal, todo, title } = noted.turn;
    desk.memory.lease ??= { goal, turn, todo: todo ?? "", brief: `${todo}: ${line(title, 500)} (${turn})` };
    if (!input.release)
      return lines(todoUpdate.text(noted, desk.t()), ownersWordsText(await desk.call("status", next, { goal, turn })));
    await desk.call("quota spend-slot", quotaSpendSlot, { turn });
    return lines("Noted. Your turn has ended.", nextText(await stepIn(desk, goal)));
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
  byHand: true,
  run(desk: Desk, { evidence, handoff, ...input }: Input): Promise<string> {
    const lease = leaseFor(desk, input);
    return desk.outlasting(`complete ${lease.turn ?? lease.todo}`, async (call) => {
      const { todo, reason } = await call("todo complete", todoComplete, { ...lease, evidence });
      await call("quota spend-slot", quotaSpendSlot, { goal: todo.goal, turn: lease.turn });
      if (handoff) await call("refresh-state", refreshState, { goal: todo.goal, next_action: handoff });
      const verdict = `${todo.id} is done${todo.verified ? " and verified" : ", not verified"}. ${line(reason)}`;
      return lines(verdict, nextText(await stepIn(desk, todo.goal)));
    });
  },
};
