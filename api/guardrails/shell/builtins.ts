// The commands that change the shell's own state: its folder, variables and arguments.

import { resolve } from "node:path";
import { isKnown, UNKNOWN } from "../action.ts";
import type { Disk } from "../disk.ts";
import { Options } from "./options.ts";
import {
  createResult,
  type Field,
  literal,
  mergeStates,
  type ShellResult,
  type ShellState,
  type Stream,
  UNKNOWN_VALUE,
  union,
  type Value,
  withVars,
} from "./state.ts";

interface BuiltinCall {
  program: string;
  args: Field[];
  input: Stream | undefined;
  home: string;
  disk: Disk;
  /** The words that the shell would match against files. */
  globs: ReadonlySet<string>;
}

const MAX_MATCHED_DIRS = 100;
const WILDCARD = /[*?]/;
const VARIABLE_NAME = /^\w+$/;

/** Returns the state after a builtin, or undefined for a command that changes no state. */
export function applyBuiltin(call: BuiltinCall, state: ShellState): ShellResult | undefined {
  if (["cd", "pushd", "popd"].includes(call.program)) return changeDir(call, state);

  const next = getNextState(call, state);
  return next && createResult(next);
}

function getNextState(call: BuiltinCall, state: ShellState): ShellState | undefined {
  const args = call.args.map(({ text }) => text);
  const producers = call.input?.producers ?? [];

  switch (call.program) {
    case "export":
    case "declare":
    case "typeset":
    case "local":
    case "readonly":
      return declareVariables(call, new Options(args), state);

    case "read":
    case "mapfile":
    case "readarray":
    case "getopts": {
      const names = args.filter((arg) => VARIABLE_NAME.test(arg));
      return setAll(state, names, { text: predictReadValue(args, call.input), producers });
    }

    case "printf": {
      if (!args[0]?.startsWith("-v")) return undefined;

      const names = new Options(args, "-v", { inOrder: true }).values("-v");
      return setAll(state, names, { text: UNKNOWN, producers });
    }

    case "unset":
      return setAll(state, args, literal(""), { exported: true });

    case "shift":
      return { ...state, args: args.length === 0 ? state.args?.toSpliced(1, 1) : undefined };

    case "set": {
      const setsArguments = args.some((arg) => arg === "--" || !/^([-+]|pipefail$)/.test(arg));
      return setsArguments ? { ...state, args: undefined } : state;
    }

    case "exit":
      return { ...state, exited: true };

    default:
      return undefined;
  }
}

function setAll(
  state: ShellState,
  names: string[],
  value: Value,
  { exported = false } = {},
): ShellState {
  const values = names.map((name): [string, Value] => [name, value]);
  return withVars(state, values, { exported });
}

/** In `find … | while read file`, the variable stands for the pattern of what is found. */
function predictReadValue(args: string[], input: Stream | undefined): string {
  const [pattern, ...others] = input?.paths ?? [];
  if (pattern === undefined || others.length > 0) return UNKNOWN;

  return new Options(args, "-d").operands.length === 1 ? pattern : UNKNOWN;
}

function declareVariables(call: BuiltinCall, options: Options, state: ShellState): ShellState {
  const exported = call.program === "export" || options.has("-x");

  // Any other option, such as -i or -l, transforms the value.
  const keepsValues = options.only("-x -r -g");
  const values = parseAssignments(call.args).map(([name, value]): [string, Value] => [
    name,
    keepsValues ? value : UNKNOWN_VALUE,
  ]);

  const next = withVars(state, values, { exported });
  if (!exported) return next;

  const bareNames = options.operands.filter((operand) => VARIABLE_NAME.test(operand));
  return { ...next, exported: union(next.exported, bareNames) };
}

/** Returns each `NAME=value` among some arguments. After `+=` or an index, the value is unknown. */
export function parseAssignments(args: readonly Field[]): [string, Value][] {
  return args.flatMap(({ text, producers }): [string, Value][] => {
    const [head, name, indexOrAppend] = /^(\w+)(\[.*?\]\+?|\+)?=/.exec(text) ?? [];
    if (!head || !name) return [];

    return [[name, { text: indexOrAppend ? UNKNOWN : text.slice(head.length), producers }]];
  });
}

function changeDir(call: BuiltinCall, state: ShellState): ShellResult {
  const dirs = findDestinations(call, state) ?? [UNKNOWN];

  let { stack } = state;
  if (call.program === "pushd") stack = [...stack, state.dirs];
  if (call.program === "popd") stack = stack.slice(0, -1);

  const ok = { ...state, dirs, previous: state.dirs, stack };
  const cannotFail = dirs.every((dir) => isKnown(dir) && call.disk.isFolder(dir));
  return { ok, failed: cannotFail ? ok : mergeStates(state, ok), output: UNKNOWN_VALUE };
}

function findDestinations(call: BuiltinCall, state: ShellState): readonly string[] | undefined {
  const { program, args, home, disk, globs } = call;
  if (program === "popd") return state.stack.at(-1);

  const { operands } = new Options(args.map(({ text }) => text));
  const target = operands[0] ?? (program === "cd" ? home : UNKNOWN);

  if (target === "-") return state.previous;
  if (state.vars.has("CDPATH") && !/^[./]/.test(target)) return undefined;
  if (globs.has(target) && WILDCARD.test(target)) return resolveCdGlob(target, state.dirs, disk);
  return resolveCd(target, state.dirs, disk);
}

/**
 * Returns where `cd target` may lead from any of `dirs`. For `..` there are two answers: bash
 * prefers to go by the name, and the kernel goes through links.
 */
export function resolveCd(target: string, dirs: readonly string[], disk: Disk): string[] {
  if (!isKnown(target) || WILDCARD.test(target)) return [UNKNOWN];
  if (!target.startsWith("/")) {
    return union(...dirs.map((dir) => resolveCd(`${dir}/${target}`, [], disk)));
  }

  const throughLinks = target.includes("..") ? [disk.real(target)] : [];
  return union([resolve(target)], throughLinks);
}

/** In a loop over a pattern, `cd` leads to each match. The pattern itself stands for them all. */
function resolveCdGlob(pattern: string, dirs: readonly string[], disk: Disk): string[] {
  const patterns = pattern.startsWith("/") ? [pattern] : dirs.map((dir) => `${dir}/${pattern}`);
  if (!patterns.every(isKnown)) return [UNKNOWN];

  const matches = patterns.flatMap((absolute) => disk.glob(absolute));
  if (matches.length === 0 || matches.length > MAX_MATCHED_DIRS) return [UNKNOWN];

  const folders = matches.filter((path) => disk.isFolder(path));
  return union(
    patterns.map((absolute) => resolve(absolute)),
    ...folders.map((folder) => resolveCd(folder, [], disk)),
  );
}
