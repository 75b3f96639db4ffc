import { iso } from "../../kernel/duration.ts";
import { badInput } from "../../kernel/errors.ts";
import { SIZE } from "../../kernel/limits.ts";
import { count } from "../../kernel/text.ts";
import { steer as addCorrection, clearCorrections } from "../../kernel/transitions/goals.ts";
import { lines } from "../../views/layout.ts";
import { line } from "../../views/plain.ts";
import type { Context } from "../context.ts";
import { optional, text, toggle } from "../fields.ts";
import { findGoal } from "../find.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { commit } from "../write.ts";

const fields = {
  text: optional(text("TEXT", "What agents must do differently", SIZE.objective)),
  clear: toggle("First withdraw the goal's earlier corrections"),
};

export interface Steered {
  goal: string;
  /** Those in force, newest first. */
  corrections: { text: string; at: string }[];
}

export const steer = defineOperation({
  summary: "Give a goal a correction that reaches every later brief",
  who: "owner",
  writes: true,
  fields,
  positional: ["text"],
  example: 'pawl steer "Keep the old API working; add the new one beside it"',
  async run(context: Context, { text, clear }: Parsed<typeof fields>): Promise<Steered> {
    if (text === undefined && !clear) throw badInput("missing_value", "TEXT is missing.", "See: pawl steer --help");
    const goal = await findGoal(context);
    const { id } = goal;
    const earlier = clear ? [] : await context.store.read((reader) => reader.corrections(goal));
    if (earlier.length >= SIZE.list) {
      const message = `The goal ${id} has ${SIZE.list} corrections, which is the most that a brief carries.`;
      throw badInput("bad_value", message, "Sum them up in one: pawl steer --clear TEXT");
    }
    return commit(context, id, (state) => {
      if (clear) clearCorrections(state);
      if (text !== undefined) addCorrection(state, text);
      const all = [...(text === undefined ? [] : [{ text, at: state.now }]), ...earlier];
      return { goal: id, corrections: all.map(({ text, at }) => ({ text, at: iso(at) })) };
    });
  },
  text: ({ goal, corrections }: Steered): string =>
    corrections.length === 0
      ? `${goal} has no corrections now.`
      : lines(
          `Every turn of ${goal} that starts from now on is given ${count(corrections.length, "correction")}:`,
          corrections.map(({ text }) => `  - ${line(text)}`),
        ),
});
