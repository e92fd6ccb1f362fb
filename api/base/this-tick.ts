// A tick, here, lasts until the process next hears from outside: a socket, a timer or the disk.
// Nothing that it learns within one can tell it that a file has changed, so a look may be reused.

/** Calls back once the promises that are ready now, and all that follow from them, have run. */
export function afterThisTick(callback: () => void): void {
  void Promise.resolve().then(() => process.nextTick(callback));
}

/** Returns `look` with each result kept for the rest of the tick. */
export function cacheForTick<Result>(look: (key: string) => Result): (key: string) => Result {
  const results = new Map<string, { result: Result }>();

  return (key) => {
    if (results.size === 0) afterThisTick(() => results.clear());

    const kept = results.get(key) ?? { result: look(key) };
    results.set(key, kept);
    return kept.result;
  };
}
