import type { ProposedGate } from "../../kernel/capability/capability.ts";
import { options } from "../../kernel/transitions/own-gates.ts";
import { lines } from "../../views/layout.ts";
import { addressOf, type Case, type Report, type Topic } from "./case.ts";
import { referenceTo } from "./references.ts";

type Card = [title: string, lead: string, choices: Record<string, string>];

const LEAVE = { leave: "Leave the issue as it is, and cancel the goal" };
const RETRY = { retry: "Try again" };
const GUIDED = { retry: "Try again. Or answer in words, which reach the agent" };

/** Words could be taken for either answer to these, and no agent is there to read them. */
const WORDLESS: readonly Topic[] = ["unread", "existing", "unwatched", "closed"];

function cardsOf(data: Case): Record<Topic, Card> {
  const [issue, { token }] = [referenceTo(addressOf(data)), data.api];
  const hold: Card[2] = data.pull ? { hold: "Push nothing for now, and keep watching" } : {};
  const access = `Check the address, and that the token in ${token} is valid and may read the repository.`;
  return {
    unread: [`${issue} cannot be read. Try again?`, access, { ...RETRY, ...LEAVE }],
    existing: [
      `${issue} may be dealt with already. Work on it anyway?`,
      "No turn has been spent.",
      { go: "Reproduce and fix it", ...LEAVE },
    ],
    unreproduced: [
      `${issue} could not be reproduced. What is missing?`,
      "Pawl fixes only what it has seen a test fail for.",
      { ...GUIDED, ...LEAVE },
    ],
    unfixed: [
      `${issue} is reproduced, and no fix passes. How should it go on?`,
      "The last attempt:",
      { ...GUIDED, reproduce: "The test is wrong. Write another", ...LEAVE },
    ],
    stuck: [
      `Feedback on the fix for ${issue} is not dealt with. How should it go on?`,
      "The last attempt:",
      { ...GUIDED, skip: "Go on without it" },
    ],
    red: [
      `A check keeps failing on the fix for ${issue}. How should it go on?`,
      "Nothing is pushed while it fails.",
      { ...GUIDED, ...hold, ...LEAVE },
    ],
    altered: [
      `The test that reproduces ${issue} has changed. Keep the change?`,
      "Pawl has not seen this version fail.",
      { restore: "Have the test put back", accept: "Keep it as it is now" },
    ],
    unsent: [
      `The fix for ${issue} was not sent. How should it go on?`,
      "For another remote or base, run pawl issue fix again with --remote or --base.",
      { retry: "Offer it again. Or say in words what to change first", ...hold, ...LEAVE },
    ],
    unwatched: [`The pull request for ${issue} is no longer watched. Watch it again?`, access, { ...RETRY, ...LEAVE }],
    closed: [
      `The pull request for ${issue} was closed, and not merged. What now?`,
      "The fix stays on the goal's branch.",
      { retry: "It is open again. Keep watching", ...LEAVE },
    ],
  };
}

export function cardFor(topic: Topic, data: Case, facts: string): Omit<ProposedGate, "subject"> {
  const [title, lead, choices] = cardsOf(data)[topic];
  const holds = WORDLESS.includes(topic) ? "goal" : "nothing";
  return { title, detail: lines(lead, facts).trimEnd(), options: options(choices), holds };
}

/** What suggests that the work is not needed, or not here. */
export function signsOfAFix({ issue, fixedBy }: Case, report: Report): string[] {
  const pulls = report.pulls.filter(({ state }) => state !== "closed");
  const signs = [
    report.isClosed && "The issue is closed.",
    referenceTo(report) !== referenceTo(issue) && `The issue has moved: ${report.url}`,
    ...pulls.map(({ url, state }) =>
      state === "open" ? `An open pull request refers to it: ${url}` : `A merged pull request refers to it: ${url}`,
    ),
    report.isLinked && pulls.length === 0 && "A pull request is linked to it.",
    ...fixedBy.map((commit) => `A commit says that it fixes it: ${commit}`),
  ];
  return [...new Set(signs.filter((sign) => sign !== false))];
}
