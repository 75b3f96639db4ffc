import type { CliName, HostName } from "../../hosts/names.ts";
import { INTERRUPTIONS_PER_DAY } from "../../kernel/budget.ts";
import type { Language } from "../../kernel/language.ts";
import { maskAlso } from "../../providers/masking.ts";
import { Patterns } from "../../providers/patterns.ts";
import type { LeakSettings } from "../../verify/leak-scan.ts";
import type { Context } from "../context.ts";

type PerHost<Name extends string, Value, Hosts extends HostName = Exclude<HostName, "api">> = {
  [Host in Hosts as `hosts.${Host}.${Name}`]?: Value;
};

/** The owner's settings, which hold for every goal of the store. */
export interface Settings
  extends LeakSettings,
    PerHost<"model", string>,
    PerHost<"args", string[]>,
    PerHost<"path", string, CliName>,
    PerHost<"command", string, "shell" | "acp"> {
  language?: Language;
  host?: HostName;
  fallback_host?: HostName;
  draft_host?: HostName;
  reviewer?: HostName;
  "hosts.api.base_url"?: string;
  "hosts.api.model"?: string;
  check_wrapper?: string[];
  "notify.per_day"?: string;
  "notify.quiet_hours"?: string;
}

export const SETTING_HELP: Record<keyof Settings, string> = {
  language: "en or zh, for cards, digest, status and errors (default: the locale's)",
  host: "The host of a run that names none",
  fallback_host: "The host that takes over while that one rests, for a run that names none",
  draft_host: "The host that drafts contracts (default: as for a run, or else api)",
  reviewer: "The host that judges review criteria (default: another than the one that works)",
  check_wrapper: "Words put before each check and setup, such as a sandbox",
  "notify.per_day": `How many notifications may be sent in any 24 hours (default ${INTERRUPTIONS_PER_DAY})`,
  "notify.quiet_hours": "When none is sent, in local time, such as 22:00-08:00",
  "leaks.patterns": "Regular expressions for more text that is private: one, or a JSON list",
  "leaks.allow_paths": "Globs of files that are not searched for leaks",
  "leaks.allow_patterns": "Regular expressions for text that is no leak: one, or a JSON list",
  "hosts.claude.path": "Claude Code's program (default: claude, on PATH)",
  "hosts.claude.model": "The model that it uses",
  "hosts.claude.args": "More arguments for it",
  "hosts.codex.path": "Codex's program (default: codex, on PATH)",
  "hosts.codex.model": "The model that it uses",
  "hosts.codex.args": "More arguments for it",
  "hosts.opencode.path": "opencode's program (default: opencode, on PATH)",
  "hosts.opencode.model": "The model that it uses, as PROVIDER/NAME",
  "hosts.opencode.args": "More arguments for it",
  "hosts.gemini.path": "Gemini CLI's program (default: gemini, on PATH)",
  "hosts.gemini.model": "The model that it uses",
  "hosts.gemini.args": "More arguments for it",
  "hosts.cursor.path": "Cursor's program, which is untested (default: cursor-agent, on PATH)",
  "hosts.cursor.model": "The model that it uses",
  "hosts.cursor.args": "More arguments for it",
  "hosts.acp.command": "The command of any Agent Client Protocol agent, without --host-command",
  "hosts.acp.model": "The model that it uses",
  "hosts.acp.args": "More arguments for it",
  "hosts.shell.command": "The shell host's command, without --host-command",
  "hosts.shell.model": "Given to it as PAWL_MODEL",
  "hosts.shell.args": "More arguments for it",
  "hosts.api.model": "The api host's model: anthropic/NAME, openai/NAME, or a name at its base URL",
  "hosts.api.base_url": "An OpenAI-compatible service, such as DeepSeek's, Qwen's or Ollama",
};

export function storedSettings({ store }: Pick<Context, "store">): Promise<Settings> {
  return store.read((reader) => reader.settings());
}

/** For work under the settings. Whatever starts a host or a check reads them first, which puts the owner's patterns in force. */
export async function readSettings(context: Pick<Context, "store">): Promise<Settings> {
  const settings = await storedSettings(context);
  maskAlso(new Patterns(settings["leaks.patterns"]));
  return settings;
}
