import { afterClaim } from "../../kernel/attachment.ts";
import { badInput, refusal } from "../../kernel/errors.ts";
import { attachmentOf, saveAttachment } from "../../providers/attachments.ts";
import type { Context } from "../context.ts";
import { agentOf, findGoal } from "../find.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { sessionField, sessionOf } from "./fields.ts";

const fields = { session: sessionField };

export interface SessionJson {
  id: string;
  agent: string;
  goal: string;
}

export const join = defineOperation({
  summary: "Have the stop hook keep a chat session working on a goal",
  who: "anyone",
  writes: false,
  fields,
  async run(context: Context, input: Parsed<typeof fields>): Promise<{ session: SessionJson }> {
    const session = sessionOf(input.session, context.env);
    if (session === undefined) {
      const hint = "Run it in the shell of a Claude Code or Codex session, or give --session ID.";
      throw badInput("missing_value", "No session is named.", hint);
    }
    const agent = agentOf(context);
    const { id: goal, project } = await findGoal(context);
    const old = attachmentOf(context.home, session);
    if (old?.loop === "barred" && session === sessionOf(undefined, context.env))
      throw refusal(
        "detached",
        "This session has been detached.",
        "Stop here. It can join once the person has spoken again.",
      );
    const claim = { session, agent, goal, project, turns: [], prompt: old?.prompt ?? null };
    saveAttachment(context.home, afterClaim(old && { ...old, loop: "out" }, claim, true));
    return { session: { id: session, agent, goal } };
  },
  text: ({ session }: { session: SessionJson }): string =>
    `The session keeps working on ${session.goal} while should-run says yes. To end that: pawl detach`,
});
