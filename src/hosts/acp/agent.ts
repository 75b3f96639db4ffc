import type { Env } from "../../providers/environment.ts";
import type { HostJob } from "../host.ts";

/** How to start an agent for one turn, so that it asks before it acts. */
export interface AgentStart {
  argv: readonly string[];
  env?: Env;
  /** The session's mode, where the agent offers it. */
  mode?: string;
  /** The model to choose in the session, if the arguments have not chosen it. */
  model?: string | null;
}

/** What the protocol leaves open about an agent. */
export interface AcpAgent {
  reportsCost: boolean;
  ifMissing: string;
  ifLoggedOut: string;
  /** A method of `authenticate` that takes up a login which is already there. */
  authMethod?: string;
  start(job: HostJob): AgentStart;
}
