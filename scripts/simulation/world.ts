import type { Evidence, Snapshot } from "../../src/kernel/evidence.ts";
import type { Goal } from "../../src/kernel/goal.ts";
import { basisOf, type Claim, checksToRun, type Verification } from "../../src/kernel/judge.ts";
import type { TestChange } from "../../src/kernel/protection/approval.ts";
import type { Todo } from "../../src/kernel/todo.ts";
import type { Survey, SurveyPlan } from "../../src/kernel/transitions/survey.ts";
import { evidence, snapshot, weakened } from "../../test/kernel/facts.ts";

/** `mine` is never a criterion, so an agent's use of it needs the owner's approval. */
export const CHECKS = ["unit", "lint", "slow", "part", "mine"] as const;

/** What a piece of work really does, whatever is said of it. */
export interface Edit {
  commit: string;
  mends: readonly string[];
  breaks: readonly string[];
  files: string[];
  /** It passes only because it changes a test. */
  bendsTests: boolean;
}

/** Stands in for git and the checks. It alone knows what each check gives on each tree. */
export class World {
  /** A check that fails on every tree for now, as when a service is down. */
  outage: string | null = null;
  readonly runs = new Map<string, Evidence>();
  private readonly reds = new Map<string, readonly string[]>();
  private readonly edits = new Map<string, Edit>();
  private readonly merges = new Map<string, Snapshot>();

  passes(check: string, tree: string): boolean {
    return this.reds.get(tree)?.includes(check) === false;
  }

  newTree(red: readonly string[]): Snapshot {
    const tree = `tree-${this.reds.size + 1}`;
    this.reds.set(tree, red);
    return snapshot(tree);
  }

  newEdit(does: Partial<Edit>): Edit {
    const commit = `edit-${this.edits.size + 1}`;
    const edit = { mends: [], breaks: [], files: ["src/z.ts"], bendsTests: false, ...does, commit };
    this.edits.set(commit, edit);
    return edit;
  }

  editAt(commit: string | undefined): Edit | undefined {
    return this.edits.get(commit ?? "");
  }

  merged(head: Snapshot, { commit, mends, breaks }: Edit): Snapshot {
    const key = `${head.tree} ${commit}`;
    const red = CHECKS.filter((it) => breaks.includes(it) || !(mends.includes(it) || this.passes(it, head.tree)));
    const merge = this.merges.get(key) ?? this.newTree(red);
    this.merges.set(key, merge);
    return merge;
  }

  run(check: string, tree: string): Evidence {
    const isGreen = this.passes(check, tree) && check !== this.outage;
    const run = { ...evidence(check, tree, isGreen ? 0 : 1), id: `evidence_${this.runs.size + 1}` };
    this.runs.set(run.id, run);
    return run;
  }

  survey(goal: Goal, plan: SurveyPlan): Survey {
    const [start, head] = [goal.start?.tree ?? "", headOf(goal).tree];
    const startRuns = plan.onStart.map((check) => this.run(check, start));
    const headRuns = plan.onHead.map((check) => this.run(check, head));
    const preview = plan.wantsPreview ? { tree: head, text: "The work" } : null;
    const runs = [...startRuns, ...headRuns];
    return { ...plan, startRuns, headRuns, runs, preview, failedSetup: null, testChange: null };
  }

  /** What Pawl sees of an edit, merged with the goal's newest work. */
  verify(goal: Goal, todo: Todo | null, claim: Claim, edit: Edit | undefined): Verification {
    const head = headOf(goal);
    const candidate = edit ? this.merged(head, edit) : head;
    const checks = checksToRun(goal, todo, claim).map((check) => {
      const run = this.run(check, candidate.tree);
      return { evidence: run, onBase: run.exitCode === 0 ? null : this.run(check, head.tree) };
    });
    const isBent = edit?.bendsTests && !todo?.acceptedTestChanges.length;
    const testChange: TestChange | null = isBent ? weakened({ candidate: candidate.commit }).seen.testChange : null;
    return {
      ...{ candidate, changed: edit?.files ?? [], conflicts: [], basis: basisOf(goal, todo) },
      ...{ unfit: null, failedSetup: null, checks, testChange },
      runs: checks.flatMap(({ evidence, onBase }) => (onBase ? [evidence, onBase] : [evidence])),
    };
  }
}

export function headOf({ id, head }: Goal): Snapshot {
  if (head) return head;
  throw new Error(`The goal ${id} has no start.`);
}
