import { apiFault } from "../hosts/api-target.ts";
import type { Host, HostSettings } from "../hosts/host.ts";
import { loadHost } from "../hosts/load-host.ts";
import {
  ACP_PRESETS,
  AGENT_CLIS,
  type CliName,
  HOST_NAMES,
  type HostName,
  INSTALL_HINT,
  notInstalled,
  programOf,
  takesCommand,
} from "../hosts/names.ts";
import type { Mandate } from "../kernel/capability/capability.ts";
import { badInput, type PawlError, refusal } from "../kernel/errors.ts";
import type { Goal, HostChoice } from "../kernel/goal.ts";
import { findProgram } from "../providers/files.ts";
import { readSettings, type Settings } from "./config/settings.ts";
import type { Context } from "./context.ts";
import { type DrafterInput, type HostInput, hostsNamed } from "./runner-fields.ts";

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

function pathOf({ env }: Context, set: Settings, cli: CliName): string | undefined {
  return findProgram(set[`hosts.${cli}.path`] ?? programOf(cli), env.PATH);
}

async function load(
  context: Context,
  set: Settings,
  name: HostName,
  typed: string | null,
  model?: string,
): Promise<ChosenHost> {
  if (name === "api") {
    const settings = {
      program: set["hosts.api.base_url"] ?? "",
      model: model ?? set["hosts.api.model"] ?? null,
      args: [],
    };
    return {
      choice: { name, command: null },
      host: await loadHost(name),
      settings,
      missing: apiFault(settings, context.env),
    };
  }
  const command = takesCommand(name) ? typed : null;
  const program = takesCommand(name) ? (command ?? set[`hosts.${name}.command`]) : pathOf(context, set, name);
  if (takesCommand(name) && program === undefined) {
    throw badInput(
      "missing_value",
      `The ${name} host has no command.`,
      "Give one with --host-command CMD, or as the fallback with --fallback-command CMD.",
    );
  }
  const settings = {
    program: program ?? "",
    model: model ?? set[`hosts.${name}.model`] ?? null,
    args: set[`hosts.${name}.args`] ?? [],
  };
  const missing = takesCommand(name) || program ? null : notInstalled(name);
  return { choice: { name, command }, host: await loadHost(name), settings, missing };
}

function known(choice: HostChoice | null | undefined): HostName | undefined {
  return HOST_NAMES.find((name) => name === choice?.name);
}

/** A script is no ACP agent, so a command is kept only for the host that it was given to. */
function commandFor(name: HostName | undefined, ...earlier: (HostChoice | null | undefined)[]): string | null {
  return earlier.find((choice) => choice?.name === name && choice?.command)?.command ?? null;
}

function installed(context: Context, set: Settings): HostName[] {
  return AGENT_CLIS.filter((cli) => pathOf(context, set, cli));
}

/** An owner who chose a script of their own is not billed by a host that merely happens to be installed. */
function installedBeside(context: Context, set: Settings, own: string | undefined): HostName[] {
  return takesCommand(own) ? [] : installed(context, set).filter((name) => name !== own);
}

/** Pawl picks no ACP agent by itself, but tells of one that is there. */
function noHost(context: Context, set: Settings, role: "host" | "reviewer"): PawlError {
  const preset = ACP_PRESETS.find((cli) => pathOf(context, set, cli));
  const installs = AGENT_CLIS.map((cli) => INSTALL_HINT[cli]).join(", or ");
  const hint = preset
    ? `To use ${preset}, which is installed, add: --${role} ${preset}`
    : `Install one (${installs}), or give any program with --${role}-command CMD.`;
  return refusal("no_host", "Neither Claude Code nor Codex is on PATH.", hint);
}

function withTools(chosen: ChosenHost): ChosenHost {
  if (chosen.host.hasTools) return chosen;
  const hint = "Name another to do the work. This one can draft, and judge with: --reviewer api";
  throw badInput("bad_value", `The ${chosen.choice.name} host has no tools, so it cannot take a turn of work.`, hint);
}

