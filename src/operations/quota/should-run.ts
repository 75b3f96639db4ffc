import { type Route, type State, shouldRun } from "../../kernel/eligibility.ts";
import { clipBytes } from "../../kernel/text.ts";
import { lines } from "../../views/layout.ts";
import { line } from "../../views/plain.ts";
import type { QuotaJson } from "../../views/quota-json.ts";
import type { Context } from "../context.ts";
import { findGoal } from "../find.ts";
import { defineOperation } from "../operation.ts";
import { mayRun, presentQuota } from "../present.ts";
import { look } from "../write.ts";

export interface ShouldRun {
  should_run: boolean;
  state: State;
  route: Route;
  reason: string;
  todo: { id: string; title: string } | null;
  quota: QuotaJson;
}

/** Two texts of this size, with the rest of the answer, stay under 1 KB. An agent reads it on every tick. */
const TEXT_BYTES = 220;

function short(text: string): string {
  const flat = line(text, TEXT_BYTES);
  // A quote or a backslash takes two bytes in JSON.
  const escapes = flat.match(/["\\]/g)?.length ?? 0;
  return clipBytes(flat.toWellFormed(), Math.max(TEXT_BYTES / 2, TEXT_BYTES - escapes));
}

export const quotaShouldRun = defineOperation({
  summary: "Say whether a turn may run now, and on what. Exits 3 for no, and changes nothing",
  who: "anyone",
  writes: false,
  leavesLeases: true,
  fields: {},
  example: "while pawl quota should-run --agent me; do ./one-turn.sh; done",
  async run(context: Context): Promise<ShouldRun> {
    return look(context, (await findGoal(context)).id, (state) => {
      const allowed = mayRun(state, context.caller.agent);
      const { route, reason, todo } = allowed;
      const next = todo && { id: todo.id, title: short(todo.title) };
      return {
        should_run: shouldRun(allowed),
        state: allowed.state,
        route,
        reason: short(reason),
        todo: next,
        ...presentQuota(state),
      };
    });
  },
  text: ({ should_run, state, route, reason, todo }: ShouldRun): string =>
    lines(`${should_run ? "Yes" : "No"} (${state}, ${route}). ${reason}`, todo && `${todo.id}: ${todo.title}`),
  isNotNow: ({ should_run }: ShouldRun): boolean => !should_run,
});
