import { HOUR, SECOND } from "../../src/kernel/duration.ts";
import { eligibility } from "../../src/kernel/eligibility.ts";
import type { GoalState } from "../../src/kernel/goal-state.ts";
import { inOrderOfTurn } from "../../src/kernel/order.ts";
import { startTurn } from "../../src/kernel/transitions/leases.ts";
import { recordPoll, takeDuePolls } from "../../src/kernel/transitions/polls.ts";
import { recordSurvey, type SurveyPlan } from "../../src/kernel/transitions/survey.ts";
import type { Turn } from "../../src/kernel/turn.ts";
import { OWNER } from "../../test/kernel/facts.ts";
import type { Life } from "./life.ts";
import type { Book } from "./oracle/book.ts";
import type { Outlook } from "./oracle/step.ts";
import { runTurn } from "./runner-turn.ts";

const RECHECK_MS = 3 * HOUR;

/** No goal needs this many writes at one instant, unless it goes round in a circle. */
const MOST_AT_ONCE = 200;

/** The loop of `runner/serve.ts`, for all runners together: free slots go to goals in the kernel's order. */
export class Runners {
  private readonly life: Life;
  private readonly leaseMs: number;
  private freeSlots: number;
  /** When a goal's fault is next looked at, by true time. */
  private readonly rechecks = new Map<string, number>();

  constructor(life: Life) {
    this.life = life;
    this.freeSlots = life.dice.pick([1, 2, 2, 3]);
    // Long turns keep every slot contended for 1,000 hours at little cost, and much else happens during each.
    this.leaseMs = this.freeSlots * 6 * HOUR;
  }

  /** Does all that is due now, and says when the store's clock will next make something due. */
  async serve(): Promise<number> {
    const { clock, plane } = this.life;
    for (let moves = 0; await this.move(); moves++)
      if (moves > MOST_AT_ONCE) throw new Error("The runners go round in a circle.");
    const times = this.life.books.flatMap(({ id, goal }) => [
      ...[goal.leaseUntil, goal.pollAt],
      plane.outlooks.get(id)?.allowed.wakeAt,
    ]);
    return Math.min(...times.flatMap((at) => (at && at > clock.now ? at : [])));
  }

  private async move(): Promise<boolean> {
    const { clock, plane, books } = this.life;
    const isDue = (at: number | null | undefined): boolean => (at ?? Number.POSITIVE_INFINITY) <= clock.now;
    for (const book of books) {
      if (isDue(book.goal.leaseUntil)) await plane.write(book, OWNER, () => undefined);
      if (isDue(book.goal.pollAt)) await this.poll(book);
      if (isDue(plane.outlooks.get(book.id)?.allowed.wakeAt)) plane.outlooks.delete(book.id);
    }
    if (this.freeSlots === 0) return false;
    const active = books.filter(({ goal }) => goal.status === "active").map((book) => ({ book, goal: book.goal }));
    for (const { book, place } of inOrderOfTurn(active)) {
      const outlook = await plane.outlook(book);
      if (outlook.survey && (await this.survey(book, outlook.survey))) return true;
      if (outlook.allowed.role === null) continue;
      await this.claim(book, outlook, place);
      // Another runner saw the same a moment ago, and its claim comes second.
      if (this.life.strikes("two runners claim at once", 0.05)) await this.claim(book, outlook, place);
      return true;
    }
    return false;
  }

  private async survey(book: Book, plan: SurveyPlan): Promise<boolean> {
    const { clock, plane, world } = this.life;
    if (book.goal.fault) {
      if ((this.rechecks.get(book.id) ?? 0) > clock.elapsed) return false;
      this.rechecks.set(book.id, clock.elapsed + RECHECK_MS);
    }
    const found = world.survey(book.goal, plan);
    const send = (): Promise<void> => plane.write(book, OWNER, (state) => recordSurvey(state, found, false));
    if (this.life.strikes("survey comes late", 0.04)) clock.after(this.life.dice.between(SECOND, 3 * HOUR), send);
    else await send();
    return true;
  }

  private async claim(book: Book, { allowed, host }: Outlook, place: number): Promise<void> {
    const { life, leaseMs } = this;
    const claim = (state: GoalState): Turn | undefined => {
      const todo = allowed.todo ? state.todo(allowed.todo.id) : undefined;
      const now = eligibility(state, { projectExists: true, agent: host, hosts: [host], todo });
      if (now.role === null || now.role !== allowed.role || now.todo?.id !== todo?.id) return undefined;
      return startTurn(state, { ...now, role: now.role }, { agent: host, host, leaseMs, place });
    };
    const startsHost = !(allowed.role === "work" && allowed.todo?.kept?.unjudged);
    const turn = await life.plane.write(book, OWNER, claim, { startsHost });
    if (!turn) return void life.plane.outlooks.delete(book.id);
    this.freeSlots -= 1;
    runTurn(life, book, turn, () => {
      this.freeSlots += 1;
      if (turn.role === "repair") this.rechecks.delete(book.id);
    });
  }

  private async poll(book: Book): Promise<void> {
    const { life } = this;
    for (const { id, until } of (await life.plane.write(book, OWNER, takeDuePolls)) ?? []) {
      const exitCode = life.mayGoWrong(until === "never" ? 0.2 : 0.7) ? life.dice.pick([1, 1, 127]) : 0;
      const found = { exitCode, timedOut: false, durationMs: 0, digest: String(life.dice.between(0, 2)), output: "" };
      await life.plane.write(book, OWNER, (state) => {
        for (const monitor of state.rows("monitor", [id])) recordPoll(state, monitor, found);
      });
    }
  }
}
