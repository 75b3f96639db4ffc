import { type Attachment, isAttached } from "../../kernel/attachment.ts";
import { isWithin } from "../../kernel/paths.ts";
import { allAttachments, saveAttachment } from "../../providers/attachments.ts";
import { checkoutAround, projectRootOf } from "../../providers/git/checkout.ts";
import { lines } from "../../views/layout.ts";
import { line } from "../../views/plain.ts";
import type { BareContext } from "../context.ts";
import { toggle } from "../fields.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { sessionField, sessionOf } from "./fields.ts";
import type { SessionJson } from "./join.ts";

const fields = { session: sessionField, all: toggle("Detach the sessions of every project") };

/** It needs no store, so that nothing can keep a person from getting their session back. */
export const detach = defineOperation({
  summary: "Have the hooks leave a chat session alone: this one, or from a terminal all of the project's",
  who: "anyone",
  writes: false,
  storeless: true,
  fields,
  async run({ home, env, cwd, goal }: BareContext, input: Parsed<typeof fields>): Promise<{ sessions: SessionJson[] }> {
    const [session, checkout] = [sessionOf(input.session, env), checkoutAround(cwd)];
    const isMeant = (each: Attachment): boolean => {
      if (input.all) return true;
      if (goal !== null && input.session === undefined) return each.goal === goal;
      if (session !== undefined) return each.session === session;
      return isWithin(checkout ? projectRootOf(checkout) : cwd, each.project);
    };
    const attached = allAttachments(home).filter((each) => isAttached(each) && isMeant(each));
    for (const each of attached) saveAttachment(home, { ...each, loop: "barred" });
    return { sessions: attached.map(({ session: id, agent, goal }) => ({ id, agent, goal })) };
  },
  text: ({ sessions }: { sessions: SessionJson[] }): string =>
    sessions.length === 0
      ? "No session here is attached to a goal. For those of other projects: pawl detach --all"
      : lines(
          sessions.map(({ id, agent, goal }) => `Detached ${line(agent)} from ${goal} (session ${line(id)}).`),
          "A lease runs on until it ends. To give one up now: pawl todo release TODO",
        ),
});
