import { badInput } from "../../kernel/errors.ts";
import { quoted } from "../../kernel/text.ts";

export interface IssueAddress {
  url: string;
  /** As `owner/name`. */
  repo: string;
  number: number;
}

export const PUBLIC_API = "https://api.github.com";

const ISSUE_PATH = /^\/([\w-]{1,100}\/[\w.-]{1,100})\/(issues|pull)\/([1-9]\d{0,9})(?:\/.*)?$/;

/** An address that a token may travel to: encrypted, or on this machine, and with no password in it. */
function safeUrl(given: string): URL | undefined {
  const url = URL.canParse(given) ? new URL(given) : undefined;
  const isLocal = url?.protocol === "http:" && /^(localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname);
  return url && (url.protocol === "https:" || isLocal) && !url.username && !url.password ? url : undefined;
}

/** Takes a link as it is pasted: with no scheme, a comment's anchor or a query. */
export function issueAt(given: string): IssueAddress {
  const link = given.trim();
  const url = safeUrl(link.includes("://") ? link : `https://${link}`);
  const [, repo, kind, number] = ISSUE_PATH.exec(url?.pathname ?? "") ?? [];
  const hint = "Give it as: https://github.com/OWNER/REPO/issues/NUMBER";
  const shown = quoted(withoutPassword(link));
  if (!url || !repo) throw badInput("bad_value", `${shown} is not the https address of a GitHub issue.`, hint);
  if (kind === "pull") throw badInput("bad_value", `${shown} is a pull request, not an issue.`, hint);
  const origin = url.origin.replace("//www.github.com", "//github.com");
  return { url: `${origin}/${repo}/issues/${number}`, repo, number: Number(number) };
}

/** The API that serves an issue: GitHub's own, GitHub Enterprise's, or the one that the owner named. */
export function apiFor({ url }: IssueAddress, named?: string): string {
  const { origin, host } = new URL(url);
  if (named === undefined) return /^github\.com$|\.ghe\.com$/.test(host) ? `https://api.${host}` : `${origin}/api/v3`;
  const api = safeUrl(named);
  if (api) return `${api.origin}${api.pathname}`.replace(/(?<!\/)\/+$/, "");
  throw badInput(
    "bad_value",
    `${quoted(withoutPassword(named))} is not an address that a token can be sent to.`,
    "Give --api-url an https address with no password in it.",
  );
}

export function withoutPassword(url: string): string {
  return url.replace(/^(https?:\/\/)[^/]*@/i, "$1").replace(/^([\w+]+:\/\/[^/:@]*):[^/]*@/, "$1@");
}

/** Whose repository a remote is. Nothing for a folder. */
export function ownerOfRemote(url: string): string | undefined {
  return /^(?:(?:https?|ssh|git):\/\/[^/]+\/|[^/:]+:\/?)([\w-]+)\/[\w.-]+\/?$/.exec(url)?.[1];
}
