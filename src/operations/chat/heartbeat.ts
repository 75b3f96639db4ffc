import { heartbeatPrompt } from "../../views/session-text.ts";
import type { Context } from "../context.ts";
import { findGoal } from "../find.ts";
import { defineOperation } from "../operation.ts";

export interface Heartbeat {
  goal: string;
  prompt: string;
}

export const heartbeat = defineOperation({
  summary: "Print a prompt for a host's own scheduler, which takes one turn if one may run",
  who: "anyone",
  writes: false,
  fields: {},
  example: "pawl quota should-run --agent codex && pawl heartbeat --agent codex | codex exec -s workspace-write -",
  async run(context: Context): Promise<Heartbeat> {
    const goal = await findGoal(context);
    return { goal: goal.id, prompt: heartbeatPrompt(goal, context.caller.agent ?? "heartbeat") };
  },
  text: ({ prompt }: Heartbeat): string => prompt,
});
