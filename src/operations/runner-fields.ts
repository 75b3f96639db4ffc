import { HOST_NAMES, type HostName, takesCommand } from "../hosts/names.ts";
import { badInput } from "../kernel/errors.ts";
import type { HostChoice } from "../kernel/goal.ts";
import { SIZE } from "../kernel/limits.ts";
import { choice, command, duration, number, oneOrMore, optional, text } from "./fields.ts";
import type { Parsed } from "./operation.ts";

export const drafterFields = {
  host: optional(choice("Who drafts (default: the last one, your setting, the first installed, or api)", HOST_NAMES)),
  host_command: optional(command("Any program as the model: the prompt comes on stdin, or over ACP with --host acp")),
  model: optional(text("NAME", "The model that drafts", 200)),
};
export type DrafterInput = Parsed<typeof drafterFields>;

const WORKERS = HOST_NAMES.filter((name) => name !== "api");

export const reviewerFields = {
  reviewer: oneOrMore(choice("Who reviews (default: another host, where there is one)", HOST_NAMES), SIZE.liveErrands),
  reviewer_command: oneOrMore(command("Any program as a reviewer"), SIZE.liveErrands),
};
export type ReviewerInput = Parsed<typeof reviewerFields>;

const hostFields = {
  host: optional(
    choice(
      "Who does the turns (default: the goal's last, your setting, or the first installed); cursor is untested",
      WORKERS,
    ),
  ),
  host_command: optional(command("Any program as the agent: the brief comes on stdin, or over ACP with --host acp")),
  model: optional(text("NAME", "The model for this run", 200)),
  fallback_host: optional(choice("Who takes the turns while that host rests or cannot run", [...WORKERS, "none"])),
  fallback_command: optional(command("Any program as the fallback")),
  ...reviewerFields,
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
  if (name === undefined || takesCommand(name)) return name ?? "shell";
  throw badInput(
    "bad_usage",
    `${flag} ${name} and ${flag.replace(/-host$/, "")}-command name two hosts.`,
    "Give one of them.",
  );
}

/** Refuses flags that contradict each other, whatever the goal. */
export function hostsNamed(
  input: DrafterInput & Omit<HostInput, "host">,
): [first?: HostName, fallback?: HostName | "none"] {
  return [
    named("--host", input.host, input.host_command),
    named("--fallback-host", input.fallback_host, input.fallback_command),
  ];
}

/** Beside a command, `--reviewer shell` or else `--reviewer acp` only says what that is. */
export function reviewersNamed({ reviewer = [], reviewer_command = [] }: ReviewerInput): HostChoice[] {
  const kind = reviewer.includes("acp") && !reviewer.includes("shell") ? "acp" : "shell";
  const names = reviewer.filter((name) => name !== kind || reviewer_command.length === 0);
  return [
    ...names.map((name) => ({ name, command: null })),
    ...reviewer_command.map((command) => ({ name: kind, command })),
  ];
}
