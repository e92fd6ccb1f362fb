import { UNKNOWN } from "../action.ts";

/** Text as far as it is known, and the programs whose output went into it (its producers). */
export interface Value {
  text: string;
  producers: readonly string[];
}

/** One argument. `raw` is the word that it came from, as written. */
export interface Field extends Value {
  raw: string;
  /** For a word that is only `$(find …)` or the like: patterns for its files, if there are any. */
  paths?: string[];
}

/** What flows through a pipe, or out of a substitution. */
export interface Stream extends Value {
  /** The files that `find`, `ls` or `git ls-files` prints, as patterns. */
  paths?: string[];
}

export const UNKNOWN_VALUE: Value = { text: UNKNOWN, producers: [] };

/** What a shell knows at one point of a script, over all the ways of getting there. */
export interface ShellState {
  /** The folders that it may be in. */
  dirs: readonly string[];
  /** Where `cd -` leads. */
  previous?: readonly string[];
  /** What `pushd` has saved. */
  stack: readonly (readonly string[])[];
  /** Only what the script has set. */
  vars: ReadonlyMap<string, Value>;
  exported: readonly string[];
  /** `$0`, `$1` and so on, when known. */
  args?: readonly Field[];
  /** After `exit`: nothing that follows starts from here. */
  exited?: boolean;
}

/** The state after a command has succeeded, and after it has failed. */
export interface ShellResult {
  ok: ShellState;
  failed: ShellState;
  output: Stream;
}

const MAX_DIRS = 8;

/** Returns the distinct items of some lists, in order of first appearance. */
export function union<T>(...lists: (readonly T[])[]): T[] {
  return [...new Set(lists.flat())];
}

/** Returns the state with these variables set, and exported if asked. */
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

/** Returns the state of a child shell. A variable that is not exported is unknown in it. */
export function getChildState(state: ShellState, args?: readonly Field[]): ShellState {
  const vars = new Map<string, Value>();
  for (const [name, value] of state.vars) {
    vars.set(name, state.exported.includes(name) ? value : UNKNOWN_VALUE);
  }

  return { dirs: state.dirs, stack: [], vars, exported: state.exported, args };
}

/** Returns what holds whichever of two branches the script took. */
export function mergeStates(a: ShellState, b: ShellState): ShellState {
  if (a === b || b.exited) return a;
  if (a.exited) return b;

  const dirs = union(a.dirs, b.dirs);
  return {
    dirs: dirs.length > MAX_DIRS ? [...dirs.slice(0, MAX_DIRS), UNKNOWN] : dirs,
    previous: a.previous === b.previous ? a.previous : undefined,
    stack: a.stack === b.stack ? a.stack : [],
    vars: mergeVars(a.vars, b.vars),
    exported: a.exported.filter((name) => b.exported.includes(name)),
    args: a.args === b.args ? a.args : undefined,
  };
}

function mergeVars(a: ShellState["vars"], b: ShellState["vars"]): ShellState["vars"] {
  if (a === b) return a;

  const vars = new Map<string, Value>();
  for (const name of union([...a.keys()], [...b.keys()])) {
    const first = a.get(name) ?? UNKNOWN_VALUE;
    const second = b.get(name) ?? UNKNOWN_VALUE;
    const text = first.text === second.text ? first.text : UNKNOWN;
    vars.set(name, { text, producers: union(first.producers, second.producers) });
  }
  return vars;
}

/** Creates the result of a command that leaves the same state whether it succeeds or fails. */
export function createResult(state: ShellState, output: Stream = UNKNOWN_VALUE): ShellResult {
  return { ok: state, failed: state, output };
}

/** Returns what holds after a command whose exit status is not tested. */
export function getFinalState({ ok, failed }: ShellResult): ShellState {
  return mergeStates(ok, failed);
}

/** Creates a value that no program's output went into. */
export function literal(text: string): Value {
  return { text, producers: [] };
}

/** Joins arguments with spaces, as `eval` does. */
export function joinFields(fields: Field[]): Value {
  return {
    text: fields.map(({ text }) => text).join(" "),
    producers: union(fields.flatMap(({ producers }) => producers)),
  };
}

/** Returns the folder that the shell is in, or UNKNOWN when it may be in several. */
export function getOnlyDir(dirs: readonly string[]): string {
  return dirs.length === 1 ? (dirs[0] ?? UNKNOWN) : UNKNOWN;
}
