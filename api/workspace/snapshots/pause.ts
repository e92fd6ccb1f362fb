/** Returns a function to await in a long loop, which lets other sessions run now and then. */
export function createPause(): () => Promise<void> {
  let last = performance.now();

  return async () => {
    if (performance.now() - last < 10) return;
    await new Promise(setImmediate);
    last = performance.now();
  };
}
