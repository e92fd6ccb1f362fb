import picomatch from "picomatch";

const SMALL_BILLIONS = 32;

/** The parameters that a name states, in billions. Of a mixture of experts, the active ones count. */
function billionsIn(name: string): number | undefined {
  const active = /(?<![a-z\d])a(\d+(?:\.\d+)?)b(?![a-z\d])/i.exec(name);
  if (active) return Number(active[1]);
  const size = /(?<![a-z\d.])e?(?:(\d+)x)?(\d+(?:\.\d+)?)([bm])(?![a-z\d])/i.exec(name);
  if (!size) return undefined;
  return (Number(size[1] ?? 1) * Number(size[2])) / (size[3]?.toLowerCase() === "m" ? 1000 : 1);
}

function matchesGlob(model: string, glob: string): boolean {
  const bare = model.slice(model.indexOf(":") + 1);
  const names = [model, bare, bare.slice(bare.lastIndexOf("/") + 1)];
  const keys = names.map((name) => name.replace(/[^a-z\d]+/gi, "-"));
  return (
    glob !== "" &&
    [...names, ...keys].some((name) => picomatch.isMatch(name, glob, { nocase: true }))
  );
}

export function isSmall(model: string, smallModels: "auto" | readonly string[]): boolean {
  return [smallModels]
    .flat()
    .some((glob) =>
      glob === "auto"
        ? (billionsIn(model) ?? Infinity) <= SMALL_BILLIONS
        : matchesGlob(model, glob),
    );
}

/** Whether a rule's `models` takes in this model. */
export function isAmong(
  model: string,
  models: readonly string[],
  smallModels: "auto" | readonly string[],
): boolean {
  return models.some((glob) =>
    glob === "small" ? isSmall(model, smallModels) : matchesGlob(model, glob),
  );
}
