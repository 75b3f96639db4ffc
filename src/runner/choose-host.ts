import type { Host, HostSettings } from "../hosts/host.ts";
import { loadHost } from "../hosts/load-host.ts";
import { AGENT_CLIS, HOST_NAMES, type HostName, INSTALL_HINT, notInstalled } from "../hosts/names.ts";
import { badInput, refusal } from "../kernel/errors.ts";
import type { HostChoice } from "../kernel/goal.ts";
import { readSettings } from "../operations/config/settings.ts";
import type { Context } from "../operations/context.ts";
import { choice, command, optional, text } from "../operations/fields.ts";
import type { Parsed } from "../operations/operation.ts";
import { findProgram } from "../providers/files.ts";

export const hostFields = {
  host: optional(
    choice("Who does the turns (default: the goal's last, your setting, or the first installed)", HOST_NAMES),
  ),
  host_command: optional(command("Any program as the agent: the brief comes on stdin")),
  model: optional(text("NAME", "The model for this run", 200)),
};

export interface ChosenHost {
  choice: HostChoice;
  host: Host;
  settings: HostSettings;
  /** Why it cannot be started, if that is known beforehand. */
  missing: string | null;
}

export function requireCostIsReported({ choice, host }: ChosenHost, maxCostUsd: number | null): void {
  if (maxCostUsd === null || host.reportsCost) return;
  const message = `The ${choice.name} host reports no cost, so a cost cap of $${maxCostUsd} could not hold.`;
  throw badInput("no_cost_reported", message, "Cap its turns instead: --max-cost none --max-turns N");
}

/** By the flags, then the goal's last host, then the owner's setting, then what is installed. */
export async function chooseHost(
  context: Context,
  input: Parsed<typeof hostFields>,
  last: HostChoice | null,
): Promise<ChosenHost> {
  if (input.host_command !== undefined && (input.host ?? "shell") !== "shell") {
    throw badInput("bad_usage", `--host ${input.host} and --host-command name two hosts.`, "Give one of them.");
  }
  const set = await readSettings(context);
  const pathOf = (cli: (typeof AGENT_CLIS)[number]): string | undefined =>
    findProgram(set[`hosts.${cli}.path`] ?? cli, context.env.PATH);
  const flagged = input.host_command === undefined ? input.host : "shell";
  const name: HostName | undefined =
    flagged ?? HOST_NAMES.find((known) => known === last?.name) ?? set.host ?? AGENT_CLIS.find(pathOf);
  if (name === undefined) {
    const hint = `Install one (${Object.values(INSTALL_HINT).join(", or ")}), or give any program with --host-command CMD.`;
    throw refusal("no_host", "Neither Claude Code nor Codex is on PATH.", hint);
  }
  const command = name === "shell" ? (input.host_command ?? last?.command ?? null) : null;
  const program = name === "shell" ? (command ?? set["hosts.shell.command"]) : pathOf(name);
  if (name === "shell" && program === undefined) {
    throw badInput("missing_value", "The shell host has no command.", "Give one with --host-command CMD.");
  }
  const settings = {
    program: program ?? "",
    model: input.model ?? set[`hosts.${name}.model`] ?? null,
    args: set[`hosts.${name}.args`] ?? [],
  };
  const missing = name === "shell" || program ? null : notInstalled(name);
  return { choice: { name, command }, host: await loadHost(name), settings, missing };
}
