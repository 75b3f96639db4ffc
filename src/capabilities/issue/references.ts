import type { IssueAddress } from "./address.ts";

const REFERENCE =
  /(\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s+)?(?<![\w./-])(?:([\w.-]+\/[\w.-]+)?#|gh-|https?:\/\/[^/\s]+\/([\w.-]+\/[\w.-]+)\/issues\/)(\d+)\b/gi;

/** The issues that a text in `repo` refers to, each as `owner/name#number`, and whether GitHub would close it for that. */
export function referencesIn(text: string, repo: string): { to: string; closes: boolean }[] {
  return Array.from(text.matchAll(REFERENCE), ([, keyword, short, long, number]) => ({
    to: `${short ?? long ?? repo}#${number}`.toLowerCase(),
    closes: keyword !== undefined,
  }));
}

export function closedBy(text: string, repo: string): string[] {
  return referencesIn(text, repo).flatMap(({ to, closes }) => (closes ? to : []));
}

export function referenceTo({ repo, number }: IssueAddress): string {
  return `${repo}#${number}`.toLowerCase();
}

/** Someone's words, made unable to mention anyone, refer to an issue or hide what follows, even in a commit's message. */
export function defused(text: string): string {
  return text.replace(/@(?=\w)|#(?=\d)|\bgh-(?=\d)|\/(?:issues|pull)\/(?=\d)|<!(?=--)/gi, "$& ");
}
