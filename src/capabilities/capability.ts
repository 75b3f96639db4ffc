import type { Call, Reply } from "../kernel/capability/call.ts";
import type { Entry, Errand, Outcome, Proposals } from "../kernel/capability/capability.ts";
import type { GoalView } from "../kernel/capability/goal-view.ts";
import type { EffectResult, EffectStage, Reading } from "../kernel/capability/outside.ts";
import type { Panel } from "../kernel/capability/panel.ts";
import type { Evidence } from "../kernel/evidence.ts";
import type { Gate } from "../kernel/gate.ts";
import type { Translator } from "../kernel/language.ts";
import type { Leak } from "../kernel/leaks/leak.ts";
import type { ErrandBrief } from "../views/briefs/errand-brief.ts";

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
  /** The protected files that differ, were `commands` checks too. A new test is not among them. */
  protectedChanges(from: string, to: string, commands: readonly string[]): Promise<string[]>;
}

/** One run of a check. If setup failed, it is setup's. */
export type CheckRun = Pick<Evidence, "id" | "purpose" | "command" | "exitCode" | "timedOut" | "durationMs" | "output">;

/** What Pawl does for a capability. None of it changes a goal. */
export interface Providers extends Files {
  /** The first of `amount` numbers that are given only once under this name. */
  numbers(name: string, amount: number): Promise<number>;
  /** A check of the goal's that passes before `commit`, and fails twice there once these of its files are added. */
  failsBefore(commit: string, files: readonly string[]): Promise<CheckRun | undefined>;
  /** Runs a command of the owner's on a commit, as a check is run. The run is kept as evidence. */
  check(commit: string, command: string): Promise<CheckRun>;
  /** A digest of these files and folders as a checkout of `commit` has them, with those that are copied in. */
  version(commit: string, paths: readonly string[]): Promise<string>;
  /** What in a text is secret or private, by the owner's settings. */
  leaks(text: string): Promise<Pick<Leak, "line" | "rule">[]>;
  /** The goal's receipt as it stands, in Markdown. */
  receipt(): Promise<string>;
}

export interface Ended<Data> extends Pick<Errand<Data>, "role" | "data" | "subjects"> {
  todo: string;
  /** Null when it was cancelled before any turn. */
  outcome: Outcome | null;
}

/** One of its gates that was decided. The answer is null when the owner has taken it back. */
export type Heard = Pick<Gate, "id" | "subject" | "answer" | "via">;

/** A goal as its capability sees it. What has ended, been heard or arrived is shown until a step has taken it in. */
export interface View<Data = unknown, ErrandData = unknown, Kept extends Entry = Entry> {
  goal: GoalView;
  now: number;
  data: Data;
  entries: Kept[];
  /** The latest entries of the project that this goal does not have. */
  others: Kept[];
  ended: Ended<ErrandData>[];
  heard: Heard[];
  readings: Reading[];
  results: EffectResult[];
  /** The subjects of its live monitors. */
  monitors: string[];
  /** Its effects that have not ended. */
  effects: { subject: string; stage: EffectStage; gate: string; calls: number }[];
}

/** What an errand's work would be, before any check runs on it. */
export interface Offer {
  said: unknown;
  from: string;
  to: string;
}

/** How a goal begins. */
export interface Start<Data> {
  objective: string;
  /** What the capability is to prove. */
  criterion: string;
  data: Data;
  /** The variables that hold its secrets. The goal's hosts and checks do not get them. */
  credentials?: string[];
  /** It may never need a turn, so it runs where no host is installed. */
  isHostless?: boolean;
}

/** What a provider has to make one call with. */
export interface Surroundings {
  /** It is an effect's call, which is meant to change something. */
  writes: boolean;
  /** The same for every call of one monitor or one effect. */
  key: string;
  /** For a monitor, its last reply that was `pending`. For reading back, what sending gave. */
  last: Reply | null;
  /** The values of the call's `credentials`. */
  secrets: Record<string, string>;
  /** Fires when the call's time is up. */
  signal: AbortSignal;
  /** Runs a program in the project, with the call's secrets and no model keys. */
  run(
    argv: readonly string[],
    options?: { input?: string; env?: Record<string, string> },
  ): Promise<{ exitCode: number | null; stdout: string; stderr: string }>;
}

/** Calls the outside and reports what it saw. It decides nothing. */
export interface Provider<Wanted extends Call = Call> {
  /** All of a call that the owner must see to approve it. */
  describe(call: Wanted): string;
  call(call: Wanted, surroundings: Surroundings): Promise<Reply>;
}

type Awaitable<Value> = Value | Promise<Value>;

/** One domain's rules. It turns what it is shown into proposals, and never schedules, claims or writes. */
export interface Capability<Data = unknown, ErrandData = unknown, Kept extends Entry = Entry> {
  name: string;
  summary: string;
  /** For `pawl capability start`, with what `--set` gave. It throws for a setting that is wrong. */
  start?(settings: Record<string, string>): Awaitable<Start<Data>>;
  /** Takes in what has ended, been heard or arrived, and says what comes next. It may be run again on the same view. */
  step(view: View<Data, ErrandData, Kept>, providers: Providers): Awaitable<Proposals<Data, ErrandData, Kept>>;
  /** Takes in the owner's answers the moment that they are given, in place of `step`. It must be quick. */
  hear?(view: View<Data, ErrandData, Kept>): Proposals<Data, ErrandData, Kept>;
  /** Needed by one that proposes errands. */
  brief?(errand: ErrandData, view: View<Data, ErrandData, Kept>, files: Files): Awaitable<ErrandBrief>;
  /** Reads what a host said into what is kept of it, or says what is wrong with it. `roots` are where its paths may start. */
  read?(errand: ErrandData, said: unknown, roots: readonly string[]): { value: unknown } | { fault: string };
  /** Why work must not be accepted, whatever the checks say. */
  object?(
    errand: ErrandData,
    view: View<Data, ErrandData, Kept>,
    offer: Offer,
    files: Files,
  ): Awaitable<string | undefined>;
  /** The subject and trailers of its commit. */
  describe?(errand: ErrandData, said: unknown): { subject: string; trailers: string[] };
  /** Where its goal stands. */
  show?(view: View<Data, ErrandData, Kept>, t: Translator): Panel[];
  /** Files for `.pawl/` that show the entries of a project, and of each goal, by name. */
  pages?(entries: readonly Kept[]): Record<string, string>;
  /** More ways to call the outside, by their `via`. */
  providers?: Record<string, Provider>;
}

export function defineCapability<Data = unknown, ErrandData = unknown, Kept extends Entry = Entry>(
  capability: Capability<Data, ErrandData, Kept>,
): Capability<Data, ErrandData, Kept> {
  return capability;
}
