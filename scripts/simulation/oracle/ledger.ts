import type { Quota } from "../../../src/kernel/quota.ts";
import type { GoalEvent } from "../../../src/kernel/slice.ts";
import type { Book } from "./book.ts";
import type { Told } from "./step.ts";

export interface Cost {
  at: number;
  slots: number;
  cents: number;
  tokens: number;
}

interface Account {
  quota: Quota;
  /** By turn. A free one has none. */
  costs: Map<string, Cost>;
}

const DEFAULT_REST_MS = 15 * 60_000;

/** The oracle's own count of what limits a turn, made from the log and from what hosts really said. */
export class Ledger {
  focus: string | null = null;
  private readonly accounts = new Map<string, Account>();
  private readonly rests = new Map<string, number>();
  private readonly hostGates = new Map<string, string>();
  private readonly reported = new Set<string>();

  accountOf({ id, goal }: Book): Account {
    const account = this.accounts.get(id) ?? { quota: goal.quota, costs: new Map() };
    this.accounts.set(id, account);
    return account;
  }

  /** The limit that is used up, leaving out one turn. */
  usedUp(book: Book, now: number, except?: string): string | undefined {
    const { quota, costs } = this.accountOf(book);
    const sum = { turns: 0, slots: 0, cents: 0, tokens: 0 };
    for (const [turn, { at, slots, cents, tokens }] of costs) {
      if (turn === except || now - at >= quota.windowHours * 3_600_000) continue;
      sum.turns += 1;
      sum.slots += slots;
      sum.cents += cents;
      sum.tokens += tokens;
    }
    const most = {
      slots: Math.round((quota.compute * quota.windowHours * 60) / quota.slotMinutes),
      turns: quota.maxTurns,
      cents: quota.maxCostUsd === null ? null : quota.maxCostUsd * 100,
      tokens: quota.maxTokens,
    };
    const over = (["slots", "turns", "cents", "tokens"] as const).find((it) => sum[it] >= (most[it] ?? Infinity));
    return over && `${sum[over]} of ${most[over]} ${over} are spent`;
  }

  isAway(host: string, now: number): boolean {
    return (this.rests.get(host) ?? 0) > now || this.hostGates.has(host);
  }

  enter(book: Book, told: Told, now: number): void {
    for (const event of book.events) this.note(book, event, told);
    const turn = book.turns.all.get(told.turn ?? "");
    if (!told.report || !turn?.wroteBack || this.reported.has(turn.id)) return;
    this.reported.add(turn.id);
    const { usage, end } = told.report;
    const tokens = (usage.inputTokens ?? 0) + (usage.outputTokens ?? 0);
    Object.assign(this.accountOf(book).costs.get(turn.id) ?? {}, { cents: (usage.costUsd ?? 0) * 100, tokens });
    const isHeard = turn.resultKind === "wait" && book.events.some(({ data }) => data.turn === turn.id);
    if (end.kind === "rate_limited" && isHeard) this.rest(turn.agent, end.retryAt ?? now + DEFAULT_REST_MS);
  }

  private rest(host: string, until: number): void {
    this.rests.set(host, Math.max(until, this.rests.get(host) ?? 0));
  }

  private note(book: Book, { type, at, data }: GoalEvent, told: Told): void {
    const account = this.accountOf(book);
    const [turn, gate] = [book.turns.all.get(String(data.turn)), book.gates.all.get(String(data.gate))];
    const cost = account.costs.get(String(data.turn));
    if (type === "goal.added" || type === "quota.set") account.quota = data.quota as Quota;
    if (type === "turn.started" && turn && told.startsHost !== false)
      account.costs.set(turn.id, { at, slots: 1, cents: 0, tokens: 0 });
    if (type === "turn.ended" && cost) Object.assign(cost, { at: turn?.endedAt, slots: data.slots });
    if (type === "quota.spent" && cost) cost.slots = Number(data.slots);
    if (type === "goal.focused") this.focus = book.id;
    if (type === "goal.unfocused") this.focus = null;
    if (type === "host.rested") this.rest(String(data.host), Number(data.until));
    if (type === "host.woken") this.rests.delete(String(data.host));
    if (gate?.cause !== "host" || gate.subject === "shell") return;
    if (type === "gate.opened") this.hostGates.set(gate.subject, gate.id);
    else if (type !== "gate.snoozed" && this.hostGates.delete(gate.subject)) this.rests.delete(gate.subject);
  }
}
