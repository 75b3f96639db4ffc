import { formatDuration } from "../kernel/duration.ts";
import type { Progress } from "../views/progress.ts";
import { commandText, progressText } from "../views/progress-text.ts";

const BEAT_MS = 5_000;

/** The client's call that waits. */
export interface Waiter {
  /** Fires when the client gives up. */
  signal: AbortSignal;
  tell(message: string): void;
}

interface Job {
  result: Promise<string>;
  began: number;
  latest: string;
  waiters: Set<Waiter>;
}

/** Work that goes on when its call is cancelled or times out, and whose result is kept until a call has taken it. */
export class Outlasting {
  private readonly jobs = new Map<string, Job>();
  private readonly waitMs: number;

  constructor(waitMs: number) {
    this.waitMs = waitMs;
  }

  async wait(
    name: string,
    waiter: Waiter,
    work: (report: (progress: Progress) => void) => Promise<string>,
  ): Promise<string> {
    const job = this.jobs.get(name) ?? this.start(name, work);
    const state = (): string => `${job.latest} (${formatDuration(Date.now() - job.began)} so far)`;
    job.waiters.add(waiter);
    waiter.tell(state());
    const beat = setInterval(() => waiter.tell(state()), BEAT_MS);
    let timer: NodeJS.Timeout | undefined;
    const hasEnded = await new Promise<boolean>((resolve) => {
      timer = setTimeout(resolve, this.waitMs, false);
      waiter.signal.addEventListener("abort", () => resolve(false));
      void Promise.allSettled([job.result]).then(() => resolve(!waiter.signal.aborted));
    });
    clearInterval(beat);
    clearTimeout(timer);
    job.waiters.delete(waiter);
    if (!hasEnded) return `Still verifying: ${state()}. Edit nothing, and make the same call again for the result.`;
    if (this.jobs.get(name) === job) this.jobs.delete(name);
    return job.result;
  }

  private start(name: string, work: (report: (progress: Progress) => void) => Promise<string>): Job {
    const job: Job = { began: Date.now(), latest: "preparing", waiters: new Set(), result: Promise.resolve("") };
    job.result = work((progress) => {
      job.latest = (progress.type === "command_started" ? commandText(progress) : progressText(progress))?.trim() ?? "";
      for (const waiter of job.waiters) waiter.tell(job.latest);
    });
    this.jobs.set(name, job);
    return job;
  }
}
