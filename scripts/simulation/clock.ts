type Action = () => unknown;

const EPOCH = Date.UTC(2030, 0, 1);

/** True time, which orders all that happens and only goes forward, and the store's clock, which may jump. */
export class Clock {
  elapsed = 0;
  private skew = 0;
  /** The latest first. */
  private readonly agenda: { at: number; action: Action }[] = [];

  get now(): number {
    return EPOCH + this.elapsed + this.skew;
  }

  jump(ms: number): void {
    this.skew += ms;
  }

  after(ms: number, action: Action): void {
    const at = this.elapsed + ms;
    this.agenda.splice(this.agenda.findLastIndex((other) => other.at > at) + 1, 0, { at, action });
  }

  /** Repeats an action for ever, with a new gap each time. */
  every(gap: () => number, action: Action): void {
    this.after(gap(), () => {
      this.every(gap, action);
      return action();
    });
  }

  /** Goes on to the next action and does it, unless the store's clock reaches `alarm` first. */
  async advance(alarm: number): Promise<void> {
    const next = this.agenda.at(-1);
    const rings = this.elapsed + Math.max(1, alarm - this.now);
    this.elapsed = Math.min(rings, next?.at ?? rings);
    if (next?.at === this.elapsed) await this.agenda.pop()?.action();
  }
}
