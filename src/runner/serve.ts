import { isDeepStrictEqual } from "node:util";
import { hasErrandsOut } from "../kernel/capability/capability.ts";
import { iso, MINUTE, SECOND } from "../kernel/duration.ts";
import { shouldRun } from "../kernel/eligibility.ts";
import { codeOf, messageOf, PawlError } from "../kernel/errors.ts";
import { type Goal, isFinished } from "../kernel/goal.ts";
import { SIZE } from "../kernel/limits.ts";
import { inOrderOfTurn } from "../kernel/order.ts";
import { quoted } from "../kernel/text.ts";
import { jobsLeftElsewhere, takeDuePolls } from "../kernel/transitions/polls.ts";
import { type ChosenHosts, chooseHosts } from "../operations/choose-host.ts";
import { isElsewhere, machineOf } from "../operations/machine.ts";
import { poll } from "../operations/monitor/run-poll.ts";
import type { HostInput } from "../operations/runner-fields.ts";
import { write } from "../operations/write.ts";
import { monitorNews } from "../views/monitor-text.ts";
import type { Stop } from "../views/run-text.ts";
import { Announcer } from "./announcer.ts";
import { begin } from "./begin.ts";
import type { Member, Roster } from "./roster.ts";
import type { Run } from "./run-state.ts";
import { standstill, type Why } from "./standstill.ts";
import { nextStep, type Work } from "./step.ts";
import { inLane, UnderWay } from "./under-way.ts";
import { WorkerRow } from "./worker.ts";

/** While it sleeps it still looks at the store, where an answer or a new todo may end the wait. */
const TICK_MS = 400;

/** A store that tells of its writes is looked at less often, for those that it may have missed. */
const TOLD_TICK_MS = SECOND;

/** How soon what leaves no event in the store is noticed: a commit, a folder that is back, a runner that died. */
const [LOOK_AGAIN_MS, LOOK_FOR_DEAD_MS] = [MINUTE, 2 * SECOND];

/** A goal whose turn it is keeps its place in line while its worktree is made ready, unless that is slow. */
const KEEPS_PLACE_MS = 2 * SECOND;

/** Serves goals by their share, with up to `parallel` turns at once, until none can move. */
export class Scheduler {
  private readonly run: Run;
  private readonly roster: Roster;
  private readonly input: HostInput;
  private readonly underWay = new UnderWay();
  private readonly announcer: Announcer;
  private readonly worker: WorkerRow;
  private slotsTaken = 0;
  private now = 0;
  private failure: { error: unknown } | undefined;
  private announced: string | undefined;
  /** It would stop but for polls that are under way, and so starts no more of them. */
  private isLeaving = false;

  constructor(run: Run, roster: Roster, input: HostInput) {
    this.run = run;
    this.roster = roster;
    this.input = input;
    this.announcer = new Announcer(run.context);
    this.worker = new WorkerRow(run.context);
  }

  async serve(): Promise<Stop> {
    const { signal, store } = this.run.context;
    let stop: Stop | undefined;
    signal?.addEventListener("abort", this.underWay.nudge);
    const stopListening = store.engine.listen?.(this.underWay.nudge);
    while (!stop && !this.isStopping()) {
      stop = await this.tick().catch((error: unknown) => this.fail(null, error));
      if (!stop) await this.underWay.sleep(stopListening ? TOLD_TICK_MS : TICK_MS);
    }
    signal?.removeEventListener("abort", this.underWay.nudge);
    await stopListening?.();
    await this.underWay.settled();
    await this.worker.leave();
    await this.announcer.leave(stop === "turn_limit" ? "pausing" : "leaving");
    if (this.failure) throw this.failure.error;
    return stop ?? "interrupted";
  }

  /** Errands are meant to run side by side. A cap is checked as turns start, so under one fewer start together. */
  private slots(): number {
    const quotas = [...this.roster.members.values()].flatMap(({ goal }) => (hasErrandsOut(goal) ? goal.quota : []));
    const isCapped = quotas.some(({ maxCostUsd, maxTokens }) => (maxCostUsd ?? maxTokens) !== null);
    return this.run.parallel ?? (quotas.length === 0 ? 1 : isCapped ? 2 : SIZE.liveErrands);
  }

  private isStopping(): boolean {
    return this.failure !== undefined || this.run.context.signal?.aborted === true;
  }

  private async tick(): Promise<Stop | undefined> {
    const due = await this.run.context.store.read((reader) => {
      this.now = reader.now;
      return this.roster.refresh(reader, (goal) => isElsewhere(this.run.context, goal));
    });
    for (const member of this.isLeaving ? [] : due) await this.startPolls(member);
    const members = [...this.roster.members.values()];
    this.worker.update(members, this.now);
    for (const member of members) if (member.stop && member.stop.until <= this.now) member.stop = null;

    for (const { member, place } of inOrderOfTurn(members.map((member) => ({ member, goal: member.goal })))) {
      const isNext = [...member.waitsFor].some(({ isTurn, since }) => isTurn && this.now - since < KEEPS_PLACE_MS);
      if (isNext || this.slotsTaken >= this.slots() || this.isStopping()) break;
      if (member.stop || member.waitsFor.size > 0) continue;
      await this.step(member, place).catch((error: unknown) => this.fail(member, error));
      if (!member.stop) break;
    }
    const stops = members.flatMap(({ stop }) => stop?.why ?? []);
    const isStill = this.slotsTaken === 0 && stops.length === members.length && !this.isStopping();
    const stop = isStill ? this.stopOrWait(stops) : undefined;
    const isBlocked = isStill && stops.every(({ wakeAt }) => wakeAt === null || wakeAt - this.now > MINUTE);
    if (!stop)
      this.announcer.consider(isBlocked ? "blocked" : "working", members.map(({ stamp }) => stamp).join(), this.now);
    const wasLeaving = this.isLeaving;
    this.isLeaving = stop !== undefined;
    if (this.isLeaving && !wasLeaving) this.underWay.nudge();
    // One more look, since another process may have written while the goals were read one by one.
    return wasLeaving && this.underWay.size === 0 ? stop : undefined;
  }

