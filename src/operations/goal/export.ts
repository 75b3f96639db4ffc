import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { goalFileOf, goalFileText } from "../../formats/goal-file.ts";
import { messageOf, refusal } from "../../kernel/errors.ts";
import { isUnconfirmed } from "../../kernel/goal.ts";
import type { GoalState } from "../../kernel/goal-state.ts";
import { SIZE } from "../../kernel/limits.ts";
import type { Spec } from "../../kernel/spec/spec.ts";
import { specErrors } from "../../kernel/spec/spec-errors.ts";
import { quoted } from "../../kernel/text.ts";
import { pendingDraft } from "../../kernel/transitions/drafts.ts";
import { currentSpec } from "../../kernel/transitions/steps.ts";
import { writeWhole } from "../../providers/files.ts";
import { line } from "../../views/plain.ts";
import type { Context } from "../context.ts";
import { optional, text, toggle } from "../fields.ts";
import { findGoal } from "../find.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { requireOwnerToWrite } from "../outward/sending.ts";
import { look } from "../write.ts";
import { goalIdField } from "./contract-fields.ts";

const fields = {
  id: goalIdField,
  output: optional(text("FILE", "Write it there, as JSON if the name ends in .json (default: stdout)", SIZE.path)),
  force: toggle("Write over a file that is there"),
};

export interface Exported {
  /** The goal file, as an object and as text. */
  file: object;
  text: string;
  output: string | null;
}

/** The contract in force with its plan as it stands, or the latest draft of a goal that has none yet. */
export function specOf(state: GoalState): Spec {
  return (isUnconfirmed(state.goal) && pendingDraft(state)?.spec) || currentSpec(state);
}

export const goalExport = defineOperation({
  summary: "Write a goal's contract and plan as a goal file",
  who: "anyone",
  writes: false,
  fields,
  positional: ["id"],
  example: "pawl goal export queues --output queues.yaml",
  async run(context: Context, input: Parsed<typeof fields>): Promise<Exported> {
    requireOwnerToWrite(context, input.output, "Leave out --output, and save the output.");
    const { id, capability } = await findGoal(context, input.id);
    if (capability)
      context.report({
        type: "warning",
        text: `A goal file cannot hold its ${capability.name} loop, which becomes a plain review criterion.`,
      });
    const spec = await look(context, id, specOf);
    const [fault] = specErrors(spec);
    if (fault) context.report({ type: "warning", text: `As it is, the file cannot be added. ${fault.message}` });
    const [file, output] = [
      goalFileOf(id, spec),
      input.output === undefined ? null : resolve(context.cwd, input.output),
    ];
    const text = output?.endsWith(".json") ? `${JSON.stringify(file, null, 2)}\n` : await goalFileText(id, spec);
    if (output !== null && existsSync(output) && !input.force)
      throw refusal(
        "file_exists",
        `${quoted(output, SIZE.path)} exists already.`,
        "Name another file, or add --force.",
      );
    try {
      if (output !== null) writeWhole(output, text);
    } catch (error) {
      throw refusal("file_failed", `The goal file cannot be written: ${messageOf(error)}`, "Name another file.");
    }
    return { file, text, output };
  },
  text: ({ text, output }: Exported): string =>
    output === null ? text.replace(/\n$/, "") : `Wrote ${line(output, SIZE.path)}`,
});
