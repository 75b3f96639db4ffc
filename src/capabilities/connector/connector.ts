import { defineCapability } from "../capability.ts";
import { show } from "./show.ts";
import { step } from "./step.ts";
import type { Row, Trial } from "./trial.ts";

export const connector = defineCapability<Trial, never, Row>({
  name: "connector",
  summary: "Try an outside source or channel under a target, a cost cap and a kill condition",
  step,
  show,
});
