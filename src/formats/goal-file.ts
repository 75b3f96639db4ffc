import type { Contract, ContractError } from "../kernel/contract.ts";
import { type PawlError, refusal } from "../kernel/errors.ts";
import type { Spec, Step } from "../kernel/spec/spec.ts";
import { specErrors } from "../kernel/spec/spec-errors.ts";
import { goalFileOf } from "./goal-file-of.ts";
import { MOST } from "./goal-keys.ts";
import { specFrom } from "./spec-from.ts";
import { readYaml, SyntaxFault, yamlText } from "./yaml.ts";

export { goalFileOf, specFrom };

/** The parser keeps an object for each value, so a file of tiny values would fill the memory. */
const MOST_SEPARATORS = 1_000_000;
const SEPARATORS = [..."\n,["].map((mark) => mark.charCodeAt(0));

export function tooLarge(name: string): PawlError {
  const message = `${name} is too large. A goal file has at most ${MOST.fileMiB} MiB and a million values.`;
  const errors = [{ code: "file_too_large", message }];
  return refusal("file_too_large", message, "Split the work into several goals.", { errors });
}

function isTooLarge(bytes: Uint8Array): boolean {
  if (bytes.length > MOST.fileMiB * 2 ** 20) return true;
  let room = MOST_SEPARATORS;
  for (const mark of SEPARATORS)
    for (let at = bytes.indexOf(mark); at >= 0 && room-- > 0; ) at = bytes.indexOf(mark, at + 1);
  return room < 0;
}

function badFile(name: string, errors: ContractError[]): PawlError {
  const message = `${name} is not a valid goal file. ${errors[0]?.message}`;
  return refusal("bad_goal_file", message, "Correct it and try again; nothing was changed.", { errors });
}

export async function parseGoalFile(
  bytes: Uint8Array,
  name: string,
  base: Contract,
  oldSteps: readonly Step[] = [],
): Promise<{ id: string | null; spec: Spec }> {
  if (isTooLarge(bytes)) throw tooLarge(name);
  const { value, source } = await readYaml(bytes).catch((error: unknown) => {
    if (!(error instanceof SyntaxFault)) throw error;
    throw badFile(name, [{ code: "bad_syntax", message: `Line ${error.line}: ${error.message}` }]);
  });
  const { id, spec, faults } = specFrom(value, base, "file", source, oldSteps);
  if (faults.length === 0) return { id, spec };
  // Where a misspelt key has left a field empty, the validators would only tell of that again.
  const more = faults.every(({ code }) => code === "unknown_key") ? specErrors(spec) : [];
  throw badFile(name, [...faults, ...(more.some(({ code }) => code === "missing_field") ? [] : more)]);
}

export function goalFileText(id: string, spec: Spec): Promise<string> {
  return yamlText(goalFileOf(id, spec));
}
