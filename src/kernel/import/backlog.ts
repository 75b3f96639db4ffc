import type { Contract } from "../contract.ts";
import { badInput, type PawlError } from "../errors.ts";
import type { Quota } from "../quota.ts";

export interface Place {
  file: string;
  line: number;
}

/** An item, or its key. */
export type Ref = Item | string;

/** What makes an item a question for the owner. It also holds the items that come after it. */
export interface ItemGate {
  holds: readonly Ref[] | "goal";
  kind: string | null;
  /** It asks for leave, and not for a fact. */
  isApproval: boolean;
}

/** One entry of another tool's backlog, which becomes a todo or a gate. */
export interface Item extends Place {
  /** Its id in the source. Without one, it is known by its title. */
  key: string | undefined;
  title: string;
  detail: string;
  status: "open" | "done" | "cancelled";
  /** Why it cannot go ahead. */
  parked?: string | undefined;
  priority?: number | undefined;
  for?: "agent" | "owner";
  paths?: string[];
  covers?: string[];
  restUntil?: number | undefined;
  closedAt?: number | undefined;
  /** What the source says that it waits for. */
  after?: readonly Ref[];
  /** What it waits for by its place in the source. These give way where they would make a cycle. */
  inferred?: readonly Ref[];
  /** A parent waits for its children, and they wait for what it waits for. */
  parent?: Ref | undefined;
  gate?: ItemGate | undefined;
}

/** Slots that the other tool charged, less those that it voided. */
export interface Spend {
  key: string;
  at: number;
  slots: number;
  agent: string;
  title: string;
}

export type Terms = Pick<Contract, "criteria" | "guards" | "authoritySources" | "scope">;

/** One goal's worth of another tool's work. It holds no command. */
export interface Backlog {
  /** What the source calls it, from which its goal's id is made. */
  name: string;
  /** What tells it from the other backlogs of its format, when it is imported again. */
  origin: string;
  objective: string;
  items: Item[];
  /** Among several backlogs, this one takes `--id` as it is. */
  isMain?: boolean;
  terms?: Partial<Terms>;
  quota?: Partial<Quota>;
  handoff?: string | undefined;
  agents?: string[];
  spends?: Spend[];
}

export function placed({ file, line }: Place, sentence: string): string {
  return `${file}, line ${line}: ${sentence}`;
}

export function badSource(place: Place, sentence: string, code = "bad_import"): PawlError {
  return badInput(code, placed(place, sentence), "Nothing was imported. Mend the file and import it again.");
}
