import type { IssueAddress } from "./address.ts";

const CLOSING =
  /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s+(?:([\w.-]+\/[\w.-]+)?#|gh-|https?:\/\/[^/\s]+\/([\w.-]+\/[\w.-]+)\/issues\/)(\d+)\b/gi;

/** The issues that GitHub would close for a text in `repo`, each as `owner/name#number`. */
export function closedBy(text: string, repo: string): string[] {
  return Array.from(text.matchAll(CLOSING), ([, short, long, number]) =>
    `${short ?? long ?? repo}#${number}`.toLowerCase(),
  );
}

export function referenceTo({ repo, number }: IssueAddress): string {
  return `${repo}#${number}`.toLowerCase();
}

/** Someone's words, made unable to mention anyone, refer to an issue or hide what follows, even in a commit's message. */
export function defused(text: string): string {
  return text.replace(/@(?=\w)|#(?=\d)|\bgh-(?=\d)|\/(?:issues|pull)\/(?=\d)|<!(?=--)/gi, "$& ");
}
