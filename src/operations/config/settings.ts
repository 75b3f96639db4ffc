import type { HostName } from "../../hosts/names.ts";
import type { Context } from "../context.ts";

type PerHost<Name extends string, Value> = { [Host in HostName as `hosts.${Host}.${Name}`]?: Value };

/** The owner's settings, which hold for every goal of the store. */
export interface Settings extends PerHost<"model", string>, PerHost<"args", string[]> {
  host?: HostName;
  fallback_host?: HostName;
  check_wrapper?: string[];
  "hosts.claude.path"?: string;
  "hosts.codex.path"?: string;
  "hosts.shell.command"?: string;
}

export const SETTING_HELP: Record<keyof Settings, string> = {
  host: "The host of a run that names none",
  fallback_host: "The host that takes over while that one rests, for a run that names none",
  check_wrapper: "Words put before each check and setup, such as a sandbox",
  "hosts.claude.path": "Claude Code's program (default: claude, on PATH)",
  "hosts.claude.model": "The model that it uses",
  "hosts.claude.args": "More arguments for it",
  "hosts.codex.path": "Codex's program (default: codex, on PATH)",
  "hosts.codex.model": "The model that it uses",
  "hosts.codex.args": "More arguments for it",
  "hosts.shell.command": "The shell host's command, without --host-command",
  "hosts.shell.model": "Given to it as PAWL_MODEL",
  "hosts.shell.args": "More arguments for it",
};

export function readSettings({ store }: Pick<Context, "store">): Promise<Settings> {
  return store.read((reader) => reader.settings());
}
