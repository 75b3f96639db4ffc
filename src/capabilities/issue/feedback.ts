import { type Feedback, FRESH, type Remark } from "./case.ts";

/** Those who could change the repository themselves. Anyone can comment, and a stranger must not steer an agent. */
const OWN_PEOPLE = ["OWNER", "MEMBER", "COLLABORATOR"];

export function asksForWork({ kind, who, text, association, state }: Remark, trusted: readonly string[]): boolean {
  if (kind !== "review" && kind !== "comment") return kind !== "notice";
  if (text === "" || state === "APPROVED" || state === "DISMISSED") return false;
  // GitHub says of every author how they stand to the repository. A server that does not has no outsiders to tell apart.
  const isOutsider = who.endsWith("[bot]") || (association !== undefined && !OWN_PEOPLE.includes(association));
  return !isOutsider || trusted.some((login) => login.toLowerCase() === who.toLowerCase());
}

/** What is ignored is kept too, so that it is read only once, and counts if its author is trusted later. */
export function feedbackOf(remark: Remark, trusted: readonly string[]): Feedback {
  return { ...remark, ...FRESH, status: asksForWork(remark, trusted) ? "open" : "ignored" };
}

export function titleOf({ kind, who }: Feedback): string {
  if (kind === "ci") return `Mend what failed in CI: ${who}`;
  if (kind === "check") return "Make the checks pass again";
  return kind === "owner" ? "Do what the owner asks" : `Answer a comment by ${who}`;
}
