import { shellWord } from "../../kernel/text.ts";
import { shell } from "../../providers/run-process.ts";
import type { HostJob } from "../host.ts";
import { NOT_IN_WORKTREE } from "../names.ts";
import type { AcpAgent, AgentStart } from "./agent.ts";

/** The owner's own command. It may tell a cost, but nothing says so beforehand. */
export const agent: AcpAgent = {
  reportsCost: false,
  ifMissing: NOT_IN_WORKTREE,
  ifLoggedOut: "The agent is not logged in, or its key was refused. Start it by itself and log in.",
  start({ settings: { program, args, model } }: HostJob): AgentStart {
    return { argv: shell([program, ...args.map(shellWord)].join(" ")), mode: "default", model };
  },
};
