import { resolve } from "node:path";
import { parseGoalFile, tooLarge } from "../../formats/goal-file.ts";
import { MOST } from "../../formats/goal-keys.ts";
import { type Contract, type ContractError, newContract } from "../../kernel/contract.ts";
import { PawlError, refusal } from "../../kernel/errors.ts";
import { ENGLISH, type Translator } from "../../kernel/language.ts";
import { SIZE } from "../../kernel/limits.ts";
import type { Spec, Step } from "../../kernel/spec/spec.ts";
import { specErrors } from "../../kernel/spec/spec-errors.ts";
import { count } from "../../kernel/text.ts";
import { readBytes } from "../../providers/read-input.ts";
import { lines } from "../../views/layout.ts";
import { line } from "../../views/plain.ts";
import type { BareContext } from "../context.ts";
import { text } from "../fields.ts";
import { defineOperation, type Parsed } from "../operation.ts";

/** Fewer than the lines of `output` that an error prints, which are its last. */
const MOST_LISTED = 25;

function reported(faults: ContractError[], t: Translator, skipped = 0): { errors: ContractError[]; output: string } {
  const errors = faults.map((fault) => ({ ...fault, message: t.known(fault.message) }));
  const rows = errors.slice(skipped, MOST_LISTED).map(({ message }) => line(message, 600));
  const rest = errors.length - MOST_LISTED;
  return { errors, output: lines(rows, rest > 0 && t`… and ${rest} more, which --json lists.`) };
}

export async function readGoalFile(
  context: BareContext,
  file: string,
  base: Contract,
  oldSteps: readonly Step[] = [],
): Promise<{ id: string | null; spec: Spec }> {
  const bytes = await readBytes(file === "-" ? file : resolve(context.cwd, file), MOST.fileMiB, context.signal);
  const name = file === "-" ? "stdin" : file;
  try {
    if (!bytes) throw tooLarge(name);
    return await parseGoalFile(bytes, name, base, oldSteps);
  } catch (error) {
    // The error's own message has the first fault.
    if (error instanceof PawlError)
      Object.assign(error.fields, reported(error.fields.errors as ContractError[], context.t, 1));
    throw error;
  }
}

export function requireValidSpec(spec: Spec, t: Translator = ENGLISH): void {
  const errors = specErrors(spec);
  if (errors.length === 0) return;
  const message = `The goal is not valid: it has ${count(errors.length, "fault")}.`;
  throw refusal("invalid_goal", message, "Correct it and try again; nothing was changed.", reported(errors, t));
}

const fields = { file: text("FILE", "A goal file in YAML or JSON, or - for standard input", SIZE.path) };

export const goalValidate = defineOperation({
  summary: "Check a goal file, and name every fault in it",
  who: "anyone",
  writes: false,
  storeless: true,
  fields,
  positional: ["file"],
  example: "pawl goal validate goal.yaml",
  async run(context: BareContext, { file }: Parsed<typeof fields>): Promise<{ errors: ContractError[] }> {
    const { spec } = await readGoalFile(context, file, newContract("", null));
    requireValidSpec(spec, context.t);
    return { errors: [] };
  },
  text: (): string => "✓ The goal file is valid.",
});
