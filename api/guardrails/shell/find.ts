export interface Find {
  roots: string[];
  /** What it could find, as patterns: each root itself when nothing narrows the search. */
  found: string[];
  /** Where the commands of `-exec` and its kin start and end among the arguments. */
  commands: [number, number][];
  deletes: boolean;
  written: string[];
}

const NAME_TEST = /^-i?name$/;
const OTHER_TEST = /^-(i?(path|regex|wholename)|empty|[acm](time|min)|newer|size)$/;

export function readFind(args: readonly string[]): Find {
  const find: Find = { roots: [], found: [], commands: [], deletes: false, written: [] };
  const names: string[] = [];
  let at = 0;
  while (/^-([HLP]|O\d)$/.test(args[at] ?? "")) at++;
  for (; /^[^-(!]/.test(args[at] ?? ""); at++) find.roots.push(args[at] ?? "");
  if (find.roots.length === 0) find.roots.push(".");
  let narrowed = false;
  for (; at < args.length; at++) {
    const arg = args[at] ?? "";
    const negated = args[at - 1] === "!" || args[at - 1] === "-not";
    if (/^-(exec|ok)(dir)?$/.test(arg)) {
      const start = at + 1;
      while (at < args.length && args[at] !== ";" && !(args[at] === "+" && args[at - 1] === "{}"))
        at++;
      find.commands.push([start, at]);
    } else if (NAME_TEST.test(arg)) {
      const name = args[++at] ?? "*";
      if (!negated && args[at + 1] !== "-prune") names.push(name);
    } else if (/^-f(print[0f]?|ls)$/.test(arg)) find.written.push(args[++at] ?? "");
    else if (arg === "-delete") find.deletes = true;
    else narrowed ||= OTHER_TEST.test(arg) && !negated;
  }
  if (names.length === 0) names.push(narrowed ? "{}" : "*");
  find.found = find.roots.flatMap((root) => names.slice(0, 16).map((name) => `${root}/${name}`));
  return find;
}
