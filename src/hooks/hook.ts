import { writeSync } from "node:fs";
import { type Attachment, afterEvent, isAttached } from "../kernel/attachment.ts";
import { SECOND } from "../kernel/duration.ts";
import { onClaim } from "../operations/chat/on-claim.ts";
import { onStart } from "../operations/chat/on-start.ts";
import { onStop } from "../operations/chat/on-stop.ts";
import { onTool } from "../operations/chat/on-tool.ts";
import type { BareContext, Context } from "../operations/context.ts";
import { choice } from "../operations/fields.ts";
import { defineOperation, defineUnlisted, type Parsed } from "../operations/operation.ts";
import { Session } from "../operations/session.ts";
import { attachmentOf, saveAttachment } from "../providers/attachments.ts";
import { isFolder } from "../providers/files.ts";
import { quicklyMasked } from "../providers/masking.ts";
import { readStdin } from "../providers/read-input.ts";
import { hasStore } from "../store/open-store.ts";
import { safeJson } from "../views/plain.ts";
import { type HookEvent, readEvent } from "./event.ts";

const EVENTS = ["session-start", "pre-tool-use", "post-tool-use", "stop"] as const;
const fields = { event: choice("What the host is about to do, or has done", EVENTS) };

/** A store that does not answer must not hold the person's session. */
const LONGEST_MS = 3 * SECOND;

type Reply = object | undefined;

/** The work that an event needs the store for. Most events of most sessions have none. */
function workFor(
  name: (typeof EVENTS)[number],
  { session, prompt, edits, claim }: HookEvent,
  attachment: Attachment | undefined,
): ((context: Context) => Promise<Reply>) | undefined {
  if (name === "session-start")
    return async (context: Context): Promise<Reply> => {
      const additionalContext = await onStart(context, attachment);
      return additionalContext
        ? { hookSpecificOutput: { hookEventName: "SessionStart", additionalContext } }
        : undefined;
    };
  if (name === "post-tool-use" && session !== null && claim !== null)
    return (context: Context): Promise<Reply> => onClaim(context, session, prompt, claim).then(() => undefined);
  if (name === "pre-tool-use" && isAttached(attachment))
    return async (context: Context): Promise<Reply> => {
      const reason = await onTool(context, attachment, edits);
      const denial = { hookEventName: "PreToolUse", permissionDecision: "deny", permissionDecisionReason: reason };
      return reason ? { hookSpecificOutput: denial } : undefined;
    };
  if (name === "stop" && attachment?.loop === "joined")
    return async (context: Context): Promise<Reply> => {
      const stop = await onStop(context, attachment);
      return stop && (stop.goesOn ? { decision: "block", reason: stop.text } : { systemMessage: stop.text });
    };
  return undefined;
}

async function withStore(
  { env, cwd }: Pick<BareContext, "env" | "cwd">,
  agent: string | undefined,
  work: (context: Context) => Promise<Reply>,
): Promise<Reply> {
  const session = new Session("hook", cwd, env);
  const run = async (context: Context): Promise<{ reply: Reply }> => {
    context.store.engine.waitAtMost?.(LONGEST_MS);
    return { reply: await work(context) };
  };
  const operation = { ...defineUnlisted({}, run), leavesLeases: true as const };
  const timer = setTimeout(() => process.exit(0), LONGEST_MS);
  try {
    return (await session.call("hook", operation, { agent })).reply;
  } finally {
    await session.close();
    clearTimeout(timer);
  }
}

export const hook = defineOperation({
  summary: "Answer a hook of Claude Code or Codex, whose JSON is on stdin. pawl install sets these up",
  who: "anyone",
  writes: false,
  storeless: true,
  ownsOutput: true,
  fields,
  positional: ["event"],
  async run({ home, env, cwd, turn, caller }: BareContext, { event: name }: Parsed<typeof fields>): Promise<object> {
    const event = readEvent(await readStdin());
    // A runner's turn has its own brief, lease and end.
    if (turn !== null || !hasStore(home, env.PAWL_DATABASE_URL)) return {};
    const saved = event.session === null ? undefined : attachmentOf(home, event.session);
    const attachment = saved && afterEvent(saved, event.prompt ?? saved.prompt, name === "stop");
    if (attachment && attachment !== saved) saveAttachment(home, attachment);
    const work = workFor(name, event, attachment);
    const place = { env, cwd: event.cwd !== null && isFolder(event.cwd) ? event.cwd : cwd };
    const reply = work && (await withStore(place, caller.agent ?? attachment?.agent, work));
    if (reply) writeSync(1, `${safeJson(quicklyMasked(reply, env))}\n`);
    return {};
  },
  text: (): string => "",
});
