import picomatch from "picomatch";

const MAX_SMALL_BILLIONS = 32;

/** The `A3B` of `35B-A3B`: the active parameters of a mixture of experts. */
const ACTIVE_SIZE = /(?<![a-z\d])a(\d+(?:\.\d+)?)b(?![a-z\d])/i;

/** `7b`, `e4b`, `8x7b` or `270m`. */
const TOTAL_SIZE = /(?<![a-z\d.])e?(?:(\d+)x)?(\d+(?:\.\d+)?)([bm])(?![a-z\d])/i;

type SmallModels = "auto" | readonly string[];

/** Whether `guardrails.small_models` takes in this model. `auto` goes by the size in its name. */
export function isSmall(model: string, smallModels: SmallModels): boolean {
  return [smallModels].flat().some((glob) => {
    if (glob === "auto") return (parseBillions(model) ?? Infinity) <= MAX_SMALL_BILLIONS;
    return matchesGlob(model, glob);
  });
}

/** Whether a rule's `models` takes in this model. */
export function matchesAnyModel(
  model: string,
  globs: readonly string[],
  smallModels: SmallModels,
): boolean {
  return globs.some((glob) =>
    glob === "small" ? isSmall(model, smallModels) : matchesGlob(model, glob),
  );
}

/** Returns the number of parameters that a name states, in billions. */
function parseBillions(name: string): number | undefined {
  const active = ACTIVE_SIZE.exec(name);
  if (active) return Number(active[1]);

  const [, experts = "1", size, unit] = TOTAL_SIZE.exec(name) ?? [];
  if (!size) return undefined;

  const total = Number(experts) * Number(size);
  return unit?.toLowerCase() === "m" ? total / 1000 : total;
}

/** A glob may leave out the host and the vendor, and may have dashes for all punctuation. */
function matchesGlob(model: string, glob: string): boolean {
  if (glob === "") return false;

  const withoutHost = model.slice(model.indexOf(":") + 1);
  const names = [model, withoutHost, withoutHost.slice(withoutHost.lastIndexOf("/") + 1)];
  const dashed = names.map((name) => name.replace(/[^a-z\d]+/gi, "-"));
  return [...names, ...dashed].some((name) => picomatch.isMatch(name, glob, { nocase: true }));
}