  private async step(member: Member, place: number): Promise<void> {
    const { run, now } = this;
    const { goal } = member;
    // The owner may have installed a host, or given the goal another, since they were chosen.
    const isOutdated =
      member.hosts?.some((host) => host?.missing) || !isDeepStrictEqual(member.hosts?.[0].choice, goal.host);
    if (member.hosts && isOutdated && goal.status === "active") member.hosts = await this.hostsFor(run, goal);
    const { hosts } = member;
    const joins: Work = { isTurn: false, start: (run) => this.join(run, member) };
    const atRest: Why = { state: "done", route: "wait", reason: "", wakeAt: null };
    const next = hosts ? await nextStep(run, member, hosts) : goal.status === "active" ? joins : atRest;
    if (next !== "moved" && "start" in next) this.start(member, next, place);
    else if (next !== "moved") {
      const isShared = goal.liveTurns.some((turn) => !member.live.has(turn));
      const again = isFinished(goal) ? Number.POSITIVE_INFINITY : now + (isShared ? LOOK_FOR_DEAD_MS : LOOK_AGAIN_MS);
      member.stop = { why: next, until: Math.min(again, next.wakeAt ?? again) };
      if (this.roster.isOpen && run.watch && next.state !== "done") this.tell(member, next);
      return;
    }
    this.underWay.nudge();
  }

  /** Takes on a goal that the run did not begin with. Nobody is asked anything about it. */
  private async join(run: Run, member: Member): Promise<void> {
    const { id, goal } = member;
    const hosts = await this.hostsFor(run, goal);
    await begin({ ...run, offer: async () => false, withUncommitted: false }, id, hosts, goal);
    member.hosts = hosts;
  }

  private hostsFor({ context }: Run, goal: Goal): Promise<ChosenHosts> {
    return chooseHosts(context, this.input, goal, goal.quota.maxCostUsd);
  }

  private start(member: Member, work: Work, place: number): void {
    const { run, roster } = this;
    const wait = { isTurn: work.isTurn, since: this.now };
    const onClaimed = (): void => {
      member.waitsFor.delete(wait);
      this.underWay.nudge();
    };
    member.waitsFor.add(wait);
    this.slotsTaken += 1;
    this.announced = undefined;
    const own = this.slots() > 1 || roster.isOpen ? inLane(run, member.id) : run;
    this.track(member, work.start(own, { place, onClaimed }), () => {
      member.waitsFor.delete(wait);
      this.slotsTaken -= 1;
    });
  }

  /** Polls take no slot. Only a probe keeps its goal waiting. */
  private async startPolls(member: Member): Promise<void> {
    const { context } = this.run;
    const machine = machineOf(context);
    const [due, left] = await write(
      context,
      member.id,
      (state) => [takeDuePolls(state, machine), jobsLeftElsewhere(state, machine)] as const,
    );
    for (const { title, until } of left) {
      const text = `The job ${quoted(title)} is on another machine, where no runner looks at it. Start one there, or the job starts again here at ${iso(until)}.`;
      context.report({ type: "warning", text });
    }
    for (const monitor of due) {
      const wait = { isTurn: false, since: this.now };
      if (monitor.until === "never") member.waitsFor.add(wait);
      const polled = poll(context, member.goal, monitor).then((after) => {
        const text = monitorNews(monitor, after);
        if (text) context.report({ type: "note", text });
      });
      this.track(member, polled, () => member.waitsFor.delete(wait));
    }
  }

  private track(member: Member, work: Promise<unknown>, release: () => void): void {
    const end = (failure?: { error: unknown }): void => {
      release();
      member.stop = null;
      // A claim that came to nothing gives its turn back to the goals that stopped for lack of one.
      for (const other of this.roster.members.values()) if (other.stop && shouldRun(other.stop.why)) other.stop = null;
      if (failure) this.fail(member, failure.error);
    };
    this.underWay.add(
      work.then(
        () => end(),
        (error: unknown) => end({ error }),
      ),
    );
  }

  /** A run that is left alone, or serves every project, outlives one goal's error and a store that is away. */
  private fail(member: Member | null, error: unknown): undefined {
    const { watch, context } = this.run;
    if (codeOf(error) === "interrupted") return;
    const isFatal = ["store_too_new", "store_damaged", "store_moved"].includes(codeOf(error) ?? "");
    if (isFatal || !(watch || (member && this.roster.isOpen))) {
      this.failure ??= { error };
      return;
    }
    const reason = `${messageOf(error)} ${error instanceof PawlError ? error.hint : ""}`.trim();
    context.report({ type: "warning", text: member ? `${member.id}: ${reason}` : reason });
    const why: Why = { state: "blocked_health", route: "blocked", reason, wakeAt: null };
    if (member) member.stop = { why, until: this.now + LOOK_AGAIN_MS };
  }

  private tell(member: Member, { reason }: Why): void {
    if (member.told === reason || member.live.size > 0) return;
    member.told = reason;
    this.run.context.report({ type: "note", text: `${member.id}: ${reason}` });
  }

  /** With nothing to do: why the run ends, or nothing if it sleeps on. */
  private stopOrWait(stops: readonly Why[]): Stop | undefined {
    const next = standstill(this.run, this.roster.isOpen, stops, this.now);
    if (typeof next === "string") return next;
    if (this.announced !== next.text) this.run.context.report(next);
    this.announced = next.text;
    return undefined;
  }
}
