import { type Contract, checksAt, criteriaFor } from "../../kernel/contract.ts";
import { SIZE } from "../../kernel/limits.ts";
import { choice, command, duration, given, glob, id, listOrNone, optional, repeated, text } from "../fields.ts";
import type { Parsed } from "../operation.ts";

export const goalIdField = optional(id("ID", "The goal (default: the project's only unfinished one)"));

export const contractFields = {
  check: repeated(command("A command that must pass. Each is a criterion")),
  end_check: repeated(command("A slow check, run only at the start and when no todo is left")),
  scope: repeated(glob("Files that turns may change (default: all)")),
  protect: repeated(glob("More files that a turn may not weaken, beside tests and their settings")),
  unprotect: repeated(glob("Protected files that turns may change freely")),
  probe: optional(command("A command that must succeed in the project for turns to start, or none")),
  probe_every: optional(duration("How often the probe runs (default 5m)")),
  setup: optional(command("What prepares a fresh checkout, or none (default: guessed from the lockfile)")),
  copy: repeated(glob("An ignored file to copy into each worktree, such as .env", "PATH")),
  allow: repeated(text("web|CMD", "What hosts may use beside editing and the goal's own commands", SIZE.command)),
  guard: repeated(text("TEXT", "A rule that reaches every brief", SIZE.title)),
  authority: repeated(text("SOURCE", "A file or URL that outranks the model's memory", SIZE.path)),
  only_agent: repeated(id("NAME", "An agent that may work on it (default: any). A runner's is its host's name")),
  check_timeout: optional(duration("How long a check or setup may take (default 10m)")),
  self_repair: optional(choice("Give a health fault one repair turn before asking you (default off)", ["on", "off"])),
};

/** The parts of a contract that the input replaces. */
export function contractChanges(input: Parsed<typeof contractFields>, old: Contract): Partial<Contract> {
  const [checks, endChecks] = [listOrNone(input.check), listOrNone(input.end_check)];
  const kept = (at: "turn" | "end", moved: string[] = []): string[] =>
    checksAt(old, at).filter((check) => !moved.includes(check));
  return given({
    criteria:
      (checks ?? endChecks) && criteriaFor(checks ?? kept("turn", endChecks), endChecks ?? kept("end"), old.criteria),
    scope: listOrNone(input.scope),
    protect: listOrNone(input.protect),
    unprotect: listOrNone(input.unprotect),
    probe: input.probe === "none" ? null : input.probe,
    probeEveryMs: input.probe_every,
    setup: input.setup === "none" ? null : input.setup,
    copy: listOrNone(input.copy)?.map((path) => path.replace(/^(\.\/)+|(?<!\/)\/+$/g, "")),
    allow: listOrNone(input.allow),
    guards: listOrNone(input.guard),
    authoritySources: listOrNone(input.authority),
    agents: listOrNone(input.only_agent),
    checkTimeoutMs: input.check_timeout,
    selfRepair: input.self_repair && input.self_repair === "on",
  });
}
