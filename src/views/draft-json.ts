import type { ContractError } from "../kernel/contract.ts";
import type { Translator } from "../kernel/language.ts";
import type { Source } from "../kernel/spec/draft.ts";
import type { Change } from "../kernel/spec/terms.ts";
import type { Card } from "./gate-json.ts";
import type { GoalStateJson } from "./goal-json.ts";
import { cardText } from "./inbox-text.ts";
import { lines, quotation } from "./layout.ts";
import { line } from "./plain.ts";

export interface DraftJson {
  revision: number;
  /** As a goal file. */
  file: object;
  /** Who each of that file's keys came from. */
  sources: Record<string, Source>;
  assumptions: string[];
  /** All that confirming lets Pawl run, and what hosts may use beside them. */
  commands: string[];
  allow: string[];
  /** For an amendment, how it differs from the contract. */
  changes: Change[] | null;
}

export interface Drafted {
  goal: GoalStateJson;
  errors: ContractError[];
  /** Null once nothing waits to be confirmed. */
  draft: DraftJson | null;
  /** What the owner is asked: to clarify, or to confirm. */
  cards: Card[];
}

export function draftedText({ goal, errors, draft, cards }: Drafted, t: Translator): string {
  const { id } = goal;
  if (!draft) return lines(`${id}: ${line(t.known(goal.reason), 300)}`, t`Next: ${goal.next}`);
  if (errors.length > 0) {
    return lines(
      t`Revision ${draft.revision} of ${id} needs clarifying.`,
      cards.map((card) => ["", cardText(card, t)]),
      "",
      t`Next: pawl inbox, or say it all at once: pawl goal clarify ${id} TEXT`,
    );
  }
  return lines(
    t`Revision ${draft.revision} of ${id} is ready. Nothing of it runs until you confirm it.`,
    quotation(cards[0]?.must_know ?? ""),
    t`Next: pawl goal confirm ${id}, or change it: pawl goal clarify ${id} TEXT`,
  );
}
