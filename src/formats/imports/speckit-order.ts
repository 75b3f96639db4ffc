import type { Phase, Task } from "./speckit-tasks.ts";

const STORIES = 2;

/** By the start of a phase's name. Any other stays behind the phase that it follows. */
const RANKS: [RegExp, number][] = [
  [/[:：][^\w:：]*setup\s*(\(|$)/i, 0],
  [/[:：][^\w:：]*foundational\b/i, 1],
  [/(^|[:：])[^\w:：]*polish\b/i, 3],
  [/(^|[:：])[^\w:：]*convergence\b/i, 4],
];

/** A task that is ticked holds nothing up, so what is unfinished behind it must be waited for directly. */
function endsOf(task: Task, waits: readonly Task[]): Task[] {
  return task.status === "open" ? [task] : [task, ...waits.filter(({ status }) => status === "open")];
}

/** Orders a phase that starts after `before`, and returns the tasks that it ends with. */
function orderPhase({ tasks }: Phase, before: readonly Task[]): readonly Task[] {
  let [base, run] = [before, new Set<Task>()];
  const lastOn = new Map<string, Task>();
  const join = (): void => {
    if (run.size > 0) [base, run] = [[...run], new Set()];
    lastOn.clear();
  };
  for (const task of tasks) {
    if (task.isAfterBarrier || !task.isParallel) join();
    const files = task.paths.filter((path) => !path.endsWith("/"));
    const sharing = files.flatMap((path) => lastOn.get(path) ?? []);
    const waits = sharing.length > 0 ? [...new Set([...base, ...sharing])] : base;
    task.inferred = waits;
    for (const end of endsOf(task, waits)) run.add(end);
    for (const path of files) if (task.status === "open") lastOn.set(path, task);
    if (!task.isParallel) join();
  }
  join();
  return base;
}

/** Setup, foundations, the stories side by side, polish, and convergence. */
export function inferOrder(phases: readonly Phase[]): void {
  let rank = 0;
  const ranked = phases.map((phase) => {
    rank = phase.story ? STORIES : (RANKS.find(([name]) => name.test(phase.heading))?.[1] ?? rank);
    return { phase, rank };
  });
  let before: readonly Task[] = [];
  const stories = new Map<string, readonly Task[]>();
  for (const { phase } of ranked.sort((a, b) => a.rank - b.rank)) {
    if (phase.story) stories.set(phase.story, orderPhase(phase, stories.get(phase.story) ?? before));
    else {
      before = orderPhase(phase, stories.size > 0 ? [...new Set([...stories.values()].flat())] : before);
      stories.clear();
    }
  }
}
