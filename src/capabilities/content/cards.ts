import type { ProposedGate } from "../../kernel/capability/capability.ts";
import type { ProposedEffect } from "../../kernel/capability/outside.ts";
import { clip, oneLine, some } from "../../kernel/text.ts";
import { callsFor } from "./destination.ts";
import { type Draft, type Piece, pinned, type Stop } from "./piece.ts";
import { unsourced } from "./text.ts";

const MOST_SAID = 10;

const CHOICES = {
  retry: "Fetch it again",
  skip: "Go on without it",
  redraft: "Have it drafted again",
  recheck: "Check and review it again",
  offer: "Put it to me for approval as it is",
  published: "It was published",
  unpublished: "It was not. Put it to me again",
};
export type Choice = keyof typeof CHOICES;

/** No choice takes a text past the leak check. */
export const STOPS: Record<Stop["why"], { title: string; choices: Choice[] }> = {
  source: { title: "A source could not be read. What now?", choices: ["retry", "skip"] },
  undrafted: { title: "No draft came. What now?", choices: ["redraft", "recheck"] },
  unfit: { title: "The text cannot be published as it is. What now?", choices: ["redraft", "recheck"] },
  objections: { title: "The text has not passed its review. What now?", choices: ["redraft", "recheck", "offer"] },
  unreviewed: { title: "No review came. What now?", choices: ["recheck", "redraft", "offer"] },
  rejected: { title: "You rejected the text. What now?", choices: ["redraft", "offer"] },
  failed: { title: "The destination refused the text. What now?", choices: ["offer", "redraft"] },
  abandoned: { title: "The text may have been published. Was it?", choices: ["published", "unpublished"] },
};

function listed(said: readonly string[]): string[] {
  const rest = said.length - MOST_SAID;
  const rows = said.slice(0, MOST_SAID).map((each) => clip(oneLine(each), 500));
  return [...rows.filter(Boolean), ...(rest > 0 ? [`${rest} more are in: pawl content show`] : [])];
}

export function gateOf(piece: Piece, { why, said }: Stop, subject: string, goal: string): ProposedGate {
  const { title, choices } = STOPS[why];
  const isOfUse = (choice: Choice): boolean =>
    choice === "skip"
      ? piece.sources.filter(({ isSkipped }) => !isSkipped).length > 1
      : choice !== "recheck" || piece.draft !== null;
  const options = choices.filter(isOfUse).map((value) => ({ value, label: CHOICES[value] }));
  const asking = { subject, title, options, stakes: "medium" } as const;
  // This answer lets the text be sent again, so it takes no words and cannot be undone.
  if (why === "abandoned")
    return { ...asking, holds: "goal", stakes: "high", detail: "Look at the destination before you answer." };
  const ways = [
    ...(piece.draft ? [`To read it: pawl content show --goal ${goal}`] : []),
    ...(why === "source" ? [] : [`To write it yourself: pawl content edit FILE --goal ${goal}`]),
    ...(why === "failed" ? ["To correct the destination, repeat pawl content start with the right one."] : []),
    `To give it up: pawl goal cancel ${goal}`,
  ];
  const detail = ["A sentence in place of an option guides the next draft.", ...listed(said), ...ways].join("\n");
  return { ...asking, holds: "nothing", detail };
}

export function offerOf(piece: Piece, draft: Draft, subject: string, objective: string): ProposedEffect {
  const { text, claims, objections, number, by } = draft;
  const strange = unsourced(text, [objective, ...piece.guidance, ...pinned(piece).map((source) => source.text)]);
  const detail = [
    ...(draft.passes >= piece.reviewers.length
      ? [`It passed the leak check and its review. Claims with a quote from a source: ${claims.length}.`]
      : ["It passed the leak check, and has NOT passed a review.", ...listed(objections)]),
    ...(by === "agent" ? ["An agent has edited it."] : []),
    ...(strange.length > 0
      ? [`Figures and links that are in no source: ${clip(some(strange, MOST_SAID), 1_000)}`]
      : []),
    "A sentence in place of an option guides the next draft.",
    // A body is one line of JSON, in which a text is hard to read.
    ...(piece.to.send.via === "http" ? ["", text] : []),
  ];
  return {
    subject,
    title: `Publish version ${number} of this text?`,
    detail: detail.join("\n"),
    ...callsFor(piece.to, text),
  };
}
