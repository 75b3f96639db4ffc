import type { Stakes } from "../../src/kernel/attention.ts";
import type { Proof } from "../../src/kernel/proof.ts";
import type { Queue } from "../../src/kernel/todo.ts";
import { mayEdit, type ResultKind, type Role } from "../../src/kernel/turn.ts";
import type { ListedGoal } from "../../src/operations/pages/goals.ts";
import type { TurnRow } from "../../src/operations/pages/rows.ts";
import type { Column } from "../../src/operations/pages/todos.ts";
import type { CriterionJson } from "../../src/views/goal-json.ts";
import { t } from "../lib/language.ts";
import type { Worded } from "./basics.tsx";

export function proofWords(proof: Proof): Worded {
  const words: Record<Proof, Worded> = {
    fresh: [t`Fresh`, "good"],
    stale: [t`Stale`, "warn"],
    failing: [t`Failing`, "bad"],
    none: [t`No proof`, "plain"],
  };
  return words[proof];
}

/** Pawl's own by their names, and any other as its author wrote it. */
export function capabilityWords(name: string): string {
  const words = new Map(
    Object.entries({
      ...{ issue: t`Issue`, experiment: t`Experiment`, benchmark: t`Benchmark` },
      ...{ explore: t`Explore`, content: t`Content`, connector: t`Connector` },
    }),
  );
  return words.get(name) ?? name.replace(/^./, (letter) => letter.toUpperCase());
}

export function judgeWords({ judge, by_rule, capability, proof }: CriterionJson): string {
  if (by_rule) return t`by rule`;
  if (capability !== null && proof === "none") return t`by capability`;
  return { check: t`by check`, review: t`by review`, owner: t`by owner` }[judge];
}

export function proofStory({ proof, judge, red_at_start, by_rule, capability }: CriterionJson): string {
  if (proof === "stale") return t`It held on an older tree, and the work has moved on.`;
  if (capability !== null && by_rule)
    return t`The ${capability} capability judged it by its own rule, from what Pawl saw.`;
  if (capability !== null && proof === "none") return t`The ${capability} capability says when it holds.`;
  if (judge === "owner") return proof === "fresh" ? t`The owner accepted it.` : t`The owner judges it at the end.`;
  if (judge === "review") {
    const fresh = t`A reviewing model accepted it. That is an opinion.`;
    return { fresh, failing: t`A reviewing model refused it.`, none: t`A reviewing model judges it at the end.` }[
      proof
    ];
  }
  const fresh = red_at_start ? t`Failed before the work, passes now.` : t`Passes, as it did before the work.`;
  return { fresh, failing: t`Pawl ran it, and it fails.`, none: t`Pawl has not run it yet.` }[proof];
}

export function goalWords(
  { status, state, actor, unlanded, criteria, is_missing }: ListedGoal,
  isReport: boolean,
): Worded {
  if (status === "cancelled") return [t`Cancelled`, "plain"];
  if (is_missing && unlanded) return [t`Project missing`, "bad"];
  const rests = criteria.length === 0 ? "plain" : criteria.every(({ judge }) => judge === "check") ? "good" : "accent";
  if (status === "done") return [unlanded ? t`Ready to land` : t`Done`, rests];
  if (status !== "active") return [t`Draft`, "warn"];
  if (state === "paused") return [t`Paused`, "plain"];
  if (actor === "owner")
    return state === "blocked_health"
      ? [t`Blocked`, "bad"]
      : [isReport ? t`Waiting for the owner` : t`Needs you`, "warn"];
  if (actor === "agent") return [t`Running`, "accent"];
  if (actor === "runner") return [t`Ready to run`, "plain"];
  return [state === "throttled" ? t`Out of quota` : actor === "clock" ? t`Waiting` : t`Idle`, "plain"];
}

