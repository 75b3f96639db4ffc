import type { ToolCallUpdate } from "@agentclientprotocol/sdk";
import { shellWord } from "../../kernel/text.ts";

/** Put before a command that opencode would run without asking. It changes nothing else. */
export const MAKES_IT_ASK = "true; ";

/** Where agents put a path in a tool's input, which the protocol leaves to them. */
const PATH_KEYS = /^(file_?path|path|(old|new|move)_?path|source|destination|cwd|workdir|dir_path)$/i;

/** An agent may never end its calls. */
const REMEMBERED = 1_000;

/** What an agent has said of one use of a tool. */
export interface ToolCall {
  kind: string;
  title: string;
  command: string | null;
  paths: string[];
}

function listOf(value: unknown): Record<string, unknown>[] {
  return Array.isArray(value) ? value.map(Object) : [];
}

function pathsIn({ locations, content, rawInput }: ToolCallUpdate): string[] {
  const input = Object(rawInput);
  return [...listOf(locations), ...listOf(content), input, ...listOf(input.files)]
    .flatMap((holder) => Object.entries(holder))
    .flatMap(([key, path]) => (PATH_KEYS.test(key) && typeof path === "string" ? path : []));
}

/** A list of words may only hand one command to a shell. */
function commandIn({ rawInput }: ToolCallUpdate): string | undefined {
  const { command } = Object(rawInput);
  if (typeof command === "string") return command.slice(command.startsWith(MAKES_IT_ASK) ? MAKES_IT_ASK.length : 0);
  if (!Array.isArray(command) || !command.every((word) => typeof word === "string")) return undefined;
  const isWrapped = command.length === 3 && /^(\/(usr\/)?bin\/)?(ba|z)?sh -l?c$/.test(`${command[0]} ${command[1]}`);
  return isWrapped ? command[2] : command.map(shellWord).join(" ");
}

/** Gemini CLI gives a command only as the title, and Cursor may put it in backticks there. */
export function commandOf({ command, title }: ToolCall): string {
  return (command ?? title.replace(/^`([^`]*)`$/, "$1")).trim();
}

export function describe(call: ToolCall): string {
  const subject = call.kind === "execute" ? commandOf(call) : (call.paths[0] ?? call.title);
  return call.kind === "other" ? call.title || subject : `${call.kind} ${subject}`.trim();
}

/** Each update holds only what is new, and so may a request for permission. */
export class ToolCalls {
  private readonly calls = new Map<string, ToolCall>();

  note(update: ToolCallUpdate): ToolCall {
    const { toolCallId: id, kind, title, status } = update;
    const call = this.calls.get(id) ?? { kind: "other", title: "", command: null, paths: [] };
    // opencode asks to leave the worktree under the kind `other`, whatever the tool is.
    if (typeof kind === "string" && kind !== "other") call.kind = kind;
    if (typeof title === "string") call.title = title;
    call.command = commandIn(update) ?? call.command;
    call.paths = [...new Set([...call.paths, ...pathsIn(update)])];
    if (status === "completed" || status === "failed") this.calls.delete(id);
    else this.calls.set(id, call);
    if (this.calls.size > REMEMBERED) this.calls.delete(this.calls.keys().next().value ?? id);
    return call;
  }
}
