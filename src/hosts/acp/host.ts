import type { HostReport } from "../../kernel/host-report.ts";
import type { Host, HostJob } from "../host.ts";
import { launch, stoppedEnd } from "../launch.ts";
import type { AcpAgent } from "./agent.ts";
import { endOf } from "./end.ts";
import { AcpEvents } from "./events.ts";

/** An agent that speaks the Agent Client Protocol, in a fresh process and session for each turn. */
export function acpHost(agent: AcpAgent): Host {
  return {
    reportsCost: agent.reportsCost,
    answersInFile: false,
    hasTools: true,
    async run(job: HostJob): Promise<HostReport> {
      // Only a turn pays for loading the SDK.
      const { Conversation } = await import("./conversation.ts");
      const [start, events] = [agent.start(job), new AcpEvents(job.budgetUsd)];
      const dialogue = new Conversation(job, agent, start, events);
      const launched = await launch(job, { ...start, events, dialogue }).finally(() => events.wire.close());
      const reply = await dialogue.reply;
      const { stage, denied } = dialogue;
      const ending = { job, agent, events, launched, stage, reply, wasDenied: denied.length > 0 };
      return { end: stoppedEnd(job, launched) ?? endOf(ending), usage: events.usage, denied };
    },
  };
}
