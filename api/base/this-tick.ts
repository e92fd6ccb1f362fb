// A tick, here, lasts until the process next hears from outside: a socket, a timer or the disk.
// Nothing that it learns within one can tell it that a file has changed, so a look may be reused.

let currentTick: object | undefined;

/** Calls back once the promises that are ready now, and all that follow from them, have run. */
export function afterThisTick(callback: () => void): void {
  void Promise.resolve().then(() => process.nextTick(callback));
}

/** Returns a value that is the same for the rest of this tick, and never again. */
function getTick(): object {
  if (!currentTick) afterThisTick(() => (currentTick = undefined));

  currentTick ??= {};
  return currentTick;
}

/** Returns `look` with its result kept for the rest of the tick. */
export function oncePerTick<Result>(look: () => Result): () => Result {
  let kept: { tick: object; result: Result } | undefined;

  return () => {
    const tick = getTick();
    if (kept?.tick !== tick) kept = { tick, result: look() };
    return kept.result;
  };
}

/** As `oncePerTick`, with a result for each key. */
export function cacheForTick<Result>(look: (key: string) => Result): (key: string) => Result {
  const getResults = oncePerTick(() => new Map<string, { result: Result }>());

  return (key) => {
    const results = getResults();

    const kept = results.get(key) ?? { result: look(key) };
    results.set(key, kept);
    return kept.result;
  };
}
