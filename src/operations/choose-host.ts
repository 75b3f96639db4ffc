import type { Host, HostSettings } from "../hosts/host.ts";
import { loadHost } from "../hosts/load-host.ts";
import { AGENT_CLIS, HOST_NAMES, type HostName, INSTALL_HINT, notInstalled } from "../hosts/names.ts";
import { badInput, refusal } from "../kernel/errors.ts";
import type { Goal, HostChoice } from "../kernel/goal.ts";
import { findProgram } from "../providers/files.ts";
import { readSettings, type Settings } from "./config/settings.ts";
import type { Context } from "./context.ts";
import { type HostInput, hostsNamed } from "./runner-fields.ts";

export interface ChosenHost {
  choice: HostChoice;
  host: Host;
  settings: HostSettings;
  /** Why it cannot be started, if that is known beforehand. */
  missing: string | null;
}

export type ChosenHosts = [first: ChosenHost, fallback?: ChosenHost];

/** The hosts that can be held to a cost cap. The first must be one of them. */
export function underCap([first, fallback]: ChosenHosts, maxCostUsd: number | null): ChosenHost[] {
  const holds = ({ host }: ChosenHost): boolean => maxCostUsd === null || host.reportsCost;
  if (holds(first)) return fallback && holds(fallback) ? [first, fallback] : [first];
  const message = `The ${first.choice.name} host reports no cost, so a cost cap of $${maxCostUsd} could not hold.`;
  throw badInput("no_cost_reported", message, "Cap its turns or tokens instead: --max-cost none --max-turns N");
}

async function load(
  context: Context,
  set: Settings,
  name: HostName,
  typed: string | null,
  model?: string,
): Promise<ChosenHost> {
  const command = name === "shell" ? typed : null;
  const program =
    name === "shell"
      ? (command ?? set["hosts.shell.command"])
      : findProgram(set[`hosts.${name}.path`] ?? name, context.env.PATH);
  if (name === "shell" && program === undefined) {
    throw badInput(
      "missing_value",
      "The shell host has no command.",
      "Give one with --host-command CMD, or as the fallback with --fallback-command CMD.",
    );
  }
  const settings = {
    program: program ?? "",
    model: model ?? set[`hosts.${name}.model`] ?? null,
    args: set[`hosts.${name}.args`] ?? [],
  };
  const missing = name === "shell" || program ? null : notInstalled(name);
  return { choice: { name, command }, host: await loadHost(name), settings, missing };
}

/** By the flags, then the goal's last hosts, then the owner's settings, then what is installed. */
export async function chooseHosts(
  context: Context,
  input: HostInput,
  last: Pick<Goal, "host" | "fallback"> | undefined,
  maxCostUsd: number | null,
): Promise<ChosenHosts> {
  const [flagged, flaggedFallback] = hostsNamed(input);
  const set = await readSettings(context);
  const known = (choice: HostChoice | null | undefined): HostName | undefined =>
    HOST_NAMES.find((name) => name === choice?.name);
  const isInstalled = (cli: (typeof AGENT_CLIS)[number]): unknown =>
    findProgram(set[`hosts.${cli}.path`] ?? cli, context.env.PATH);
  const name = flagged ?? known(last?.host) ?? set.host ?? AGENT_CLIS.find(isInstalled);
  if (name === undefined) {
    const hint = `Install one (${Object.values(INSTALL_HINT).join(", or ")}), or give any program with --host-command CMD.`;
    throw refusal("no_host", "Neither Claude Code nor Codex is on PATH.", hint);
  }
  const first = await load(context, set, name, input.host_command ?? last?.host?.command ?? null, input.model);
  underCap([first], maxCostUsd);

  const other = flaggedFallback ?? known(last?.fallback) ?? set.fallback_host ?? "none";
  if (other === name && flaggedFallback) {
    const why = name === "shell" ? " It never rests: a script that must wait answers wait." : "";
    throw badInput(
      "bad_usage",
      `${name} cannot be its own fallback.${why}`,
      "Name another host, or leave the fallback out.",
    );
  }
  if (other === "none" || other === name) return [first];
  const fallback = await load(context, set, other, input.fallback_command ?? last?.fallback?.command ?? null);
  if (flaggedFallback) underCap([fallback], maxCostUsd);
  if (underCap([first, fallback], maxCostUsd).length > 1) return [first, fallback];
  context.report({ type: "warning", text: `${other} reports no cost, so it is no fallback under a cost cap.` });
  return [first];
}
