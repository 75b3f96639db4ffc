import { type Next, nextTask } from "../../kernel/attachment.ts";
import { gateInTheWay } from "../../kernel/judge.ts";
import { nextText, type OwnersWords } from "../../views/session-text.ts";
import type { Context } from "../context.ts";
import { findGoal } from "../find.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { mayRun } from "../present.ts";
import { turnField } from "../todo/fields.ts";
import { look } from "../write.ts";
import { ownersWords } from "./owners-words.ts";

const fields = { turn: turnField };

export interface NextStep extends Next, OwnersWords {
  goal: string;
  /** What has become of the turn. */
  lease: "live" | "gated" | "ended";
  gates: number;
}

/** What the stop hook would say, for MCP's answers. It is no command, so the table does not list it. */
export const next = defineOperation({
  summary: "Say what an agent that works by hand does next",
  who: "anyone",
  writes: false,
  fields,
  async run(context: Context, input: Parsed<typeof fields>): Promise<NextStep> {
    const { id: goal } = await findGoal(context);
    const { turn, ...step } = await look(context, goal, (state) => {
      const turn = state
        .rows("turn", input.turn === undefined ? [] : [input.turn])
        .find(({ endedAt }) => endedAt === null);
      const lease = turn ? (gateInTheWay(state, turn) ? "gated" : "live") : "ended";
      return {
        turn,
        lease,
        gates: state.tally().openGates,
        ...nextTask(state, turn, mayRun(state, context.caller.agent)),
      } as const;
    });
    return { goal, ...step, ...(await ownersWords(context, turn)) };
  },
  text: (step: NextStep): string => nextText(step),
});
