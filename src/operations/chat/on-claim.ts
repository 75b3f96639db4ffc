import { type Attachment, afterClaim } from "../../kernel/attachment.ts";
import { allAttachments, attachmentOf, saveAttachment } from "../../providers/attachments.ts";
import type { Context } from "../context.ts";
import { findGoal } from "../find.ts";

export interface SeenClaim {
  /** The turns that its answer names, which need not all be its own. */
  turns: string[];
  /** It went through the tool, which names only a turn of this chat's. So it may take one over, after `/clear`. */
  isTool: boolean;
  joins: boolean;
  goal: string | null;
}

/** Ties a session to the turn that it has just claimed. It may join with none, where the goal needs a plan first. */
export async function onClaim(
  context: Context,
  session: string,
  prompt: string | null,
  seen: SeenClaim,
): Promise<void> {
  const all = allAttachments(context.home);
  const holdersOf = (id: string): Attachment[] =>
    all.filter((each) => each.session !== session && each.turns.includes(id));
  const [turn] = (await context.store.read((reader) => reader.rows("turn", seen.turns)))
    .filter(({ id, host, endedAt }) => host === null && endedAt === null && (seen.isTool || holdersOf(id).length === 0))
    .sort((a, b) => b.startedAt - a.startedAt);
  const agent = turn?.agent ?? (seen.joins ? context.caller.agent : null);
  if (agent === null) return;
  const { id: goal, project } = await findGoal(context, turn?.goalId ?? seen.goal ?? undefined);
  for (const other of turn ? holdersOf(turn.id) : [])
    saveAttachment(context.home, { ...other, turns: [], loop: "detached" });
  const claim = { session, prompt, agent, goal, project, turns: turn ? [turn.id] : [] };
  saveAttachment(context.home, afterClaim(attachmentOf(context.home, session), claim, seen.joins));
}
