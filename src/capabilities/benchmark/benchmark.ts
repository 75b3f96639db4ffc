import { defineCapability, type Files, type Offer } from "../capability.ts";
import { brief } from "./briefs.ts";
import { changedBenchmark, objectionTo } from "./own-files.ts";
import { show } from "./panels.ts";
import type { BenchmarkView, Data, Measurement, Task } from "./state.ts";
import { step } from "./step.ts";

async function object(
  _task: Task,
  view: BenchmarkView,
  { from, to }: Offer,
  files: Files,
): Promise<string | undefined> {
  return objectionTo(await changedBenchmark(view.data, view.goal.origin ?? from, to, files));
}

export const benchmark = defineCapability<Data, Task, Measurement>({
  name: "benchmark",
  summary: "Hold a goal to being faster than its base, or no slower",
  step,
  brief,
  object,
  show,
});
