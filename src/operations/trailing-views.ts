/**
 * Views that are written just after their call has returned. A program that claims has its lease sooner, and one that
 * writes to the goal again at once spares a rewrite.
 */
export class TrailingViews {
  private readonly due = new Map<string, () => Promise<void>>();
  private timer: NodeJS.Timeout | undefined;
  private writing: Promise<unknown> = Promise.resolve();

  /** `write` must not reject. */
  add(goalId: string, write: () => Promise<void>): void {
    this.due.set(goalId, write);
    this.timer ??= setTimeout(() => this.flush());
  }

  /** For a caller that is about to write the goal's views itself, which no older ones may then replace. */
  takeOver(goalId: string): Promise<unknown> {
    this.due.delete(goalId);
    return this.writing;
  }

  flush(): Promise<unknown> {
    const writes = [...this.due.values()];
    clearTimeout(this.timer);
    this.timer = undefined;
    this.due.clear();
    this.writing = this.writing.then(() => Promise.all(writes.map((write) => write())));
    return this.writing;
  }
}
