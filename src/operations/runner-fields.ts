import { HOST_NAMES, type HostName } from "../hosts/names.ts";
import { badInput } from "../kernel/errors.ts";
import { choice, command, duration, number, optional, text } from "./fields.ts";
import type { Parsed } from "./operation.ts";

const hostFields = {
  host: optional(
    choice("Who does the turns (default: the goal's last, your setting, or the first installed)", HOST_NAMES),
  ),
  host_command: optional(command("Any program as the agent: the brief comes on stdin")),
  model: optional(text("NAME", "The model for this run", 200)),
  fallback_host: optional(choice("Who takes the turns while that host rests or cannot run", [...HOST_NAMES, "none"])),
  fallback_command: optional(command("Any program as the fallback")),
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
export function hostsNamed(input: HostInput): [HostName | undefined, HostName | "none" | undefined] {
  return [
    named("--host", input.host, input.host_command),
    named("--fallback-host", input.fallback_host, input.fallback_command),
  ];
}
