import type { HostJob } from "./host.ts";
import { answerSchema } from "./result.ts";

/** Claude Code judges each part of a compound command by itself, so each part needs a rule. */
function partsOf(command: string): string[] {
  const parts = command.match(/(?:[^;&|\n"'\\]|\\.|"(?:[^"\\]|\\.)*"|'[^']*'|(?<=[<>])&)+/g) ?? [];
  return [...new Set([command, ...parts].map((part) => part.trim()).filter(Boolean))];
}

/** A command may be given more arguments, as in `npm test -- sum`. */
function commandRules(commands: readonly string[]): string[] {
  const escaped = [...new Set(commands.flatMap(partsOf))].map((part) => part.replace(/[\\()]/g, "\\$&"));
  return escaped.flatMap((part) => [`Bash(${part})`, `Bash(${part} *)`]);
}

/** Edits inside the worktree, the contract's commands, and nothing else. What is not allowed is denied, never asked. */
export function claudeArguments(job: HostJob): string[] {
  const mayEdit = job.role !== "plan";
  const web = job.web ? ["WebFetch", "WebSearch"] : [];
  const tools = ["Read", "Grep", "Glob", "Bash", ...(mayEdit ? ["Edit", "Write"] : []), ...web];
  const allow = [...(mayEdit ? ["Edit(./**)"] : []), `Read(/${job.folder}/**)`, ...commandRules(job.commands), ...web];
  return [
    ["-p", "--output-format", "stream-json", "--verbose"],
    // Unlike `dontAsk`, this lets the agent delete and move files in its worktree.
    ["--permission-mode", mayEdit ? "acceptEdits" : "dontAsk"],
    ["--tools", tools.join(",")],
    // As JSON, a rule stays one rule whatever its command holds; `--allowedTools` splits at commas and parentheses.
    ["--settings", JSON.stringify({ permissions: { allow } })],
    ["--strict-mcp-config", "--json-schema", answerSchema(false)],
    job.settings.model === null ? [] : ["--model", job.settings.model],
    job.budgetUsd === null ? [] : ["--max-budget-usd", String(job.budgetUsd)],
    job.settings.args,
  ].flat();
}