export function actorWords(actor: ListedGoal["actor"]): string {
  return {
    owner: t`You act next`,
    agent: t`Agents at work`,
    runner: t`Waiting for a runner`,
    clock: t`Waiting for time to pass`,
    nobody: t`At rest`,
  }[actor];
}

/** A turn by hand may have a result while its lease still runs. A plan or a review is accepted, and proves nothing. */
export function turnWords({ result_kind, ended_at, is_claim, role }: TurnRow): Worded {
  if (result_kind === null || ended_at === null) return [t`Running`, "accent"];
  if (is_claim) return [t`Accepted on its word`, "plain"];
  const accepted = mayEdit(role) ? "good" : "plain";
  const words: Record<ResultKind, Worded> = {
    validated_completion: [t`Accepted`, accepted],
    validated_progress: [t`Progress accepted`, accepted],
    validation_failed: [t`Refused`, "bad"],
    host_failure: [t`Host failed`, "bad"],
    writeback_failed: [t`Not recorded`, "bad"],
    quota_spend_failed: [t`Not charged`, "bad"],
    user_action_required: [t`Asked the owner`, "warn"],
    repair_required: [t`Needs repair`, "warn"],
    replan_required: [t`Needs a new plan`, "warn"],
    wait: [t`Stopped`, "plain"],
  };
  return words[result_kind];
}

export function roleWords(role: Role): string {
  return { work: t`work`, plan: t`plan`, repair: t`repair`, verify: t`verify`, review: t`review` }[role];
}

/** Only a todo whose check Pawl saw pass has the colour of proof. */
export function todoWords({ queue, verified }: { queue: Queue | null; verified: boolean }): Worded {
  const words: Record<Queue, Worded> = {
    done: verified ? [t`Verified`, "good"] : [t`Claimed, not verified`, "plain"],
    cancelled: [t`Cancelled`, "plain"],
    leased: [t`Running`, "accent"],
    ready: [t`Ready`, "plain"],
    plan: [t`Needs a new plan`, "plain"],
    parked: [t`Parked`, "bad"],
    gated: [t`At a gate`, "warn"],
    owner: [t`For the owner`, "warn"],
    after: [t`Waits for a todo`, "plain"],
    watched: [t`Waits for a monitor`, "plain"],
  };
  return queue === null ? [t`Draft`, "plain"] : words[queue];
}

export function columnWords(column: Column): string {
  return {
    owner: t`Needs you`,
    waiting: t`Waiting`,
    ready: t`Ready`,
    running: t`Running`,
    done: t`Done`,
    cancelled: t`Cancelled`,
  }[column];
}

export function stakesWords(stakes: Stakes): Worded {
  const words: Record<Stakes, Worded> = {
    high: [t`High stakes`, "bad"],
    medium: [t`Medium stakes`, "warn"],
    low: [t`Low stakes`, "plain"],
  };
  return words[stakes];
}

/** The names of a contract's terms, as the kernel gives them. */
export function termWords(name: string): string {
  const words = new Map(
    Object.entries({
      ...{ Objective: t`Objective`, Targets: t`Targets`, Dimensions: t`Dimensions`, "As of": t`As of` },
      ...{ Sources: t`Sources`, Format: t`Format`, Audience: t`Audience`, Setup: t`Setup`, Scope: t`Scope` },
      ...{ "By a check": t`By a check`, "By a slow check": t`By a slow check`, "By a reviewer": t`By a reviewer` },
      ...{ "By you": t`By the owner`, Probe: t`Probe`, Protects: t`Protects`, Guards: t`Guards`, Step: t`Step` },
      ...{ "Does not protect": t`Does not protect`, "Hosts may use": t`Hosts may use`, "Only for": t`Only for` },
      ...{ "Files to copy": t`Files to copy`, "Authority sources": t`Authority sources` },
      ...{ "Check timeout": t`Check timeout`, "Self-repair": t`Self-repair`, "Your step": t`The owner's step` },
    }),
  );
  return words.get(name) ?? name;
}
