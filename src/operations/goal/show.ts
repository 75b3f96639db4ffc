import type { GoalStateJson } from "../../views/goal-json.ts";
import { goalText } from "../../views/goal-text.ts";
import { type EvidenceJson, evidenceJson } from "../../views/turn-json.ts";
import type { Context } from "../context.ts";
import { findGoal } from "../find.ts";
import { defineOperation } from "../operation.ts";
import { presentGoal } from "../present.ts";
import { look } from "../write.ts";
import { goalIdField } from "./contract-fields.ts";

export interface ShownGoal {
  goal: GoalStateJson;
  /** The latest run of each criterion's check. */
  evidence: EvidenceJson[];
}

export const goalShow = defineOperation({
  summary: "Show a goal's contract and the proof of each criterion",
  who: "anyone",
  writes: false,
  fields: { id: goalIdField },
  positional: ["id"],
  async run(context: Context, { id }: { id?: string | undefined }): Promise<ShownGoal> {
    const { goal } = await look(context, (await findGoal(context, id)).id, presentGoal);
    const ids = goal.criteria.flatMap((criterion) => criterion.evidence ?? []);
    return { goal, evidence: (await context.store.read((reader) => reader.evidence(ids))).map(evidenceJson) };
  },
  text: ({ goal }: ShownGoal): string => goalText(goal),
});
