import type { Criterion } from "../kernel/contract.ts";
import { researchFields } from "../kernel/contract.ts";
import { DAY, HOUR, MINUTE, SECOND } from "../kernel/duration.ts";
import { DEFAULT_PRIORITY, PATIENCE } from "../kernel/limits.ts";
import type { Spec, Step } from "../kernel/spec/spec.ts";

function withoutDefaults(values: Record<string, unknown>): object {
  const isSaid = (value: unknown): boolean =>
    value !== null && value !== false && !(Array.isArray(value) && value.length === 0);
  return Object.fromEntries(Object.entries(values).filter(([, value]) => isSaid(value)));
}

/** Unlike `formatDuration`, it loses nothing. */
function exactDuration(ms: number): string {
  const [unit, size] = Object.entries({ d: DAY, h: HOUR, m: MINUTE }).find(([, size]) => ms % size === 0) ?? [
    "s",
    SECOND,
  ];
  return `${ms / size}${unit}`;
}

function criterionOf({ id, text, check, verify, at }: Criterion): object {
  return check === null ? { id, text, verify } : withoutDefaults({ id, text, check, at: at === "end" && at });
}

function stepOf(step: Step): object {
  return withoutDefaults({
    id: step.id,
    goal: step.title,
    depends_on: step.dependsOn,
    expected_output: step.expectedOutput,
    covers: step.covers,
    paths: step.paths,
    check: step.check,
    priority: step.priority !== DEFAULT_PRIORITY && step.priority,
    for: step.for === "owner" && step.for,
  });
}

/** `setup` is always written, since a file without it takes a guess from the project. */
export function goalFileOf(id: string, { contract, steps }: Spec): object {
  const { research, probeEveryMs, checkTimeoutMs } = contract;
  return {
    id,
    goal: contract.objective,
    ...(research && researchFields(research)),
    ...withoutDefaults({
      scope: contract.scope,
      setup: contract.setup ?? "none",
      authority_sources: contract.authoritySources,
      guards: contract.guards,
      allow: contract.allow,
      protect: contract.protect,
      unprotect: contract.unprotect,
      copy: contract.copy,
      probe: contract.probe,
      probe_every: probeEveryMs !== PATIENCE.probeMs && exactDuration(probeEveryMs),
      only_agents: contract.agents,
      check_timeout: checkTimeoutMs !== PATIENCE.checkMs && exactDuration(checkTimeoutMs),
      self_repair: contract.selfRepair,
    }),
    acceptance_criteria: contract.criteria.map(criterionOf),
    plan_steps: steps.map(stepOf),
  };
}
