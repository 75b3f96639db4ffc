import { mkdtempSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { HostReport } from "../kernel/host-report.ts";
import { modelKeyNames } from "../providers/environment.ts";
import { type CodexEvent, CodexEvents } from "./codex-events.ts";
import type { Host, HostJob } from "./host.ts";
import { crashedEnd, eventOf, launch, stoppedEnd } from "./launch.ts";
import { notInstalled } from "./names.ts";
import { answerSchema } from "./result.ts";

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
    // Otherwise a refused connection is retried until the turn times out.
    "features.unbounded_connection_retries": false,
  };
  return [
    ["exec", "--json", "-s", job.role === "plan" ? "read-only" : "workspace-write", "-C", job.worktree],
    Object.entries(settings).flatMap(([name, value]) => ["-c", `${name}=${JSON.stringify(value)}`]),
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
  async run(job: HostJob): Promise<HostReport> {
    const schemaFile = join(job.folder, "schema.json");
    writeFileSync(schemaFile, answerSchema(true));
    const events = new CodexEvents();
    const scratch = mkdtempSync(join(tmpdir(), "pawl-"));
    const launched = await launch(job, {
      argv: [job.settings.program, ...codexArguments(job, schemaFile)],
      env: { TMPDIR: scratch },
      onLine(line: string): boolean {
        for (const activity of events.take(eventOf<CodexEvent>(line) ?? {})) job.onActivity(activity);
        return events.isHopeless;
      },
    });
    // What cannot be removed is the system's to clear, and no reason to lose the turn.
    await rm(scratch, { recursive: true, force: true }).catch(() => undefined);
    return {
      end: stoppedEnd(job, launched) ?? events.end() ?? crashedEnd(launched, notInstalled("codex")),
      usage: events.usage,
      denied: [],
    };
  },
};
