import type { Progress } from "../views/progress.ts";
import type { Run } from "./run-state.ts";

/** The work that a scheduler has under way, and the one thing that it sleeps on. */
export class UnderWay {
  private readonly running = new Set<Promise<void>>();
  private wake: (() => void) | undefined;
  private isNudged = false;

  get size(): number {
    return this.running.size;
  }

  /** `work` must not reject. */
  add(work: Promise<void>): void {
    this.running.add(work);
    work.then(() => {
      this.running.delete(work);
      this.nudge();
    });
  }

  /** Ends the sleep, or the next one. */
  readonly nudge = (): void => {
    this.isNudged = true;
    this.wake?.();
  };

  async sleep(ms: number): Promise<void> {
    let timer: NodeJS.Timeout | undefined;
    if (!this.isNudged) {
      await new Promise<void>((resolve) => {
        this.wake = resolve;
        timer = setTimeout(resolve, ms);
      });
    }
    clearTimeout(timer);
    this.isNudged = false;
  }

  async settled(): Promise<void> {
    await Promise.all(this.running);
  }
}

/** The run as one piece of work sees it: what it reports says which goal and turn it is about. */
export function inLane(run: Run, goalId: string): Run {
  let lane = goalId;
  const report = (progress: Progress): void => {
    if (progress.type === "turn_started") lane = `${goalId} #${progress.number}`;
    run.context.report({ ...progress, lane });
  };
  return { ...run, context: { ...run.context, report } };
}
