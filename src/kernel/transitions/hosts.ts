import type { Gate } from "../gate.ts";
import { type HostChoice, hostsOf } from "../goal.ts";
import type { GoalState } from "../goal-state.ts";
import { PATIENCE } from "../limits.ts";
import { type HostTrouble, isSharedHost, NO_TROUBLE, troubleOf } from "../shared.ts";
import type { Turn } from "../turn.ts";
import { openGates, raise, withdraw } from "./gates.ts";
import { options } from "./own-gates.ts";

function change(state: GoalState, host: string, changes: Partial<HostTrouble>): void {
  const trouble = { ...troubleOf(state.shared(), host), ...changes };
  state.share({ [`host ${host}`]: JSON.stringify(trouble) === JSON.stringify(NO_TROUBLE) ? null : trouble });
}

/** Another host is not held by the last one's gate or back-off. */
export function useHosts(state: GoalState, host: HostChoice, fallback: HostChoice | null): void {
  const { goal } = state;
  if (JSON.stringify([goal.host, goal.fallback]) === JSON.stringify([host, fallback])) return;
  const isLeft = ({ holds, subject }: Gate): boolean =>
    holds === "goal" || ![host.name, fallback?.name].includes(subject);
  withdraw(state, openGates(state, ["host"]).filter(isLeft), "Another host was chosen.");
  Object.assign(goal, { host, fallback, rest: null });
  state.emit("host.chosen", { host, fallback });
}

/** Rests a host for all goals. A shorter rest never cuts a longer one. */
export function restHost(state: GoalState, host: string, until: number): void {
  change(state, host, { restUntil: Math.max(until, troubleOf(state.shared(), host).restUntil) });
  state.emit("host.rested", { host, until });
}

export function wakeHosts(state: GoalState): void {
  for (const host of hostsOf(state.goal).filter((host) => troubleOf(state.shared(), host).restUntil > state.now)) {
    change(state, host, { restUntil: 0 });
    state.emit("host.woken", { host });
  }
}

/** One gate for a host, however many goals meet it. It holds this goal unless another of its hosts can go on. */
export function raiseHostGate(state: GoalState, host: string, why: string): void {
  const isUsable = (name: string): boolean => troubleOf(state.shared(), name).gate === null;
  if (!isUsable(host)) return;
  const other = isSharedHost(host) ? hostsOf(state.goal).find((name) => name !== host && isUsable(name)) : undefined;
  const title = `The ${host} host cannot run. Mend it, then retry?`;
  const detail = `${why}\n${other ? `Meanwhile ${other} takes this goal's turns.` : "A run with another host needs no answer."}`;
  const asking = { title, detail, options: options({ retry: "It is mended" }) };
  const gate = raise(state, host, { cause: "host", ...asking, stakes: "high" }, other ? "nothing" : "goal");
  if (isSharedHost(host)) change(state, host, { gate: gate.id });
}

/** Backs off tenfold from a second to an hour. Turns that were under way together met one outage, and count once. */
export function noteOutage(state: GoalState, turn: Turn, why: string): void {
  const host = turn.host ?? "";
  const trouble = troubleOf(state.shared(), host);
  if (turn.startedAt < trouble.restUntil) return;
  const outages = trouble.outages + 1;
  change(state, host, { outages });
  if (outages >= PATIENCE.outages) raiseHostGate(state, host, `It has failed ${outages} times in a row. ${why}`);
  else
    restHost(state, host, state.now + Math.min(PATIENCE.backOffMs * 10 ** trouble.outages, PATIENCE.longestBackOffMs));
}

export function noteHostWorks(state: GoalState, { host }: Turn): void {
  if (host !== null && troubleOf(state.shared(), host).outages > 0) change(state, host, { outages: 0 });
}
