import type { Contract } from "../../kernel/contract.ts";
import { SIZE } from "../../kernel/limits.ts";
import type { Spec } from "../../kernel/spec/spec.ts";
import type { Proposed } from "../../kernel/transitions/drafts.ts";
import type { Context } from "../context.ts";
import { optional, text } from "../fields.ts";

export const fileField = optional(text("FILE", "A goal file, in YAML or JSON, or - for stdin", SIZE.path));

/** A valid goal file, as a spec that the caller puts forward. `change` is what flags say beside it. */
export async function proposedIn(
  context: Context,
  file: string,
  base: Spec,
  change: (contract: Contract) => Partial<Contract> = (): object => ({}),
): Promise<{ id: string | null; proposed: Proposed }> {
  const { readGoalFile, requireValidSpec } = await import("./validate.ts");
  const { filledKeys } = await import("../../formats/candidate.ts");
  const read = await readGoalFile(context, file, base.contract, base.steps);
  const spec = { ...read.spec, contract: { ...read.spec.contract, ...change(read.spec.contract) } };
  requireValidSpec(spec, context.t);
  const source = context.caller.role === "owner" ? "owner" : "assumed";
  return { id: read.id, proposed: { spec, sources: Object.fromEntries(filledKeys(spec).map((key) => [key, source])) } };
}