/** By the flags, then the goal's last hosts, then the owner's settings, then what is installed. */
export async function chooseHosts(
  context: Context,
  input: HostInput,
  last: (Pick<Goal, "host" | "fallback"> & { capability?: Pick<Mandate, "isHostless"> | null }) | undefined,
  maxCostUsd: number | null,
): Promise<ChosenHosts> {
  const [flagged, flaggedFallback] = hostsNamed(input);
  const set = await readSettings(context);
  // Should such a goal need a turn after all, a gate says that this host is missing.
  const spare = last?.capability?.isHostless ? AGENT_CLIS[0] : undefined;
  const name = flagged ?? known(last?.host) ?? set.host ?? installed(context, set)[0] ?? spare;
  if (name === undefined) throw noHost(context, set, "host");
  const first = withTools(
    await load(context, set, name, input.host_command ?? commandFor(name, last?.host), input.model),
  );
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
  const fallback = withTools(
    await load(context, set, other, input.fallback_command ?? commandFor(other, last?.fallback)),
  );
  if (flaggedFallback) underCap([fallback], maxCostUsd);
  if (underCap([first, fallback], maxCostUsd).length > 1) return [first, fallback];
  context.report({ type: "warning", text: `${other} reports no cost, so it is no fallback under a cost cap.` });
  return [first];
}

/** By the flags, then the host that drafted last, the owner's settings, the goal's own host, what is installed, or a key. */
export async function chooseDrafter(
  context: Context,
  input: DrafterInput,
  goal: Goal | undefined,
): Promise<ChosenHost> {
  const [set, last] = [await readSettings(context), goal?.drafting?.drafter];
  const name =
    hostsNamed(input)[0] ??
    known(last) ??
    set.draft_host ??
    known(goal?.host) ??
    set.host ??
    installed(context, set)[0];
  const command = input.host_command ?? commandFor(name, last, goal?.host);
  const chosen = await load(
    context,
    set,
    name ?? "api",
    command,
    input.model ?? (name === last?.name ? (last?.model ?? undefined) : undefined),
  );
  if (chosen.missing === null) return chosen;
  if (name) throw refusal("no_host", chosen.missing, "Or name another host with --host or --host-command.");
  const hint = "Install one, set ANTHROPIC_API_KEY or OPENAI_API_KEY, or give any program with --host-command CMD.";
  throw refusal("no_host", "Neither Claude Code nor Codex is on PATH, and there is no key for a model.", hint);
}

/** Who may judge a review criterion, the best first: the one named, or else another host than the one that works. */
export async function reviewersFor(
  context: Context,
  goal: Goal,
  [first, fallback]: ChosenHosts,
): Promise<ChosenHost[]> {
  const set = await readSettings(context);
  const name =
    known(goal.reviewer) ??
    set.reviewer ??
    known(fallback?.choice) ??
    installedBeside(context, set, first.choice.name)[0] ??
    (set["hosts.api.model"] ? "api" : undefined);
  const command = commandFor(name, goal.reviewer, fallback?.choice, first.choice);
  const all = [name && (await load(context, set, name, command)), first, fallback].flatMap((each) => each || []);
  return all.filter(({ host }) => goal.quota.maxCostUsd === null || host.reportsCost);
}

/** A host that was chosen earlier, with the owner's settings as they are now. */
export async function hostFor(context: Context, choice: HostChoice): Promise<ChosenHost> {
  return load(context, await readSettings(context), known(choice) ?? "shell", choice.command);
}

/**
 * The hosts that review side by side: those named, or else the owner's reviewer and all that are installed. `worker`
 * is the host that fixes, which comes last. Each must be able to start, and to keep to the cost cap.
 */
export async function choosePanel(
  context: Context,
  named: readonly HostChoice[],
  worker: HostChoice | null,
  maxCostUsd: number | null,
): Promise<HostChoice[]> {
  const set = await readSettings(context);
  const own = worker?.name ?? set.host;
  const names = [...new Set([set.reviewer ?? [], installedBeside(context, set, own), own ?? []].flat())];
  const choices =
    named.length > 0 ? named : names.map((name) => (name === worker?.name ? worker : { name, command: null }));
  const all = await Promise.all(choices.map((choice) => hostFor(context, choice)));
  const panel = named.length > 0 ? all : all.filter(({ host }) => maxCostUsd === null || host.reportsCost);
  for (const chosen of panel) {
    underCap([chosen], maxCostUsd);
    if (chosen.missing !== null)
      throw refusal("no_host", chosen.missing, "Or name another with --reviewer or --reviewer-command.");
  }
  if (panel.length > 0) return panel.map(({ choice }) => choice);
  throw noHost(context, set, "reviewer");
}
