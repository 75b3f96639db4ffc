import type { Turn } from "../../kernel/turn.ts";
import type { OwnersWords } from "../../views/session-text.ts";
import type { Context } from "../context.ts";
import { answersFor } from "../inbox/answers-for.ts";

/** A claim brings what the owner had said by then. A session that holds its lease must hear what they have said since. */
export async function ownersWords({ store }: Context, turn: Turn | undefined): Promise<OwnersWords> {
  if (turn?.endedAt !== null) return { answers: [], refusal: null, corrections: [] };
  return store.read(async (reader) => {
    const [goal, [todo]] = [await reader.goal(turn.goalId), await reader.rows("todo", [turn.todo ?? ""])];
    const gates = await answersFor(reader, turn.goalId, todo ?? null);
    const answers = gates.filter(({ decidedAt }) => (decidedAt ?? 0) >= turn.startedAt);
    const isRefused = answers.some(({ cause, answer }) => cause === "test_change" && answer === "refuse");
    return {
      answers,
      refusal: (isRefused && todo?.lastFailure?.reason) || null,
      corrections: goal ? (await reader.corrections(goal)).map(({ text }) => text) : [],
    };
  });
}
