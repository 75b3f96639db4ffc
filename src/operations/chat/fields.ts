import type { Env } from "../../providers/environment.ts";
import { optional, text } from "../fields.ts";

export const SESSION_ID_LENGTH = 120;

export const sessionField = optional(
  text("ID", "The session_id that its hooks get (default: that of the chat whose shell this is)", SESSION_ID_LENGTH),
);

/** Both hosts tell their shell commands which session they belong to. */
export function sessionOf(named: string | undefined, env: Env): string | undefined {
  return named ?? (env.CLAUDE_CODE_SESSION_ID || env.CODEX_SESSION_ID || env.CODEX_THREAD_ID || undefined);
}
