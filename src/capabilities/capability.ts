import type { Entry, Errand, Outcome, Proposals } from "../kernel/capability.ts";
import type { Evidence } from "../kernel/evidence.ts";
import type { Gate } from "../kernel/gate.ts";
import type { Goal } from "../kernel/goal.ts";
import type { ErrandBrief } from "../views/errand-brief.ts";

/** A project's files, to be read. A `tree` may also be a commit. */
export interface Files {
  /** Each regular file with its size. */
  sizes(tree: string): Promise<Map<string, number>>;
  /** Leaves out those that are not text. */
  texts(tree: string, files: readonly string[]): Promise<Map<string, string>>;
  /** Both sides of a rename are listed. */
  changed(from: string, to: string): Promise<string[]>;
  /** Each changed file's patch, under its new name. */
  patches(from: string, to: string): Promise<Map<string, string>>;
}

/** What Pawl does for a capability. None of it changes a goal. */
export interface Providers extends Files {
  /** The first of `amount` numbers that are given only once under this name. */
  numbers(name: string, amount: number): Promise<number>;
  /** A check of the goal's that passes before `commit`, and fails twice there once these of its files are added. */
  failsBefore(commit: string, files: readonly string[]): Promise<Evidence | undefined>;
}

export interface Ended<Data> extends Omit<Errand<Data>, "outcome"> {
  todo: string;
  /** Null when it was cancelled before any turn. */
  outcome: Outcome | null;
}

/** A goal as its capability sees it. */
export interface View<Data, ErrandData, Kept extends Entry> {
  goal: Goal;
  now: number;
  data: Data;
  entries: Kept[];
  /** The latest entries of the project that this goal does not have. */
  others: Kept[];
  ended: Ended<ErrandData>[];
  heard: Gate[];
}

/** What an errand's work would be, before any check runs on it. */
export interface Offer {
  said: unknown;
  from: string;
  to: string;
}

/** One domain's rules. It turns what it is shown into proposals, and never schedules, claims or writes. */
export interface Capability<Data = unknown, ErrandData = unknown, Kept extends Entry = Entry> {
  /** Takes in the owner's answers. It must be quick. */
  hear(view: View<Data, ErrandData, Kept>): Proposals<Data, ErrandData, Kept>;
  /** Takes in the errands that have ended, and says what comes next. */
  step(view: View<Data, ErrandData, Kept>, providers: Providers): Promise<Proposals<Data, ErrandData, Kept>>;
  brief(errand: ErrandData, view: View<Data, ErrandData, Kept>, files: Files): Promise<ErrandBrief>;
  /** Reads what a host said into what is kept of it, or says what is wrong with it. `roots` are where its paths may start. */
  read(errand: ErrandData, said: unknown, roots: readonly string[]): { value: unknown } | { fault: string };
  /** Why work must not land, whatever the checks say. */
  object(
    errand: ErrandData,
    view: View<Data, ErrandData, Kept>,
    offer: Offer,
    files: Files,
  ): Promise<string | undefined>;
  /** The subject and trailers of its commit. */
  describe(errand: ErrandData, said: unknown): { subject: string; trailers: string[] };
  /** The pages that show its entries, by file name. */
  pages(entries: readonly Kept[]): Record<string, string>;
}
