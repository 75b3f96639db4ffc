import { writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { mayEdit } from "../../kernel/turn.ts";
import type { HostJob } from "../host.ts";
import { notInstalled } from "../names.ts";
import type { AcpAgent, AgentStart } from "./agent.ts";

const POLICY_FILE = "policy.toml";

/** A tool that is denied is not offered to the model. The later rule wins. */
function policy({ role, web }: HostJob): string {
  const rules = {
    deny: ["*"],
    allow: ["read_file", "glob", "grep_search", "list_directory", ...(web ? ["web_fetch", "google_web_search"] : [])],
    ask_user: ["run_shell_command", ...(mayEdit(role) ? ["write_file", "replace"] : [])],
  };
  return Object.entries(role === "draft" ? { deny: rules.deny } : rules)
    .map(
      ([decision, tools], rank) =>
        `[[rule]]\ntoolName = ${JSON.stringify(tools)}\ndecision = "${decision}"\npriority = ${900 + rank}\n`,
    )
    .join("\n");
}

/** Gemini CLI. An administrator's policy outranks whatever the owner and the project have allowed. */
export const agent: AcpAgent = {
  reportsCost: false,
  ifMissing: notInstalled("gemini"),
  ifLoggedOut: "Gemini CLI is not logged in, or its key was refused. Run gemini and log in.",
  start(job: HostJob): AgentStart {
    const { program, args, model } = job.settings;
    writeFileSync(join(job.folder, POLICY_FILE), policy(job));
    // It splits these paths at commas, and the data folder's may have one.
    const folder = relative(job.worktree, job.folder);
    const argv = [
      [program, "--acp", "--skip-trust", "--approval-mode", "default", "--admin-policy", join(folder, POLICY_FILE)],
      job.role === "draft" ? [] : ["--include-directories", folder],
      model === null ? [] : ["--model", model],
      args,
    ];
    return { argv: argv.flat() };
  },
};
