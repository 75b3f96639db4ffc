export const RESEARCH_KEYS = [
  "targets",
  "dimensions",
  "as_of",
  "source_requirements",
  "deliverable_format",
  "audience",
];
export const GOAL_KEYS = [
  ...["id", "goal", "scope", "setup", "authority_sources", "guards", "acceptance_criteria", "plan_steps"],
  ...RESEARCH_KEYS,
  ...["allow", "protect", "unprotect", "copy", "probe", "probe_every", "only_agents", "check_timeout", "self_repair"],
];
export const CRITERION_KEYS = ["id", "text", "check", "verify", "at"];
export const STEP_KEYS = ["id", "goal", "depends_on", "expected_output", "covers", "paths", "check", "priority", "for"];

export const MOST = { fileMiB: 8, steps: 20_000, criteria: 1_000 } as const;

/** An id or a keyword, whatever its case and width. */
export function folded(word: string): string {
  return word.normalize("NFKC").trim().toLowerCase();
}

function squeezed(key: string): string {
  return folded(key).replace(/[\s_-]/g, "");
}

const KEYS = new Map([...GOAL_KEYS, ...CRITERION_KEYS, ...STEP_KEYS].map((key) => [squeezed(key), key]));

/** The key that `dependsOn` or `Depends-On` stands for. */
export function keyNamed(written: string): string | undefined {
  return KEYS.get(squeezed(written));
}
