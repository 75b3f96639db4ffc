import type { HostReport } from "../kernel/host-report.ts";
import { claudeArguments } from "./claude-arguments.ts";
import { type ClaudeEvent, ClaudeEvents } from "./claude-events.ts";
import type { Host, HostJob } from "./host.ts";
import { crashedEnd, eventOf, launch, stoppedEnd } from "./launch.ts";
import { notInstalled } from "./names.ts";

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
