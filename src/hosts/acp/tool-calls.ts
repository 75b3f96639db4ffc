import type { ToolCallUpdate } from "@agentclientprotocol/sdk";
import { shellWord } from "../../kernel/text.ts";

/** Put before a command that opencode would run without asking. It changes nothing else. */
export const MAKES_IT_ASK = "true; ";

/** Where agents put a path in a tool's input, which the protocol leaves to them. */
const PATH_KEYS = /^(\w*(paths?|files?|file_?name)|source|destination)$/i;
const FOLDER_KEYS = /^(cwd|(work(ing)?_?)?dir(ectory)?|dir_path)$/i;

/** An agent may never end its calls. */
const REMEMBERED = 1_000;

/** What an agent has said of one use of a tool. */
export interface ToolCall {
  kind: string;
  title: string;
  command: string | null;
  paths: string[];
  /** Where it would run, if it says. */
  folder: string | null;
}

function listOf(value: unknown): Record<string, unknown>[] {
  return Array.isArray(value) ? value.map(Object) : [];
}

function textsAt(keys: RegExp, holders: object[]): string[] {
  return holders
    .flatMap((holder) => Object.entries(holder))
    .flatMap(([key, value]) => (keys.test(key) ? value : []))
    .filter((value) => typeof value === "string");
}

/** A list of words may only hand one command to a shell. */
function commandIn(rawInput: unknown): string | undefined {
  const { command, cmd, args } = Object(rawInput);
  const given = typeof rawInput === "string" ? rawInput : (command ?? cmd);
  const words = [given, Array.isArray(args) ? args : []].flat();
  if (!words.every((word) => typeof word === "string")) return undefined;
  const [first = "", ...rest] = words;
  if (rest.length === 2 && /^(\/(usr\/)?bin\/)?(ba|z)?sh -l?c$/.test(`${first} ${rest[0]}`)) return rest[1];
  const start = Array.isArray(given) ? shellWord(first) : first;
  return [start.slice(start.startsWith(MAKES_IT_ASK) ? MAKES_IT_ASK.length : 0), ...rest.map(shellWord)].join(" ");
}

/** The protocol requires only a title. Gemini CLI's is the bare command, and others put a verb or backticks to it. */
export function commandOf({ command, title }: ToolCall): string {
  return (
    command ?? title.replace(/^(Run|Running|Execute|Executing)( command)?:? /, "").replace(/^`([^`]*)`$/, "$1")
  ).trim();
}

/** The files that a call names, or failing that the words of its title that look like one. */
export function filesOf({ paths, title }: ToolCall): string[] {
  return paths.length > 0 ? paths : title.split(/[\s`"'(),:]+/).filter((word) => /[/~]|\.\w|^\.\.$/.test(word));
}

export function describe(call: ToolCall): string {
  const subject = call.kind === "execute" ? commandOf(call) : (call.paths[0] ?? call.title);
  const isTitled = call.kind === "other" || (call.kind !== "execute" && subject === call.title);
  return (isTitled && call.title) || `${call.kind} ${subject}`.trim();
}

/** Each update holds only what is new, and so may a request for permission. */
export class ToolCalls {
  private readonly calls = new Map<string, ToolCall>();

  note(update: ToolCallUpdate): ToolCall {
    const { toolCallId: id, kind, title, status, locations, content, rawInput } = update;
    const input = typeof rawInput === "object" ? Object(rawInput) : {};
    const call = this.calls.get(id) ?? { kind: "other", title: "", command: null, paths: [], folder: null };
    // opencode asks to leave the worktree under the kind `other`, whatever the tool is.
    if (typeof kind === "string" && kind !== "other") call.kind = kind;
    if (call.kind === "other" && listOf(content).some(({ type }) => type === "diff")) call.kind = "edit";
    if (typeof title === "string") call.title = title;
    call.command = commandIn(rawInput) ?? call.command;
    call.folder = textsAt(FOLDER_KEYS, [input])[0] ?? call.folder;
    const paths = textsAt(PATH_KEYS, [...listOf(locations), ...listOf(content), input, ...listOf(input.files)]);
    call.paths = [...new Set([...call.paths, ...paths, ...(call.folder === null ? [] : [call.folder])])];
    if (status === "completed" || status === "failed") this.calls.delete(id);
    else this.calls.set(id, call);
    if (this.calls.size > REMEMBERED) this.calls.delete(this.calls.keys().next().value ?? id);
    return call;
  }
}
