import { refusal } from "../kernel/errors.ts";
import { asText } from "../kernel/text.ts";
import { SESSION_ID_LENGTH } from "../operations/chat/fields.ts";
import type { SeenClaim } from "../operations/chat/on-claim.ts";

/** What Pawl uses of the JSON that Claude Code and Codex hand a hook. */
export interface HookEvent {
  session: string | null;
  prompt: string | null;
  cwd: string | null;
  /** The files that the tool call is about to change, as the model named them. */
  edits: string[];
  /** Set when the tool call was a claim. */
  claim: SeenClaim | null;
}

type Json = Record<string, unknown>;

const EDITORS = ["Edit", "Write", "MultiEdit", "NotebookEdit"];
const PATCHED_FILE = /^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)/gm;
const MOST_TURNS = 20;

function textOf(value: unknown): string | null {
  return typeof value === "string" && value !== "" ? value : null;
}

/** Nothing says what a shell command will change. Verification sees that later. */
function eventIn(json: string): Json {
  try {
    return Object(JSON.parse(json));
  } catch {
    throw refusal("bad_value", "A hook's input must be JSON.", "A host runs this command. See: pawl install --help");
  }
}

function editsOf(tool: string, input: Json): string[] {
  if (EDITORS.includes(tool)) return [input.file_path, input.notebook_path].flatMap((path) => textOf(path) ?? []);
  const command = textOf(input.command) ?? "";
  const isPatch = tool === "apply_patch" || command.startsWith("apply_patch");
  return isPatch ? Array.from(command.matchAll(PATCHED_FILE), ([, path = ""]) => path.trim()) : [];
}

function claimOf(tool: string, input: Json, response: unknown): HookEvent["claim"] {
  const isTool = /^mcp__(?=\S*pawl)\S*__claim$/.test(tool);
  if (!isTool && !/\btodo +claim\b/.test(textOf(input.command) ?? "")) return null;
  const turns = [...new Set(asText(response).match(/turn_[0-9a-z]{10}/g))].slice(0, MOST_TURNS);
  return { turns, isTool, joins: isTool && input.loop === true, goal: textOf(input.goal) };
}

export function readEvent(json: string): HookEvent {
  const event: Json = eventIn(json);
  const tool = textOf(event.tool_name) ?? "";
  const input: Json = Object(event.tool_input);
  const session = textOf(event.session_id);
  return {
    session: session !== null && session.length <= SESSION_ID_LENGTH ? session : null,
    prompt: textOf(event.prompt_id) ?? textOf(event.turn_id),
    cwd: textOf(event.cwd),
    edits: editsOf(tool, input),
    claim: claimOf(tool, input, event.tool_response),
  };
}
