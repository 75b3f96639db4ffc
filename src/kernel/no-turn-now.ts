import { iso } from "./duration.ts";
import type { Circumstances, Eligibility } from "./eligibility.ts";
import { answer, command, forOwner, waitsUntil } from "./eligibility-answers.ts";
import { hostsOf } from "./goal.ts";
import type { GoalState } from "./goal-state.ts";
import { usedUp } from "./quota.ts";
import { quotaWindow, setAside } from "./quota-window.ts";
import { troubleOf } from "./shared.ts";

interface Asker extends Pick<Circumstances, "agent" | "hosts"> {
  /** The host that the todo names for itself. */
  own?: string;
}

/** What keeps a paid turn from starting, though there is work for it. */
export function noTurnNow(state: GoalState, circumstances: Asker): Eligibility | undefined {
  return noHost(state, circumstances) ?? resting(state) ?? unfocused(state) ?? throttled(state);
}

export function hostsFor({ goal }: GoalState, { hosts, agent, own }: Asker): string[] {
  if (own !== undefined) return [own];
  const { agents } = goal.contract;
  return (hosts ?? (agent === null ? hostsOf(goal) : [])).filter(
    (name) => agents.length === 0 || agents.includes(name),
  );
}

/** The first host that neither rests nor waits to be mended. */
export function readyHost(state: GoalState, circumstances: Asker): string | undefined {
  return hostsFor(state, circumstances).find((host) => {
    const { gate, restUntil } = troubleOf(state.shared(), host);
    return gate === null && restUntil <= state.now;
  });
}

function noHost(state: GoalState, circumstances: Asker): Eligibility | undefined {
  const hosts = hostsFor(state, circumstances).map((name) => ({ name, ...troubleOf(state.shared(), name) }));
  if (hosts.length === 0 || readyHost(state, circumstances) !== undefined) return undefined;
  const [first] = hosts.filter(({ gate }) => gate === null).sort((a, b) => a.restUntil - b.restUntil);
  if (!first) return forOwner(`The ${hosts[0]?.name} host cannot run until the owner mends it.`);
  const why = first.outages > 0 ? "cannot reach its service" : "hit a rate limit";
  return waitsUntil(state, first.restUntil, `The ${first.name} host ${why} and rests`);
}

function unfocused(state: GoalState): Eligibility | undefined {
  const { focus } = state.shared();
  if (!focus || focus === state.goal.id) return undefined;
  return answer("focus_wait", "wait", `The owner has focused on ${focus}.`, "pawl goal focus --clear");
}

function resting(state: GoalState): Eligibility | undefined {
  const { rest } = state.goal;
  return rest && rest.until > state.now ? waitsUntil(state, rest.until, rest.reason) : undefined;
}

function throttled(state: GoalState): Eligibility | undefined {
  const { quota, spent, usedUp: limit, nextEligibleAt: wakeAt } = quotaWindow(state);
  const next = command(state, "quota status");
  if (limit !== null) {
    const reason = `The window's quota is used up: ${limit}.${wakeAt === null ? "" : ` It frees at ${iso(wakeAt)}.`}`;
    return answer("throttled", "wait", reason, next, { wakeAt });
  }
  const { costUsd, tokens } = setAside(state);
  if (!usedUp(quota, { ...spent, costUsd: spent.costUsd + costUsd, tokens: spent.tokens + tokens })) return undefined;
  return answer("throttled", "wait", "The turns that are running may use up the rest of the cap.", next);
}
