import type { HostReport } from "../kernel/host-report.ts";
import { type ClaudeEvent, ClaudeEvents } from "./claude-events.ts";
import { claudeSettings, claudeTools } from "./claude-permissions.ts";
import type { Host, HostJob } from "./host.ts";
import { crashedEnd, eventOf, launch, stoppedEnd } from "./launch.ts";
import { notInstalled } from "./names.ts";
import { answerSchema } from "./result.ts";

/** Nobody is there to ask, so what is not allowed is denied. */
function claudeArguments(job: HostJob): string[] {
  return [
    ["-p", "--output-format", "stream-json", "--verbose"],
    // `acceptEdits` lets the agent change and delete files, in its worktree only.
    ["--permission-mode", job.role === "plan" ? "dontAsk" : "acceptEdits"],
    ["--tools", claudeTools(job).join(",")],
    // As JSON, a rule stays one rule whatever its command holds; `--allowedTools` splits at commas and parentheses.
    ["--settings", JSON.stringify(claudeSettings(job))],
    ["--strict-mcp-config", "--json-schema", answerSchema(false)],
    job.settings.model === null ? [] : ["--model", job.settings.model],
    job.budgetUsd === null ? [] : ["--max-budget-usd", String(job.budgetUsd)],
    job.settings.args,
  ].flat();
}

/** Claude Code, headless, in a fresh session for each turn. */
export const claude: Host = {
  reportsCost: true,
  answersInFile: false,
  async run(job: HostJob): Promise<HostReport> {
    const events = new ClaudeEvents();
    const launched = await launch(job, {
      argv: [job.settings.program, ...claudeArguments(job)],
      // Started from inside another session, it would take itself for a part of that one.
      env: { CLAUDECODE: undefined },
      onLine(line: string): boolean {
        for (const activity of events.take(eventOf<ClaudeEvent>(line) ?? {})) job.onActivity(activity);
        return events.isHopeless;
      },
    });
    const end = stoppedEnd(job, launched) ?? events.end() ?? crashedEnd(launched, notInstalled("claude"));
    return { end, usage: events.usage(), denied: events.denied() };
  },
};
