import type { Gate } from "../../kernel/gate.ts";
import { reopen } from "../../kernel/transitions/gates.ts";
import type { Context } from "../context.ts";
import { write } from "../write.ts";
import { readCommand } from "./read-command.ts";

/** Runs an approved request as the owner who answered. If it is refused, the card is back, and nothing is lost. */
export async function grant(context: Context, { id, goalId, subject }: Gate): Promise<void> {
  try {
    const { operation, input } = await readCommand(subject);
    await operation.run({ ...context, goal: goalId, key: undefined }, input);
  } catch (error) {
    await write(context, goalId, (state) => reopen(state, state.gate(id)));
    throw error;
  }
}
