import { afterClaim } from "../../kernel/attachment.ts";
import { allAttachments, saveAttachment } from "../../providers/attachments.ts";
import type { Context } from "../context.ts";
import { findGoal } from "../find.ts";

export interface SeenClaim {
  session: string;
  prompt: string | null;
  turns: string[];
  joins: boolean;
}

/** Ties a session to the turn that it has just claimed. The answer may name others, which are not its own. */
export async function onClaim(context: Context, { session, prompt, turns, joins }: SeenClaim): Promise<void> {
  const all = allAttachments(context.home);
  const [turn] = (await context.store.read((reader) => reader.rows("turn", turns)))
    .filter(({ id, host, endedAt }) => host === null && endedAt === null && all.every((each) => each.turn !== id))
    .sort((a, b) => b.startedAt - a.startedAt);
  if (!turn) return;
  const { id: goal, project } = await findGoal(context, turn.goalId);
  const old = all.find((each) => each.session === session);
  const claim = { session, prompt, agent: turn.agent, goal, project, turn: turn.id };
  saveAttachment(context.home, afterClaim(old, claim, joins));
}
