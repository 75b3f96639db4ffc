import type { HostJob } from "../host.ts";
import { ownCommand } from "../launch.ts";
import { NOT_IN_WORKTREE } from "../names.ts";
import type { AcpAgent, AgentStart } from "./agent.ts";

/** The owner's own command. Whether it tells a cost shows in its first turn. */
export const agent: AcpAgent = {
  reportsCost: true,
  mayNeedFiles: true,
  ifMissing: NOT_IN_WORKTREE,
  ifLoggedOut: "The agent is not logged in, or its key was refused. Start it by itself and log in.",
  start({ settings }: HostJob): AgentStart {
    return { argv: ownCommand(settings), mode: "default", model: settings.model };
  },
};
