import { defineCapability } from "../capability.ts";
import { readAnswer } from "./answer.ts";
import { brief } from "./briefs.ts";
import type { Exploration, GraphNode, Task } from "./graph.ts";
import { panels } from "./panels.ts";
import { step } from "./step.ts";

export const explore = defineCapability<Exploration, Task, GraphNode>({
  name: "explore",
  summary: "Follow a question down its most promising branches, and report what the evidence supports",
  step,
  brief,
  read: (_task: Task, said: unknown, roots: readonly string[]): ReturnType<typeof readAnswer> =>
    readAnswer(said, roots),
  show: panels,
});
