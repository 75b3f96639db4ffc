import { type Attachment, judgeStop, nextTask, turnOf } from "../../kernel/attachment.ts";
import { attachmentOf, saveAttachment, takenFrom } from "../../providers/attachments.ts";
import { keepGoingText, letGoText } from "../../views/session-text.ts";
import type { Context } from "../context.ts";
import { mayRun } from "../present.ts";
import { look } from "../write.ts";
import { ownersWords, treeIfGated } from "./next.ts";

export interface Stopped {
  goesOn: boolean;
  text: string;
}

/** For a session that joined the loop. Nothing when it may stop for a reason that it has been told. */
export async function onStop(context: Context, attachment: Attachment): Promise<Stopped | undefined> {
  const { session, goal, agent } = attachment;
  const taken = takenFrom(context.home, attachment);
  const tree = await treeIfGated(context, goal, (state) => turnOf(state, attachment, taken));
  const { turn, verdict, gates } = await look(context, goal, (state) => {
    const turn = turnOf(state, attachment, taken);
    const next = nextTask(state, turn, mayRun(state, agent), tree);
    return { turn, verdict: judgeStop(state, attachment, turn, next), gates: state.tally().openGates };
  });
  if (attachmentOf(context.home, session)?.loop !== "joined") return undefined;
  // If the count cannot be kept, this throws and the session stops: it must never be held without end.
  saveAttachment(context.home, { ...attachment, loop: verdict.loop, stops: verdict.stops });
  if (verdict.task !== null)
    return { goesOn: true, text: keepGoingText(goal, verdict, await ownersWords(context, turn)) };
  if (verdict.reason === attachment.stops.said) return undefined;
  return { goesOn: false, text: letGoText(goal, verdict.reason, gates, context.t) };
}
