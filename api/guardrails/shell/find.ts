/** What a `find` command would search, run and write. */
export interface Find {
  roots: string[];
  /** What it could find, as patterns. `{}` stands for names that some other test picks. */
  found: string[];
  /** Where the commands of `-exec` and its kin start and end among the arguments. */
  commands: [number, number][];
  deletes: boolean;
  written: string[];
}

const NAME_TEST = /^-i?name$/;
const OTHER_TEST = /^-(i?(path|regex|wholename)|empty|[acm](time|min)|newer|size)$/;

const LEADING_OPTION = /^-([HLP]|O\d)$/;
const MAX_NAMES = 16;

/** Parses the arguments of `find`. */
export function parseFind(args: readonly string[]): Find {
  const find: Find = { roots: [], found: [], commands: [], deletes: false, written: [] };

  let index = 0;
  while (LEADING_OPTION.test(args[index] ?? "")) index++;
  while (/^[^-(!]/.test(args[index] ?? "")) find.roots.push(args[index++] ?? "");
  if (find.roots.length === 0) find.roots.push(".");

  const names: string[] = [];
  let hasOtherTest = false;
  for (; index < args.length; index++) {
    const arg = args[index] ?? "";
    const negated = args[index - 1] === "!" || args[index - 1] === "-not";

    if (/^-(exec|ok)(dir)?$/.test(arg)) {
      const start = index + 1;
      while (index < args.length && !endsCommand(args, index)) index++;
      find.commands.push([start, index]);
    } else if (NAME_TEST.test(arg)) {
      const name = args[++index] ?? "*";
      if (!negated && args[index + 1] !== "-prune") names.push(name);
    } else if (/^-f(print[0f]?|ls)$/.test(arg)) {
      find.written.push(args[++index] ?? "");
    } else if (arg === "-delete") {
      find.deletes = true;
    } else if (OTHER_TEST.test(arg) && !negated) {
      hasOtherTest = true;
    }
  }

  if (names.length === 0) names.push(hasOtherTest ? "{}" : "*");
  const patterns = names.slice(0, MAX_NAMES);
  find.found = find.roots.flatMap((root) => patterns.map((name) => `${root}/${name}`));
  return find;
}

function endsCommand(args: readonly string[], index: number): boolean {
  return args[index] === ";" || (args[index] === "+" && args[index - 1] === "{}");
}
