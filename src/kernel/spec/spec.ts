import type { Contract } from "../contract.ts";

/** One step of a plan. Confirming makes it a todo. */
export interface Step {
  id: string;
  title: string;
  dependsOn: string[];
  expectedOutput: string;
  /** Criteria, each by its id. One that names no criterion stays as it was written. */
  covers: string[];
  paths: string[];
  check: string | null;
  priority: number;
  for: "agent" | "owner";
}

/** A contract with its plan, as a goal file or a model's candidate gives them. It may have any fault. Unsaid text is "". */
export interface Spec {
  contract: Contract;
  steps: Step[];
}

/** A goal with no plan has its objective as this step, both before and after that becomes a todo. */
export const FIRST_STEP = "P1";
