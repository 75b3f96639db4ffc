import type { ProposedGate } from "../../kernel/capability/capability.ts";
import { clipBytes, some } from "../../kernel/text.ts";
import { options } from "../../kernel/transitions/own-gates.ts";
import { confidenceText, effectText, intervalText, unitOf } from "./figures.ts";
import type { Failed } from "./measuring.ts";
import type { Compared, Data, Measurement } from "./state.ts";

export const CARDS = ["missed", "failed", "changed"] as const;

const ASKING = { stakes: "medium", holds: "goal" } as const;
const ACCEPT = "Take the work as it is, on your word";

export function figuresOf({ comparison, metric }: Measurement & Compared): string {
  const unit = unitOf(metric);
  return `The effect is ${effectText(comparison, unit)}, and its ${confidenceText(comparison)} interval is ${intervalText(comparison, unit)}.`;
}

export function missedCard({ requirement }: Data, last: Measurement): ProposedGate {
  const isCompared = "comparison" in last && last.purpose !== "trial";
  const retry = "Allow as many attempts again";
  const figures = isCompared ? figuresOf(last) : "No attempt has changed anything.";
  return {
    ...{ ...ASKING, subject: "missed", kind: "acceptance" },
    title:
      requirement.kind === "faster"
        ? "The work is not shown to be faster than the base. What now?"
        : "The work is not shown to be no slower than the base. What now?",
    detail: "failure" in last ? clipBytes(last.failure, 2_000) : figures,
    options: options({
      retry,
      ...(last.purpose !== "trial" && { measure: "Measure it again, with more runs" }),
      accept: ACCEPT,
    }),
  };
}

export function failedCard(goal: string, { requirement }: Data, { side, failure }: Failed): ProposedGate {
  const change = `To change how it is measured: pawl benchmark require ${requirement.kind} --goal ${goal} --command CMD`;
  return {
    ...{ ...ASKING, subject: "failed" },
    title: side ? "The benchmark fails on the base. What now?" : "The benchmark could not be measured. What now?",
    detail: [change, clipBytes(failure, 2_000)].join("\n"),
    options: options({ measure: "Measure it again", accept: ACCEPT }),
  };
}

export function changedCard(files: string[]): ProposedGate {
  return {
    ...{ ...ASKING, subject: "changed", stakes: "high" },
    title: "The work changes files that the benchmark may rest on. Put them back?",
    detail: `The two sides might not measure the same thing. The files: ${some(files, 20)}`,
    options: options({ restore: "Have them put back", allow: "Measure with them as they are" }),
  };
}
