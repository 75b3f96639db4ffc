import { HOST_NAMES, type HostName } from "../hosts/names.ts";
import { badInput } from "../kernel/errors.ts";
import { choice, command, duration, number, optional, text } from "./fields.ts";
import type { Parsed } from "./operation.ts";

export const drafterFields = {
  host: optional(choice("Who drafts (default: the last one, your setting, the first installed, or api)", HOST_NAMES)),
  host_command: optional(command("Any program as the model: the prompt comes on stdin")),
  model: optional(text("NAME", "The model that drafts", 200)),
};
export type DrafterInput = Parsed<typeof drafterFields>;

const WORKERS = HOST_NAMES.filter((name) => name !== "api");

const hostFields = {
  host: optional(
    choice("Who does the turns (default: the goal's last, your setting, or the first installed)", WORKERS),
  ),
  host_command: optional(command("Any program as the agent: the brief comes on stdin")),
  model: optional(text("NAME", "The model for this run", 200)),
  fallback_host: optional(choice("Who takes the turns while that host rests or cannot run", [...WORKERS, "none"])),
  fallback_command: optional(command("Any program as the fallback")),
  reviewer: optional(choice("Who judges review criteria (default: another host, where there is one)", HOST_NAMES)),
  reviewer_command: optional(command("Any program as the reviewer")),
};
export type HostInput = Parsed<typeof hostFields>;

/** How a runner works, whether it is started now or by a service. */
export const runnerFields = {
  ...hostFields,
  parallel: optional(number("N", "Run up to this many turns at once (default 1)", { min: 1, max: 32, whole: true })),
  turn_timeout: optional(duration("How long one turn may take (default 30m)")),
};

function named<Name extends string>(
  flag: string,
  name: Name | undefined,
  command: string | undefined,
): Name | "shell" | undefined {
  if (command === undefined) return name;
  if ((name ?? "shell") === "shell") return "shell";
  throw badInput(
    "bad_usage",
    `${flag} ${name} and ${flag.replace(/-host$/, "")}-command name two hosts.`,
    "Give one of them.",
  );
}

/** Refuses flags that contradict each other, whatever the goal. */
export function hostsNamed(
  input: DrafterInput & Omit<HostInput, "host">,
): [first?: HostName, fallback?: HostName | "none", reviewer?: HostName] {
  return [
    named("--host", input.host, input.host_command),
    named("--fallback-host", input.fallback_host, input.fallback_command),
    named("--reviewer", input.reviewer, input.reviewer_command),
  ];
}
