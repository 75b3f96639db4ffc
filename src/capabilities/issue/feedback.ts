import { type Feedback, FRESH, type Remark } from "./case.ts";

/** Those who could change the repository themselves. Anyone can comment, and a stranger must not steer an agent. */
const OWN_PEOPLE = ["OWNER", "MEMBER", "COLLABORATOR"];

function asksForWork({ kind, who, text, association = "", state }: Remark, trusted: readonly string[]): boolean {
  if (kind !== "review" && kind !== "comment") return kind !== "notice";
  if (text === "" || state === "APPROVED" || state === "DISMISSED") return false;
  const isOwn = OWN_PEOPLE.includes(association) && !who.endsWith("[bot]");
  return isOwn || trusted.some((login) => login.toLowerCase() === who.toLowerCase());
}

/** What is ignored is kept too, so that it is read only once. */
export function feedbackOf(remark: Remark, trusted: readonly string[]): Feedback {
  if (asksForWork(remark, trusted)) return { ...remark, ...FRESH, status: "open" };
  return { ...remark, ...FRESH, text: remark.text.slice(0, 200), status: "ignored" };
}

export function titleOf({ kind, who }: Feedback): string {
  if (kind === "ci") return `Mend what failed in CI: ${who}`;
  if (kind === "check") return "Make the checks pass again";
  return kind === "owner" ? "Do what the owner asks" : `Answer a comment by ${who}`;
}
