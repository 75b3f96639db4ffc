import { mayEdit } from "../../kernel/turn.ts";
import type { HostJob } from "../host.ts";
import { notInstalled } from "../names.ts";
import type { AcpAgent, AgentStart } from "./agent.ts";

/** Written from Cursor's documentation, and never run. It may edit without asking, so only its mode keeps it from that. */
export const agent: AcpAgent = {
  reportsCost: false,
  ifMissing: notInstalled("cursor"),
  ifLoggedOut: "Cursor is not logged in, or its key was refused. Run: cursor-agent login",
  authMethod: "cursor_login",
  start({ role, settings: { program, args, model } }: HostJob): AgentStart {
    return {
      argv: [program, ...(model === null ? [] : ["--model", model]), ...args, "acp"],
      env: { NO_OPEN_BROWSER: "1" },
      mode: mayEdit(role) ? "agent" : "ask",
    };
  },
};
