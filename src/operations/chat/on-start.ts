import { type Attachment, isAttached, turnOf } from "../../kernel/attachment.ts";
import { isFinished } from "../../kernel/goal.ts";
import { takenFrom } from "../../providers/attachments.ts";
import type { GoalStateJson } from "../../views/goal-json.ts";
import { GOALS_SHOWN, sessionStartText } from "../../views/session-text.ts";
import type { Context } from "../context.ts";
import { goalsOfProject } from "../find.ts";
import { presentGoal } from "../present.ts";
import { look } from "../write.ts";
import { ownersWords } from "./next.ts";

/** What a new or compacted session should know. Nothing in a project with no unfinished goal. */
export async function onStart(context: Context, attachment: Attachment | undefined): Promise<string | undefined> {
  const names = await context.store.read((reader) => goalsOfProject(context, reader));
  const ids = names.filter((name) => !isFinished(name)).map(({ id }) => id);
  if (ids.length === 0) return undefined;
  const own = isAttached(attachment) && ids.includes(attachment.goal) ? attachment : undefined;
  const goals: GoalStateJson[] = [];
  for (const id of [...new Set([own?.goal ?? [], ids.reverse()].flat())].slice(0, GOALS_SHOWN))
    goals.push((await look(context, id, presentGoal)).goal);
  const taken = own ? takenFrom(context.home, own) : [];
  const turn = own && (await look(context, own.goal, (state) => turnOf(state, own, taken)));
  return sessionStartText(
    goals,
    ids.length,
    turn?.endedAt === null ? turn : undefined,
    await ownersWords(context, turn),
  );
}
