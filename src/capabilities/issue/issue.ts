import { defineCapability, type Files, type Offer, type Provider } from "../capability.ts";
import { hear } from "./answers.ts";
import { brief } from "./briefs.ts";
import type { Case, CaseView, Feedback, Task } from "./case.ts";
import { git } from "./git.ts";
import { github } from "./github.ts";
import { objectToFix, objectToTest } from "./reproduction.ts";
import { show } from "./show.ts";
import { step } from "./step.ts";

export const issue = defineCapability<Case, Task, Feedback>({
  name: "issue",
  summary: "Reproduce a GitHub issue, fix it, and see its pull request through",
  ...{ step, hear, brief, show },
  async object({ kind }: Task, { data }: CaseView, offer: Offer, project: Files): Promise<string | undefined> {
    if (kind === "reproduce") return objectToTest(offer, project);
    // A reviewer may ask for another test. That is put to the owner before it is pushed.
    return kind === "fix" && data.reproduction ? objectToFix(data.reproduction, offer, project) : undefined;
  },
  describe: (task: Task): { subject: string; trailers: string[] } => ({
    subject: task.subject,
    trailers: task.kind === "feedback" ? [`Pawl-Feedback: ${task.id}`] : [],
  }),
  providers: { github, git } as Record<string, Provider>,
});
