import { mkdtempSync, writeFileSync } from "node:fs";
import { rm, rmdir } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { HostReport } from "../kernel/host-report.ts";
import { mayEdit } from "../kernel/turn.ts";
import { codexSettings, modelKeyNames } from "../providers/environment.ts";
import { bareSchema } from "./answer.ts";
import { CodexEvents } from "./codex-events.ts";
import { TRACE_TARGETS } from "./codex-trace.ts";
import type { Host, HostJob } from "./host.ts";
import { crashedEnd, launch, stoppedEnd } from "./launch.ts";
import { notInstalled } from "./names.ts";
import { answerSchema } from "./result.ts";
import { ownersSilenceMs } from "./retries.ts";

/** Its sandbox makes these to mount over, and leaves them when it is stopped. It then warns of them in every turn. */
const MOUNT_POINTS = [".codex", ".agents", ".aws"];

/** Codex has no one switch for its tools. */
const TOOL_FEATURES = [
  "shell_tool",
  "unified_exec",
  "view_image",
  "image_generation",
  "multi_agent",
  "apps",
  "plugins",
  "hooks",
  "goals",
  "sleep_tool",
  "browser_use",
  "computer_use",
  "tool_suggest",
];

function noTools({ env }: HostJob): object {
  const servers = codexSettings(env).matchAll(/^\[mcp_servers\.["']?([\w-]+)["']?\]/gm);
  const switches = [
    ...TOOL_FEATURES.map((name) => `features.${name}`),
    ...Array.from(servers, ([, name]) => `mcp_servers.${name}.enabled`),
    "agents.enabled",
    "tools.experimental_request_user_input.enabled",
  ];
  return { ...Object.fromEntries(switches.map((name) => [name, false])), web_search: "disabled" };
}

function logLevel({ env }: HostJob): string {
  return env.RUST_LOG || "error";
}

/** Codex has no list of allowed commands. Its sandbox holds any command to the worktree, and off the network. */
function codexArguments(job: HostJob, schemaFile: string): string[] {
  const settings = {
    approval_policy: "never",
    "sandbox_workspace_write.network_access": job.web,
    web_search: job.web ? "live" : "disabled",
    // The owner's project or store may lie there. Commands get a temporary folder of their own.
    "sandbox_workspace_write.exclude_slash_tmp": true,
    // Hides the model's key from commands. Unlike `exclude`, `set` adds to the owner's policy and does not replace it.
    ...Object.fromEntries(modelKeyNames(job.env).map((name) => [`shell_environment_policy.set.${name}`, ""])),
    "shell_environment_policy.set.RUST_LOG": logLevel(job),
    // Otherwise a refused connection is retried until the turn times out.
    "features.unbounded_connection_retries": false,
    ...(job.role === "draft" ? noTools(job) : {}),
  };
  return [
    ["exec", "--json", "-s", mayEdit(job.role) ? "workspace-write" : "read-only", "-C", job.worktree],
    Object.entries(settings).flatMap(([name, value]) => ["-c", `${name}=${JSON.stringify(value)}`]),
    job.role === "draft" ? ["--skip-git-repo-check"] : [],
    ["--output-schema", schemaFile],
    job.settings.model === null ? [] : ["-m", job.settings.model],
    job.settings.args,
    ["-"],
  ].flat();
}

/** Codex, headless, in a fresh thread for each turn. */
export const codex: Host = {
  reportsCost: false,
  answersInFile: false,
  hasTools: true,
  activitiesIn: (line: string): string[] => new CodexEvents(0, undefined).take(line, 0),
  async run(job: HostJob): Promise<HostReport> {
    const schemaFile = join(job.folder, "schema.json");
    writeFileSync(schemaFile, job.schema ? bareSchema(job.schema) : answerSchema(true, job.moreKeys));
    const events = new CodexEvents(Date.now(), ownersSilenceMs(job.env));
    const scratch = mkdtempSync(join(tmpdir(), "pawl-"));
    const launched = await launch(job, {
      argv: [job.settings.program, ...codexArguments(job, schemaFile)],
      env: { TMPDIR: scratch, RUST_LOG: `${logLevel(job)},${TRACE_TARGETS}` },
      events,
    }).finally(() =>
      // What cannot be removed is no reason to lose the turn. A folder that holds anything is the project's, and stays.
      Promise.allSettled([
        rm(scratch, { recursive: true, force: true }),
        ...MOUNT_POINTS.map((name) => rmdir(join(job.worktree, name))),
      ]),
    );
    return {
      end:
        stoppedEnd(job, launched) ?? events.end(launched.silentMs, job) ?? crashedEnd(launched, notInstalled("codex")),
      usage: events.usage,
      denied: [],
      responseId: events.threadId,
    };
  },
};
