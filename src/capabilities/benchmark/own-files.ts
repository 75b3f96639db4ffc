import { some } from "../../kernel/text.ts";
import type { Files } from "../capability.ts";
import type { Data } from "./state.ts";

const UNIT_TEST = /[._](test|spec)\.\w+$|(^|\/)test_[^/]+$/;
const OF_BENCHMARKS = /bench|perf/i;

/**
 * The files that differ from the base and may decide what is measured: what the command runs, and what the goal protects.
 * Those that are as the owner allowed them are left out, and so are unit tests, unless tests are what is measured.
 */
export async function changedBenchmark(data: Data, origin: string, to: string, files: Files): Promise<string[]> {
  const { command } = data.method;
  const changed = await files.protectedChanges(origin, to, [command]);
  if (changed.length === 0) return [];
  const sinceAllowed = data.allowed === null ? changed : await files.changed(data.allowed, to);
  const protectedAnyway = /test|spec/.test(command) ? [] : await files.protectedChanges(origin, to, []);
  const isUnitTest = (file: string): boolean =>
    protectedAnyway.includes(file) && UNIT_TEST.test(file) && !OF_BENCHMARKS.test(file);
  return changed.filter((file) => sinceAllowed.includes(file) && !isUnitTest(file));
}

export function objectionTo(changed: string[]): string | undefined {
  return changed.length > 0 ? `It changes files that the benchmark may rest on: ${some(changed)}.` : undefined;
}

export function isObjection(reason: string): boolean {
  return /files that the benchmark may rest on/.test(reason);
}
