import { tidied } from "../../kernel/text.ts";
import { defineCapability, type Files, type Offer } from "../capability.ts";
import { brief, describe } from "./briefs.ts";
import { objectionTo } from "./change.ts";
import { hear } from "./decisions.ts";
import { show } from "./panels.ts";
import { step } from "./step.ts";
import { HYPOTHESIS_LENGTH, type Lab, type LabView, type Task, type Trial } from "./trial.ts";

export const experiment = defineCapability<Lab, Task, Trial>({
  name: "experiment",
  summary: "Try changes against your evaluation, and keep the gains that replicate",
  ...{ step, hear, brief, describe, show },
  read: (_task: Task, said: unknown): { value: unknown } => ({
    value: { hypothesis: tidied(Object(said).hypothesis, HYPOTHESIS_LENGTH) },
  }),
  async object(task: Task, { data, entries }: LabView, offer: Offer, files: Files): Promise<string | undefined> {
    const measured = task.kind === "promote" && entries.find(({ id }) => id === task.trial)?.work;
    return measured && (await files.changed(measured.commit, offer.to)).length > 0
      ? "The base has moved, so these are not the files that were measured."
      : objectionTo(data.terms, offer, files);
  },
});
