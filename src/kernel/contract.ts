import { PATIENCE } from "./limits.ts";
import { globFault } from "./paths.ts";
import { quoted } from "./text.ts";

/** A condition of done that a command proves. */
export interface CheckedCriterion {
  id: string;
  text: string;
  verify: "check";
  check: string;
  /** A slow check runs only at the start and when no todo is left. */
  at: "turn" | "end";
}

/** One that a reviewing model or the owner judges, when no todo is left. */
interface JudgedCriterion {
  id: string;
  text: string;
  verify: "review" | "owner";
  check: null;
  at: "end";
}

export type Criterion = CheckedCriterion | JudgedCriterion;

/** What a research goal must also settle. */
export interface Research {
  targets: string[];
  dimensions: string[];
  asOf: string;
  sourceRequirements: string[];
  deliverableFormat: string;
  audience: string;
}

/** What the owner agreed to. Every change makes a new revision. */
export interface Contract {
  revision: number;
  objective: string;
  criteria: Criterion[];
  research: Research | null;
  /** Globs. None means the whole project. */
  scope: string[];
  /** Globs that are added to the protected files, and taken out of them. */
  protect: string[];
  unprotect: string[];
  setup: string | null;
  /** A command that must succeed in the project for any turn to start. */
  probe: string | null;
  probeEveryMs: number;
  /** Ignored files that are copied from the project into each worktree. */
  copy: string[];
  /** `web`, and commands that hosts may run beside the project's own. */
  allow: string[];
  guards: string[];
  authoritySources: string[];
  /** None means any agent. */
  agents: string[];
  checkTimeoutMs: number;
  selfRepair: boolean;
}

export interface ContractError {
  code: string;
  message: string;
  /** The goal file's key that is at fault, such as `audience` or `plan_steps.P1.expected_output`. */
  field?: string;
}

export function contractErrors(contract: Contract): ContractError[] {
  const errors: ContractError[] = [];
  if (contract.objective.trim() === "") errors.push({ code: "missing_field", message: "The goal has no objective." });
  const ids = contract.criteria.map((criterion) => criterion.id);
  for (const id of new Set(ids.filter((id, index) => ids.indexOf(id) !== index))) {
    errors.push({ code: "duplicate_id", message: `Two criteria are both called ${quoted(id)}.` });
  }
  for (const glob of [...contract.scope, ...contract.protect, ...contract.unprotect, ...contract.copy]) {
    const fault = globFault(glob);
    if (fault) errors.push({ code: "bad_path", message: `The path ${quoted(glob)} ${fault}.` });
  }
  for (const path of contract.copy.filter((path) => /^(\.?|\.git(\/.*)?)$|^!|\*/.test(path))) {
    errors.push({
      code: "bad_path",
      message: `${quoted(path)} cannot be copied; name one file or folder of the project.`,
    });
  }
  return errors;
}

/** The text of a criterion that was given only as its check. */
export function textForCheck(check: string): string {
  return `${check} passes`;
}

export function hasOwnWords({ text, check }: { text: string; check: string | null }): boolean {
  return check === null || text !== textForCheck(check);
}

/** One criterion for each distinct check, and the judged ones as they were. A check that stays keeps its id and text. */
export function criteriaFor(checks: readonly string[], endChecks: readonly string[], old: Criterion[]): Criterion[] {
  let last = lastNumberOf(old);
  const checked = [...new Set([...checks, ...endChecks])].map((check): Criterion => {
    const { id = `C${++last}`, text = textForCheck(check) } = old.find((criterion) => criterion.check === check) ?? {};
    return { id, text, verify: "check", check, at: checks.includes(check) ? "turn" : "end" };
  });
  return [...checked, ...old.filter(({ verify }) => verify !== "check")];
}

/** The highest number in an id, so that a new criterion takes none that is in use. */
export function lastNumberOf(criteria: readonly Criterion[]): number {
  return Math.max(0, ...criteria.map(({ id }) => Number(id.slice(1)) || 0));
}

export function checkedOf({ criteria }: Pick<Contract, "criteria">): CheckedCriterion[] {
  return criteria.filter((criterion) => criterion.verify === "check");
}

/** Whether proof of one is proof of the other. */
export function isSameCriterion(one: Criterion, other: Criterion): boolean {
  return one.verify === other.verify && (one.check ?? one.text) === (other.check ?? other.text);
}

export function checksAt(contract: Contract, at: Criterion["at"]): string[] {
  return checkedOf(contract)
    .filter((criterion) => criterion.at === at)
    .map((criterion) => criterion.check);
}

export function newContract(objective: string, setup: string | null): Contract {
  return {
    revision: 1,
    objective,
    criteria: [],
    research: null,
    scope: [],
    protect: [],
    unprotect: [],
    setup,
    probe: null,
    probeEveryMs: PATIENCE.probeMs,
    copy: [],
    allow: [],
    guards: [],
    authoritySources: [],
    agents: [],
    checkTimeoutMs: PATIENCE.checkMs,
    selfRepair: false,
  };
}

/** Under the keys that a goal file has for them. */
export function researchFields(research: Research): Record<string, string | string[]> {
  const { targets, dimensions, asOf, sourceRequirements, deliverableFormat, audience } = research;
  return {
    targets,
    dimensions,
    as_of: asOf,
    source_requirements: sourceRequirements,
    deliverable_format: deliverableFormat,
    audience,
  };
}

export function allChecks(contract: Contract): string[] {
  return checkedOf(contract).map(({ check }) => check);
}
