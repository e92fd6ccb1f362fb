import picomatch from "picomatch";

/** Whether a name fits one of the globs. With no list at all, every name does. */
export function matcherOf(globs: string[] | undefined): (name: string) => boolean {
  const matchers = globs?.filter(Boolean).map((glob) => picomatch(glob, { dot: true, bash: true }));
  return (name) => matchers?.some((matches) => matches(name)) ?? true;
}
