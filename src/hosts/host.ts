import type { HostReport } from "../kernel/host-report.ts";
import type { Role } from "../kernel/turn.ts";
import type { Env } from "../providers/environment.ts";

/** The owner's settings for one host. For the shell host, `program` is a shell command. */
export interface HostSettings {
  program: string;
  model: string | null;
  args: readonly string[];
}

/** One turn, as a host is given it. */
export interface HostJob {
  turn: string;
  role: Role | "draft";
  /** For a turn that only answers, the JSON Schema of its answer. Every key is required, and absence is null. */
  schema?: object | undefined;
  /** For work, more keys of its result, each with its JSON Schema. */
  moreKeys?: Record<string, object> | undefined;
  worktree: string;
  /** The turn's own folder, outside the worktree. It holds the brief, and takes the log and the result. */
  folder: string;
  prompt: string;
  briefFile: string;
  /** The project's own commands and those that the contract allows. */
  commands: readonly string[];
  web: boolean;
  /** What is left of the cost cap. */
  budgetUsd: number | null;
  settings: HostSettings;
  env: Env;
  home: string;
  timeoutMs: number;
  signal: AbortSignal;
  onActivity: (text: string) => void;
}

export interface Host {
  /** A cost cap means nothing on a host that reports no cost. */
  reportsCost: boolean;
  /** Whether the agent answers in a file, and not with its last message. */
  answersInFile: boolean;
  /** Whether it can read and change files. One that cannot only drafts and verifies, from its prompt alone. */
  hasTools: boolean;
  /** For a host that prints events: what a line of its log says that the agent did. */
  activitiesIn?(line: string): string[];
  run(job: HostJob): Promise<HostReport>;
}
