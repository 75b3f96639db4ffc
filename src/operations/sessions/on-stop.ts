import { type Attachment, judgeStop } from "../../kernel/attachment.ts";
import { attachmentOf, saveAttachment } from "../../providers/attachments.ts";
import { keepGoingText, letGoText } from "../../views/session-text.ts";
import type { Context } from "../context.ts";
import { mayRun } from "../present.ts";
import { look } from "../write.ts";

export interface Stopped {
  goesOn: boolean;
  text: string;
}

/** For a session that joined the loop. Nothing when it may stop for a reason that it has been told. */
export async function onStop(context: Context, attachment: Attachment): Promise<Stopped | undefined> {
  const { session, goal, agent } = attachment;
  const { verdict, gates } = await look(context, goal, (state) => ({
    verdict: judgeStop(state, attachment, mayRun(state, agent)),
    gates: state.tally().openGates,
  }));
  if (attachmentOf(context.home, session)?.loop !== "joined") return undefined;
  // If the count cannot be kept, this throws and the session stops: it must never be held without end.
  saveAttachment(context.home, { ...attachment, loop: verdict.loop, stops: verdict.stops });
  if (verdict.task !== null) return { goesOn: true, text: keepGoingText(goal, verdict) };
  return verdict.reason === attachment.stops.said
    ? undefined
    : { goesOn: false, text: letGoText(goal, verdict, gates) };
}
