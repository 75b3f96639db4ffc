import type { HostReport } from "../kernel/host-report.ts";
import { mayEdit } from "../kernel/turn.ts";
import { bareSchema } from "./answer.ts";
import { ClaudeEvents } from "./claude-events.ts";
import { claudeSettings, claudeTools } from "./claude-permissions.ts";
import type { Host, HostJob } from "./host.ts";
import { crashedEnd, launch, stoppedEnd } from "./launch.ts";
import { notInstalled } from "./names.ts";
import { answerSchema } from "./result.ts";
import { ownersSilenceMs, SILENCE_MS } from "./retries.ts";

/** Nobody is there to ask, so what is not allowed is denied. */
function claudeArguments(job: HostJob): string[] {
  return [
    ["-p", "--output-format", "stream-json", "--verbose"],
    // `acceptEdits` lets the agent change and delete files, in its worktree only.
    ["--permission-mode", mayEdit(job.role) ? "acceptEdits" : "dontAsk"],
    ["--tools", claudeTools(job).join(",")],
    // Safe mode drops hooks, plugins and instructions. Unlike `--bare` and `--setting-sources`, it keeps every way to log in.
    // As JSON, a rule stays one rule whatever its command holds; `--allowedTools` splits at commas and parentheses.
    job.role === "draft" ? ["--safe-mode"] : ["--settings", JSON.stringify(claudeSettings(job))],
    ["--strict-mcp-config", "--json-schema", job.schema ? bareSchema(job.schema) : answerSchema(false, job.moreKeys)],
    job.settings.model === null ? [] : ["--model", job.settings.model],
    job.budgetUsd === null ? [] : ["--max-budget-usd", String(job.budgetUsd)],
    job.settings.args,
  ].flat();
}

/** Claude Code, headless, in a fresh session for each turn. */
export const claude: Host = {
  reportsCost: true,
  answersInFile: false,
  hasTools: true,
  activitiesIn: (line: string): string[] => new ClaudeEvents(0, false).take(line, 0),
  async run(job: HostJob): Promise<HostReport> {
    const events = new ClaudeEvents(Date.now(), job.budgetUsd !== null);
    const launched = await launch(job, {
      argv: [job.settings.program, ...claudeArguments(job)],
      env: {
        // Started from inside another session, it would take itself for a part of that one.
        CLAUDECODE: undefined,
        API_TIMEOUT_MS: String(ownersSilenceMs(job.env) ?? SILENCE_MS),
        // Only in this mode does an event tell how long a limit lasts. Pawl stops it long before then.
        CLAUDE_CODE_RETRY_WATCHDOG: job.env.CLAUDE_CODE_RETRY_WATCHDOG ?? "1",
      },
      events,
    });
    const end = stoppedEnd(job, launched) ?? events.end(job) ?? crashedEnd(launched, notInstalled("claude"));
    return { end, usage: events.usage, denied: events.denied(), responseId: events.lastMessage ?? null };
  },
};
