/** The one source of chance. The same seed gives the same rolls. */
export class Dice {
  private state: number;

  constructor(seed: number) {
    this.state = Math.imul(seed, 0x85ebca6b);
  }

  /** From 0 up to 1, by SplitMix32. */
  readonly roll = (): number => {
    this.state = (this.state + 0x9e3779b9) | 0;
    const a = Math.imul(this.state ^ (this.state >>> 16), 0x21f0aaad);
    const b = Math.imul(a ^ (a >>> 15), 0x735a2d97);
    return ((b ^ (b >>> 15)) >>> 0) / 2 ** 32;
  };

  chance(odds: number): boolean {
    return this.roll() < odds;
  }

  between(least: number, most: number): number {
    return least + Math.floor(this.roll() * (most - least + 1));
  }

  any<T>(list: readonly T[]): T | undefined {
    return list[this.between(0, list.length - 1)];
  }

  pick<const List extends readonly [unknown, ...unknown[]]>(list: List): List[number] {
    return this.any(list);
  }

  some<T>(list: readonly T[], odds: number): T[] {
    return list.filter(() => this.chance(odds));
  }

  weighted<T>(choices: readonly (readonly [weight: number, choice: T])[]): T {
    let left = this.roll() * choices.reduce((sum, [weight]) => sum + weight, 0);
    for (const [weight, choice] of choices) {
      left -= weight;
      if (left < 0) return choice;
    }
    throw new Error("There is nothing to choose from.");
  }
}
