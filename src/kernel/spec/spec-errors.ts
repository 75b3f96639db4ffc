import { type ContractError, type Criterion, researchFields } from "../contract.ts";
import { quoted } from "../text.ts";
import { badPaths, duplicates, planErrors } from "./plan-errors.ts";
import type { Spec } from "./spec.ts";
import { isPlaceholder, isVague, vagueWord } from "./vague.ts";

/** Only the owner can mend these. Every other fault is the plan's. */
export function isAboutIntent({ code, field = "" }: ContractError): boolean {
  return code === "vague_criterion" || (code === "missing_field" && !field.startsWith("plan_steps"));
}

function missing(values: Record<string, string | readonly string[]>, prefix = ""): ContractError[] {
  return Object.entries(values)
    .filter(([, value]) => (typeof value === "string" ? isPlaceholder(value) : value.every(isPlaceholder)))
    .map(([key]) => prefix + key)
    .map((field) => ({ code: "missing_field", field, message: `${field} is empty or a placeholder. Fill it in.` }));
}

/** Any words may say when. Only what is written as a day must be one. */
function dateErrors(asOf: string): ContractError[] {
  if (!/^\d{4}-\d\d-\d\d$/.test(asOf) || new Date(asOf).toJSON()?.startsWith(asOf)) return [];
  return [{ code: "missing_field", field: "as_of", message: `as_of is ${quoted(asOf)}, and there is no such day.` }];
}

function wordingErrors({ id, text, check }: Criterion): ContractError[] {
  const field = `acceptance_criteria.${id}`;
  if (check !== null) return missing({ check }, `${field}.`);
  if (text.trim() === "") return missing({ text }, `${field}.`);
  if (!isVague(text)) return [];
  const message = `Criterion ${quoted(id)} is vague: nobody could tell when ${quoted(text)} is met. Replace ${quoted(vagueWord(text) ?? text)} with a measure or something to observe, or add a check.`;
  return [{ code: "vague_criterion", field, message }];
}

function uncovered({ contract, steps }: Spec): ContractError[] {
  const covered = new Set(steps.flatMap(({ covers }) => covers));
  return contract.criteria
    .filter(({ id }) => steps.length > 0 && !covered.has(id))
    .map(({ id, text }) => ({
      code: "uncovered_criterion",
      field: `acceptance_criteria.${id}`,
      message: `No step covers criterion ${quoted(id)}, ${quoted(text)}. Add it to a step's covers.`,
    }));
}

/** Every fault of a spec, with those of intent first. */
export function specErrors(spec: Spec): ContractError[] {
  const { contract, steps } = spec;
  const { objective, criteria, research } = contract;
  return [
    missing({ goal: objective }),
    research ? [...missing(researchFields(research)), ...dateErrors(research.asOf)] : [],
    criteria.length > 0 ? criteria.flatMap(wordingErrors) : missing({ acceptance_criteria: [] }),
    duplicates(criteria, "acceptance_criteria"),
    (["scope", "protect", "unprotect", "copy"] as const).flatMap((key) => badPaths({ [key]: contract[key] }, key)),
    steps.length > 0 ? [] : missing({ plan_steps: [] }),
    steps.flatMap((step) =>
      missing({ goal: step.title, expected_output: step.expectedOutput }, `plan_steps.${step.id}.`),
    ),
    planErrors(steps, criteria, new Set()),
    uncovered(spec),
  ].flat();
}
