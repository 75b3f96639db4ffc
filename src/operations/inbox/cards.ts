import { inOrderOfNeed } from "../../kernel/attention.ts";
import type { Reader } from "../../store/reader.ts";
import { type Card, cardOf } from "../../views/gate-json.ts";

/** The open gates that matter most, of one goal or of all, and how many more there are. */
export async function firstCards(
  reader: Reader,
  goalId: string | null,
  limit: number,
): Promise<{ cards: Card[]; overflow: number }> {
  const waiting = inOrderOfNeed(await reader.waiting(goalId), reader.now);
  const gates = await reader.rows(
    "gate",
    waiting.slice(0, limit).map(({ id }) => id),
  );
  return { cards: gates.map(cardOf), overflow: waiting.length - gates.length };
}
