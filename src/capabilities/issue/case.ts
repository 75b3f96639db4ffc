import type { Edits } from "../../kernel/capability/capability.ts";
import type { View } from "../capability.ts";
import type { IssueAddress } from "./address.ts";

/** Turns that one piece of work gets before the owner is asked. */
export const TRIES = 3;

/** Where the fix goes. */
export interface Route {
  remote: string;
  /** The remote's address for pushes, with no password. */
  url: string;
  /** Whose fork that is. Null for the issue's own repository. */
  owner: string | null;
  base: string;
}

interface Settings {
  issue: IssueAddress;
  /** `token` names a variable. */
  api: { url: string; token: string };
  route: Route;
  everyMs: number;
  /** Logins whose comments count, beside those of the repository's own people. */
  trusted: string[];
  /** The commits at the start that say that they fix the issue. */
  fixedBy: string[];
}

/** An issue as GitHub gave it. Its address is another if it has moved. */
export interface Report extends IssueAddress {
  title: string;
  body: string;
  isClosed: boolean;
  comments: { who: string; text: string }[];
  commentsLeftOut: number;
  /** The pull requests of its repository that refer to it. */
  pulls: Pick<Pull, "url" | "state">[];
  /** Someone has linked a pull request to it by hand. GitHub does not say which. */
  isLinked: boolean;
}

export type PullState = "open" | "merged" | "closed";

export interface Pull {
  number: number;
  url: string;
  state: PullState;
  head: string;
}

/** Tests that Pawl saw fail. */
export interface Reproduction {
  edits: Edits;
  command: string;
  exitCode: number | null;
  /** The end of what the check printed. */
  output: string;
  /** The check failed without them too, and was told apart by what it printed. */
  wasRed: boolean;
  /** A digest of the lines that they add, for each file. */
  files: Record<string, string>;
  /** The owner has accepted a later version, which Pawl did not see fail. */
  isAltered?: boolean;
}

/** Something that was said of the pull request, or that failed on it. */
export interface Remark {
  id: string;
  kind: "ci" | "review" | "comment" | "notice" | "owner" | "check";
  /** Its author's login, or the check's name. */
  who: string;
  text: string;
  url?: string;
  /** A file and line, or for CI the commit. */
  where?: string;
  association?: string;
  /** A review's verdict. */
  state?: string;
}

/** How far one piece of work has come. */
export interface Effort {
  tries: number;
  /** Its last errand, and why that came to nothing. */
  follows: string | null;
  failure: string;
}

export interface Feedback extends Remark, Effort {
  status: "open" | "working" | "changed" | "declined" | "skipped" | "ignored";
  /** What the agent said of it. */
  reply?: string;
}

/** The remote's branch, held against a commit. */
export interface Comparison {
  commit: string;
  /** Null when there is no such branch. */
  tip: string | null;
  /** It has commits that `commit` lacks. */
  isApart: boolean;
  /** The first of those commits, or else of the ones that a push would publish. */
  commits: { id: string; message: string }[];
  total: number;
  /** The remote has no branch of the base's name. */
  lacksBase: boolean;
}

export type Topic =
  "unread" | "existing" | "unreproduced" | "unfixed" | "stuck" | "red" | "altered" | "unsent" | "unwatched" | "closed";

/** One issue's way to a merged pull request. */
export interface Case extends Settings {
  report: Report | null;
  reproduction: Reproduction | null;
  isFixed: boolean;
  /** At the reproduction, and then at the fix. */
  effort: Effort & { isOut: boolean };
  /** The owner's words to the agent. */
  advice: string[];
  /** The last commit on which the checks were seen to pass, and how many in a row have failed. */
  green: string | null;
  reds: number;
  comparison: Comparison | null;
  /** The one effect that is under way, and a digest of the goal's own change at its commit. */
  offer: { subject: string; kind: "merge" | "push" | "open"; commit: string; work: string } | null;
  pushed: string | null;
  /** The digest of the change that needs no push. */
  settled: string | null;
  pull: Pull | null;
  /** The one question that is open, or whose answer has yet to be acted on. */
  question: { subject: string; topic: Topic; answer: string | null } | null;
  /** The monitors whose readings it waits for. One that it withdrew itself also ends in a reading. */
  awaited: string[];
  /** Subjects and ids are made from this. */
  serial: number;
}

/** `subject` is that of its commit. */
export type Task = { subject: string } & ({ kind: "reproduce" | "fix" } | { kind: "feedback"; id: string });

export type CaseView = View<Case, Task, Feedback>;

export const FRESH = { tries: 0, follows: null, failure: "" } as const;

export function newCase(settings: Settings): Case {
  return {
    ...{ ...settings, report: null, reproduction: null, isFixed: false, effort: { ...FRESH, isOut: false } },
    ...{ advice: [], green: null, reds: 0, comparison: null, offer: null, pushed: null, settled: null },
    ...{ pull: null, question: null, awaited: [], serial: 0 },
  };
}

/** The issue where it is now. */
export function addressOf({ report, issue }: Case): IssueAddress {
  return report ? { ...report, url: report.url || issue.url } : issue;
}
