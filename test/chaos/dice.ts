import { createHash } from "node:crypto";

/** Seeded choices. Each actor has its own, so that its choices do not depend on how the others are scheduled. */
export class Dice {
  private rolls = 0;

  constructor(private readonly seed: string) {}

  /** From 0 up to, and without, `limit`. */
  below(limit: number): number {
    return (
      createHash("sha256")
        .update(`${this.seed} ${this.rolls++}`)
        .digest()
        .readUInt32BE() % limit
    );
  }

  chance(percent: number): boolean {
    return this.below(100) < percent;
  }

  pick<T>(items: readonly T[]): T | undefined {
    return items[this.below(items.length || 1)];
  }

  weighted<T>(choices: ReadonlyArray<readonly [weight: number, choice: T]>): T {
    let roll = this.below(choices.reduce((sum, [weight]) => sum + weight, 0));
    return choices.find(([weight]) => {
      roll -= weight;
      return roll < 0;
    })[1];
  }
}
