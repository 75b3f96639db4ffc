import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { parse } from "jsonc-parser";
import { mayEdit } from "../../kernel/turn.ts";
import type { HostJob } from "../host.ts";
import { notInstalled } from "../names.ts";
import type { AcpAgent, AgentStart } from "./agent.ts";
import { MAKES_IT_ASK } from "./tool-calls.ts";
import { TRACE } from "./trace.ts";

/**
 * Over ACP, opencode tells only the last request's tokens, a cost at the very end, no retry and no error's status.
 * It also runs a bare redirection such as `> file` without asking.
 */
const PLUGIN = `const tell = (facts) => process.stderr.write("\\n${TRACE}" + JSON.stringify(facts) + "\\n");
export default async () => ({
  async event({ event: { type, properties: { part, status, error } = {} } }) {
    if (part?.type === "step-finish") {
      const { input, output, reasoning, cache } = part.tokens;
      const input_tokens = input + cache.read + cache.write;
      tell({ used: { input_tokens, output_tokens: output + reasoning, cost_usd: part.cost || null } });
    }
    if (status?.type === "retry") tell({ retryAt: status.next });
    if (type === "session.error" && error?.name === "APIError")
      tell({ status: error.data.statusCode ?? (error.data.isRetryable ? 503 : undefined) });
  },
  async "tool.execute.before"({ tool }, { args }) {
    if (tool === "bash" && args.command.includes(">")) args.command = "${MAKES_IT_ASK}" + args.command;
  },
});
`;

/** A tool that is denied is not offered to the model. The later rule wins. */
function permissions({ role, web }: HostJob): object {
  if (role === "draft") return { "*": "deny" };
  const allowed = ["read", "glob", "grep", "list", "todowrite", ...(web ? ["webfetch", "websearch"] : [])];
  const asked = ["bash", "external_directory", ...(mayEdit(role) ? ["edit"] : [])];
  return Object.fromEntries([
    ["*", "deny"],
    ...allowed.map((tool) => [tool, "allow"]),
    ...asked.map((tool) => [tool, "ask"]),
  ]);
}

/** The rules of an agent of Pawl's own outrank whatever the owner and the project have allowed. */
function settings(job: HostJob, pluginFile: string): object {
  const owners: { plugin?: unknown; agent?: object; experimental?: object } =
    parse(job.env.OPENCODE_CONFIG_CONTENT ?? "") ?? {};
  return {
    ...owners,
    plugin: [owners.plugin ?? [], pathToFileURL(pluginFile).href].flat(),
    default_agent: "pawl",
    // A session's title would cost a request.
    agent: { ...owners.agent, title: { disable: true }, pawl: { mode: "primary", permission: permissions(job) } },
    experimental: { ...owners.experimental, continue_loop_on_deny: true },
    snapshot: false,
  };
}

export const agent: AcpAgent = {
  reportsCost: true,
  ifMissing: notInstalled("opencode"),
  ifLoggedOut: "opencode is not logged in, or its key was refused. Run: opencode auth login",
  start(job: HostJob): AgentStart {
    const { program, args, model } = job.settings;
    const pluginFile = join(job.folder, "plugin.mjs");
    writeFileSync(pluginFile, PLUGIN);
    const env = { OPENCODE_CONFIG_CONTENT: JSON.stringify(settings(job, pluginFile)) };
    return { argv: [program, "acp", ...args], env, mode: "pawl", model };
  },
};
