import { resolve } from "node:path";
import { isKnown, UNKNOWN } from "../act.ts";
import type { Disk } from "../disk.ts";
import { Options } from "./options.ts";
import {
  type Field,
  merged,
  type Outcome,
  type ShellState,
  type Stream,
  UNKNOWN_VALUE,
  unchanged,
  union,
  type Value,
  withVars,
} from "./state.ts";

interface Call {
  program: string;
  args: Field[];
  input: Stream | undefined;
  home: string;
  disk: Disk;
  /** The words that the shell would match against files. */
  globs: ReadonlySet<string>;
}

const MAX_MATCHED_DIRS = 100;

export const DECLARATIONS = ["export", "declare", "typeset", "local", "readonly"];

/** Where `cd` leads from each folder: by the name, as bash prefers, and through links, as the kernel does. */
export function dirsAfter(target: string, dirs: readonly string[], disk: Disk): string[] {
  if (!isKnown(target) || /[*?]/.test(target)) return [UNKNOWN];
  if (target.startsWith("/"))
    return union([resolve(target), ...(target.includes("..") ? [disk.real(target)] : [])]);
  const from = (dir: string): string[] =>
    isKnown(dir) ? dirsAfter(`${dir}/${target}`, [], disk) : [UNKNOWN];
  return union(...dirs.map(from));
}

/** Where `cd` leads in a loop over a pattern: to each folder that it matches. The pattern itself stands for them all. */
function dirsMatching(pattern: string, dirs: readonly string[], disk: Disk): string[] {
  const patterns = pattern.startsWith("/") ? [pattern] : dirs.map((dir) => `${dir}/${pattern}`);
  if (!patterns.every(isKnown)) return [UNKNOWN];
  const matches = patterns.flatMap((full) => disk.glob(full));
  if (matches.length === 0 || matches.length > MAX_MATCHED_DIRS) return [UNKNOWN];
  const folders = matches.filter((path) => disk.kind(disk.real(path)) === "folder");
  return union(
    patterns.map((full) => resolve(full)),
    ...folders.map((folder) => dirsAfter(folder, [], disk)),
  );
}

function changeDir({ program, args, home, disk, globs }: Call, state: ShellState): Outcome {
  const [target = program === "cd" ? home : UNKNOWN] = new Options(args.map(({ text }) => text))
    .operands;
  const isPattern = globs.has(target) && /[*?]/.test(target);
  let dirs: readonly string[] | undefined = (isPattern ? dirsMatching : dirsAfter)(
    target,
    state.dirs,
    disk,
  );
  if (program === "popd") dirs = state.stack.at(-1);
  else if (target === "-") dirs = state.previous;
  else if (state.vars.has("CDPATH") && !/^[./]/.test(target)) dirs = undefined;
  const stacks = { pushd: [...state.stack, state.dirs], popd: state.stack.slice(0, -1) };
  const stack = program === "pushd" || program === "popd" ? stacks[program] : state.stack;
  const ok = { ...state, dirs: dirs ?? [UNKNOWN], previous: state.dirs, stack };
  const sure = ok.dirs.every((dir) => isKnown(dir) && disk.kind(disk.real(dir)) === "folder");
  return { ok, failed: sure ? ok : merged(state, ok), output: UNKNOWN_VALUE };
}

/** The `NAME=value` among some arguments. An array's value is unknown. */
export function assignmentsIn(args: readonly Field[]): [string, Value][] {
  return args.flatMap(({ text, from }): [string, Value][] => {
    const [head, name, special] = /^(\w+)(\[.*?\]\+?|\+)?=/.exec(text) ?? [];
    return head && name
      ? [[name, { text: special ? UNKNOWN : text.slice(head.length), from }]]
      : [];
  });
}

/** The state after a command that the shell itself carries out. Undefined for any other command. */
export function afterBuiltin(call: Call, state: ShellState): Outcome | undefined {
  const { program, args, input } = call;
  const texts = args.map(({ text }) => text);
  const forget = (names: string[], text = UNKNOWN): Outcome =>
    unchanged(
      withVars(
        state,
        names.map((name) => [name, { text, from: input?.from ?? [] }]),
      ),
    );
  if (DECLARATIONS.includes(program)) {
    const options = new Options(texts);
    const exported = program === "export" || options.has("-x");
    const values = assignmentsIn(args).map(([name, value]): [string, Value] => [
      name,
      options.only("-x -r -g") ? value : UNKNOWN_VALUE,
    ]);
    const next = withVars(state, values, { exported });
    return unchanged(
      exported
        ? {
            ...next,
            exported: union(
              next.exported,
              options.operands.filter((text) => /^\w+$/.test(text)),
            ),
          }
        : next,
    );
  }
  switch (program) {
    case "cd":
    case "pushd":
    case "popd":
      return changeDir(call, state);
    case "exit":
      return unchanged({ ...state, ended: true });
    case "read":
    case "mapfile":
    case "readarray":
    case "getopts":
      return forget(
        texts.filter((text) => /^\w+$/.test(text)),
        input?.paths?.length === 1 && new Options(texts, "-d").operands.length === 1
          ? input.paths[0]
          : UNKNOWN,
      );
    case "unset":
      return unchanged(
        withVars(
          state,
          texts.map((name) => [name, { text: "", from: [] }]),
          { exported: true },
        ),
      );
    case "printf":
      return texts[0]?.startsWith("-v")
        ? forget(new Options(texts, "-v", { inOrder: true }).values("-v"))
        : undefined;
    case "shift":
      return unchanged({
        ...state,
        args: texts.length === 0 ? state.args?.toSpliced(1, 1) : undefined,
      });
    case "set":
      return unchanged(
        texts.some((text) => text === "--" || !/^([-+]|pipefail$)/.test(text))
          ? { ...state, args: undefined }
          : state,
      );
    default:
      return undefined;
  }
}
