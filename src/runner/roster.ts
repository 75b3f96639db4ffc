import type { Goal } from "../kernel/goal.ts";
import type { ChosenHosts } from "../operations/choose-host.ts";
import type { Reader } from "../store/reader.ts";
import type { Served } from "./run-state.ts";
import type { Why } from "./standstill.ts";

/** A goal as the scheduler knows it. */
export interface Member extends Served {
  goal: Goal;
  /** Its last event, its next poll and what goals share, when `goal` was read. */
  stamp: string;
  /** Why it stands still, and for how long that can be believed if the stamp stays. */
  stop: { why: Why; until: number } | null;
  /** The last such reason that the owner was told. */
  told?: string;
  /** Work that the goal's next step depends on, such as a survey, or a turn until it is claimed. */
  waitsFor: Set<{ isTurn: boolean; since: number }>;
}

/** The goals that a run serves. Keeping it current costs three small queries while nothing happens. */
export class Roster {
  readonly members = new Map<string, Member>();
  /** Whether a goal that turns up later is served too. */
  private readonly takes: ((goal: Goal) => boolean) | null;
  private readonly passedOver = new Set<string>();

  constructor(takes: Roster["takes"]) {
    this.takes = takes;
  }

  get isOpen(): boolean {
    return this.takes !== null;
  }

  add(goal: Goal, hosts: ChosenHosts | null): void {
    const fresh = { recheckAt: 0, live: new Set<string>(), stamp: "", stop: null, waitsFor: new Set<never>() };
    this.members.set(goal.id, { id: goal.id, goal, hosts, ...fresh });
  }

  /** Reads again the goals that have changed. Returns those that have a monitor due. */
  async refresh(reader: Reader, isElsewhere: (goal: Goal) => boolean): Promise<Member[]> {
    const active = new Map((await reader.activeGoals()).map(({ id, last_event }) => [id, last_event]));
    const polls = new Map((await reader.pollTimes()).map(({ id, at }) => [id, at]));
    const due = [...polls].flatMap(([id, at]) => (at <= reader.now ? [id] : []));
    const shared = JSON.stringify(await reader.shared());
    for (const id of this.takes ? [...active.keys(), ...due] : []) {
      const goal = this.members.has(id) || this.passedOver.has(id) ? undefined : await reader.goal(id);
      // It is another machine's, until a clone is connected here.
      if (goal && (goal.shared?.remote === null || isElsewhere(goal))) continue;
      if (goal && this.takes?.(goal)) this.add(goal, null);
      else if (goal) this.passedOver.add(id);
    }
    for (const member of this.members.values()) {
      const stamp = `${active.get(member.id)} ${polls.get(member.id)} ${shared}`;
      if (stamp === member.stamp) continue;
      Object.assign(member, { stamp, stop: null, goal: (await reader.goal(member.id)) ?? member.goal });
    }
    return due.flatMap((id) => this.members.get(id) ?? []);
  }
}
