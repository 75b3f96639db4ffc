import type { Eligibility } from "../../../src/kernel/eligibility.ts";
import type { HostReport } from "../../../src/kernel/host-report.ts";
import type { Caller, GoalEvent } from "../../../src/kernel/slice.ts";
import type { SurveyPlan } from "../../../src/kernel/transitions/survey.ts";
import type { World } from "../world.ts";
import type { Book } from "./book.ts";
import type { Ledger } from "./ledger.ts";

/** What the simulation knows of a message, apart from anything that Pawl made of it. */
export interface Told {
  /** It was sent before, and got an answer. */
  isRepeat?: boolean;
  /** A runner's claim, and whether a host is started for it. */
  startsHost?: boolean;
  /** The turn that the sender holds, or believes that it holds. */
  turn?: string;
  /** A runner's writeback. */
  report?: HostReport;
  /** The tree that a reviewer was shown. */
  shown?: string;
  /** The titles of the questions that it puts. */
  asks?: string[];
  /** The gate that the owner answers. */
  answers?: string;
  /** The owner's policy lets it take any default. */
  takesDefaults?: boolean;
}

/** What the kernel says of a goal to a runner. */
export interface Outlook {
  allowed: Eligibility;
  host: string;
  survey: SurveyPlan | undefined;
}

/** One transaction, and all that an invariant may hold it against. */
export interface Step {
  book: Book;
  books: ReadonlyMap<string, Book>;
  ledger: Ledger;
  world: World;
  now: number;
  caller: Caller;
  told: Told;
  /** Not asked for when the goal is finished, or has a live turn, whose end is a way forward. */
  outlook: Outlook | undefined;
}

/** It throws when it is broken, and may remember earlier steps. */
export type Invariant = (step: Step) => void;

export function must(holds: unknown, otherwise: () => string): asserts holds {
  if (!holds) throw new Error(otherwise());
}

export function mustEqual(found: unknown, expected: unknown, what: string): void {
  const [a, b] = [JSON.stringify(found), JSON.stringify(expected)];
  must(a === b, () => `${what} is ${a}, and should be ${b}.`);
}

export function idsOf(rows: readonly { id: string }[]): string[] {
  return rows.map(({ id }) => id).sort();
}

/** The row that each of this step's events of one type is about. */
export function rowsOf<Row>(book: Book, type: string, table: { all: Map<string, Row> }): [Row, GoalEvent][] {
  const key = type === "goal.moved" || type === "quota.spent" ? "turn" : (type.split(".")[0] ?? "");
  return book.events.flatMap((event) => {
    const row = event.type === type ? table.all.get(String(event.data[key])) : undefined;
    return row ? [[row, event]] : [];
  });
}
