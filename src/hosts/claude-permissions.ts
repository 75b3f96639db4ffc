import { shellWord } from "../kernel/text.ts";
import { mayEdit } from "../kernel/turn.ts";
import { partsOf } from "./command-parts.ts";
import type { HostJob } from "./host.ts";

const WEB_TOOLS = ["WebFetch", "WebSearch"];

/** Claude Code holds these to its working folder, but does not count them as edits. */
const FILE_COMMANDS = ["mv", "git mv", "git rm"];

/** A rule is unescaped twice: once as a rule, and once as a pattern in which `special` means something. */
function literal(text: string, special: RegExp): string {
  return text.replace(special, "\\$&").replace(/[\\()]/g, "\\$&");
}

/** No rule can match some commands, such as one with a subshell. This hook allows a command word for word. */
function exactCommandHook(commands: readonly string[]): object {
  const allow = { hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "allow" } };
  const script = `const { command } = JSON.parse(fs.readFileSync(0, "utf8")).tool_input;
if (${JSON.stringify(commands.map((command) => command.trim()))}.includes(command.trim())) console.log(JSON.stringify(${JSON.stringify(allow)}));`;
  const command = [process.execPath, "-e", script].map(shellWord).join(" ");
  return { matcher: "Bash", hooks: [{ type: "command", command }] };
}

export function claudeTools({ role, web }: HostJob): string[] {
  if (role === "draft") return [];
  return ["Read", "Grep", "Glob", "Bash", ...(mayEdit(role) ? ["Edit", "Write"] : []), ...(web ? WEB_TOOLS : [])];
}

/** Edits inside the worktree, the brief, and the contract's commands, which may be given more arguments. */
export function claudeSettings({ role, web, commands, folder }: HostJob): object {
  const prefixes = new Set([...commands.flatMap(partsOf), ...(mayEdit(role) ? FILE_COMMANDS : [])]);
  const allow = [
    `Read(/${literal(folder, /[\\*?[\]]/g)}/**)`,
    ...Array.from(prefixes, (prefix) => `Bash(${literal(prefix, /[\\*]/g)} *)`),
    ...(web ? WEB_TOOLS : []),
  ];
  return { permissions: { allow }, hooks: { PreToolUse: [exactCommandHook(commands)] } };
}
