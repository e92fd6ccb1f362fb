const FIRST_MS = 1000;
const LONGEST_MS = 15 * 60_000;
const PATIENCE_MS = 3 * 86_400_000;
const LEAST_ATTEMPTS = 10;

/** How long to wait after this many failures in a row. `chance`, from 0 to 1, spreads sessions' retries apart. */
export function retryDelayMs(failures: number, chance: number): number {
  return Math.min(FIRST_MS * 2 ** (failures - 1), LONGEST_MS) * (1 - chance / 4);
}

/** Age alone is no reason: the server may have been down for that long. */
export function givesUp(failures: number, ageMs: number): boolean {
  return failures >= LEAST_ATTEMPTS && ageMs > PATIENCE_MS;
}
