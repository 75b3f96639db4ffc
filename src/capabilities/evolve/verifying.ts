import { howItEnded } from "../../kernel/evidence.ts";
import { belongsToTests, isTest } from "../../kernel/protection/names.ts";
import { clip, quoted, some } from "../../kernel/text.ts";
import type { Providers } from "../capability.ts";
import { type Finding, type FixProof, LIMITS } from "./finding.ts";
import { roundOf, type Work } from "./loop.ts";
import { verifierOf } from "./reviewers.ts";

function close(work: Work, finding: Finding, proof: FixProof): void {
  const round = roundOf(work);
  Object.assign(finding, { status: "fixed", proof, fix: null });
  round.fixed.push(finding.id);
  work.news.push(`✓ ${finding.id} is fixed. ${proof.reason}`);
}

/**
 * The changed test files that speak for one finding alone, with what they may need. Where a commit fixes several
 * findings, those are the files that name this one and no other.
 */
function testsOf(id: string, group: readonly string[], patches: ReadonlyMap<string, string>): string[] {
  const changed = [...patches].filter(([file]) => belongsToTests(file));
  const names = (file: string, patch: string, id: string): boolean => {
    const pattern = new RegExp(`${id.replaceAll("-", "[-_]?")}(?!\\d)`, "i");
    return [file, ...patch.split("\n").filter((row) => row.startsWith("+"))].some((text) => pattern.test(text));
  };
  const isOwn = ([file, patch]: [string, string]): boolean =>
    group.length === 1 ||
    (isTest(file)
      ? group.every((other) => names(file, patch, other) === (other === id))
      : /^new file mode/m.test(patch));
  const files = changed.filter(isOwn).map(([file]) => file);
  return files.some(isTest) ? files : [];
}

export function askVerifier({ goal, loop, errands }: Work, { id, summary }: Finding): void {
  const reviewer = verifierOf(loop.panel, goal.hosts);
  if (!reviewer) throw new Error("The loop has no reviewer.");
  const data = { role: "verify", reviewer: reviewer.name, finding: id } as const;
  errands.push({
    subjects: [id],
    role: "verify",
    host: reviewer.host,
    title: `Verify the fix of ${id}: ${summary}`,
    data,
  });
}

/** By a test that Pawl sees fail without the fix, where there is one, and else by a reviewer. */
export async function verifyFixes(
  work: Work,
  findings: readonly Finding[],
  commit: string | null,
  providers: Providers,
): Promise<void> {
  const patches =
    commit && findings.length > 0 ? await providers.patches(`${commit}^`, commit) : new Map<string, string>();
  // A change to nothing but tests fixes nothing, so it is the tests that would fail on their own account.
  const hasFix = [...patches.keys()].some((file) => !belongsToTests(file));
  for (const finding of findings) {
    const tests =
      hasFix && !finding.fooledTest
        ? testsOf(
            finding.id,
            findings.map(({ id }) => id),
            patches,
          )
        : [];
    const run = commit && tests.length > 0 ? await providers.failsBefore(commit, tests) : undefined;
    if (!run) askVerifier(work, finding);
    else {
      const reason = `With ${some(tests.filter(isTest))} and without the fix, ${quoted(run.command)} ${howItEnded(run)}. With the fix it passes.`;
      close(work, finding, { by: "test", reason, commit });
    }
  }
}

export function takeVerdict(
  work: Work,
  finding: Finding,
  reviewer: string,
  { pass, reason }: { pass: boolean; reason: string },
): void {
  const said = clip(reason, LIMITS.prose);
  if (pass) close(work, finding, { by: "review", reason: `${reviewer}: ${said}`, commit: finding.fix?.commit ?? null });
  else if (finding.attempt)
    finding.attempt.failure = `A reviewer finds that it is not fixed, and says ${quoted(said, LIMITS.prose)}`;
  if (!pass) work.news.push(`✗ ${finding.id} stays open. ${reviewer}: ${said}`);
  finding.fix = null;
}
