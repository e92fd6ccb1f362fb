import { UNKNOWN } from "../act.ts";

/** Text as far as it is known, and the programs whose output went into it. */
export interface Value {
  text: string;
  from: readonly string[];
}

/** One argument. `raw` is the word that it came from, as written. */
export interface Field extends Value {
  raw: string;
  /** For a word that is only `$(find …)` or the like: the files that it becomes, as patterns. There may be none. */
  paths?: string[];
}

/** What flows through a pipe. */
export interface Stream extends Value {
  /** The files that `find`, `ls` or `git ls-files` prints, as patterns. */
  paths?: string[];
}

export const UNKNOWN_VALUE: Value = { text: UNKNOWN, from: [] };

/** What a shell knows at one point of a script, over all the ways of getting there. */
export interface ShellState {
  /** The folders that it may be in. */
  dirs: readonly string[];
  /** Where `cd -` and `popd` lead. */
  previous?: readonly string[];
  stack: readonly (readonly string[])[];
  /** Only what the script has set. */
  vars: ReadonlyMap<string, Value>;
  exported: readonly string[];
  /** `$0`, `$1` and so on, when known. */
  args?: readonly Field[];
  /** After `exit`: nothing that follows starts from here. */
  ended?: boolean;
}

/** The state after a command has succeeded, and after it has failed. */
export interface Outcome {
  ok: ShellState;
  failed: ShellState;
  output: Stream;
}

const MAX_DIRS = 8;

export function union<T>(...lists: (readonly T[])[]): T[] {
  return [...new Set(lists.flat())];
}

export function withVars(
  state: ShellState,
  values: [string, Value][],
  { exported = false } = {},
): ShellState {
  if (values.length === 0) return state;
  const names = exported ? values.map(([name]) => name) : [];
  return {
    ...state,
    vars: new Map([...state.vars, ...values]),
    exported: union(state.exported, names),
  };
}

/** What a program started from here knows. A variable that is set but not exported may or may not reach it. */
export function inherited(state: ShellState, args?: readonly Field[]): ShellState {
  const vars = new Map(
    [...state.vars].map(([name, value]) => [
      name,
      state.exported.includes(name) ? value : UNKNOWN_VALUE,
    ]),
  );
  return { dirs: state.dirs, stack: [], vars, exported: state.exported, args };
}

function mergedVars(a: ShellState["vars"], b: ShellState["vars"]): ShellState["vars"] {
  if (a === b) return a;
  return new Map(
    union([...a.keys()], [...b.keys()]).map((name) => {
      const [one = UNKNOWN_VALUE, other = UNKNOWN_VALUE] = [a.get(name), b.get(name)];
      return [
        name,
        { text: one.text === other.text ? one.text : UNKNOWN, from: union(one.from, other.from) },
      ];
    }),
  );
}

/** What holds whichever of two ways the script took. */
export function merged(a: ShellState, b: ShellState): ShellState {
  if (a === b || b.ended) return a;
  if (a.ended) return b;
  const dirs = union(a.dirs, b.dirs);
  return {
    dirs: dirs.length > MAX_DIRS ? [...dirs.slice(0, MAX_DIRS), UNKNOWN] : dirs,
    previous: a.previous === b.previous ? a.previous : undefined,
    stack: a.stack === b.stack ? a.stack : [],
    vars: mergedVars(a.vars, b.vars),
    exported: a.exported.filter((name) => b.exported.includes(name)),
    args: a.args === b.args ? a.args : undefined,
  };
}

export function unchanged(state: ShellState, output: Stream = UNKNOWN_VALUE): Outcome {
  return { ok: state, failed: state, output };
}

export function either({ ok, failed }: Outcome): ShellState {
  return merged(ok, failed);
}
