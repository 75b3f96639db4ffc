import { isUnconfirmed } from "../../kernel/goal.ts";
import type { GoalState } from "../../kernel/goal-state.ts";
import { todosOfPlan } from "../../kernel/transitions/steps.ts";
import { graphMermaid, graphText } from "../../views/graph.ts";
import type { Context } from "../context.ts";
import { toggle } from "../fields.ts";
import { findGoal } from "../find.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { look } from "../write.ts";
import { goalIdField } from "./contract-fields.ts";
import { specOf } from "./export.ts";

const fields = { id: goalIdField, mermaid: toggle("Print it as Mermaid") };

export interface Graph {
  /** `todo` and `status` are null for a step that is not confirmed. */
  nodes: { id: string; title: string; after: string[]; todo: string | null; status: string | null }[];
  mermaid: string;
  /** What is printed. */
  text: string;
}

export function nodesOf(state: GoalState): Graph["nodes"] {
  const todos = new Map(
    (isUnconfirmed(state.goal) ? [] : todosOfPlan(state)).map((todo) => [todo.step ?? todo.id, todo]),
  );
  return specOf(state).steps.map(({ id, title, dependsOn }) => {
    const todo = todos.get(id);
    return { id, title, after: dependsOn, todo: todo?.id ?? null, status: todo?.status ?? null };
  });
}

export const goalGraph = defineOperation({
  summary: "Draw a goal's plan, in the terminal or as Mermaid",
  who: "anyone",
  writes: false,
  fields,
  positional: ["id"],
  async run(context: Context, input: Parsed<typeof fields>): Promise<Graph> {
    const nodes = await look(context, (await findGoal(context, input.id)).id, nodesOf);
    const mermaid = graphMermaid(nodes);
    return { nodes, mermaid, text: input.mermaid ? mermaid : graphText(nodes) };
  },
  text: ({ text }: Graph): string => text || "The draft has no plan yet.",
});
