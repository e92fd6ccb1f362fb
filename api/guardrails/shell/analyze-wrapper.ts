// Programs that run another command: wrappers such as `env` and `timeout`, `xargs` and `find`.

import { UNKNOWN } from "../action.ts";
import { parseAssignments, resolveCd } from "./builtins.ts";
import { parseFind } from "./find.ts";
import type { Invocation } from "./invocation.ts";
import type { Options } from "./options.ts";
import {
  createResult,
  type Field,
  getChildState,
  joinFields,
  literal,
  type ShellResult,
  type ShellState,
  type Stream,
  UNKNOWN_VALUE,
  union,
  type Value,
  withVars,
} from "./state.ts";
import type { Wrapped } from "./wrappers.ts";

const ASSIGNMENT = /^[^-=/][^=/]*=/;

/** Analyzes the command or the script that a wrapper would run. */
export function analyzeWrapper(call: Invocation, wrapped: Wrapped): ShellResult {
  const operands = call.args.slice(wrapped.start);
  const nameIndex = operands.findIndex(({ text }) => !ASSIGNMENT.test(text));
  const assignments = nameIndex < 0 ? operands : operands.slice(0, nameIndex);

  const state = getWrappedState(call, wrapped, assignments);
  const result = analyzeWrapped(call, wrapped, operands.slice(assignments.length), state);

  // Only these two run the command in this shell, where a `cd` lasts.
  if (["command", "builtin"].includes(call.command.program)) return result;
  return createResult(call.state, result.output);
}

function getWrappedState(
  call: Invocation,
  { options, chdir }: Wrapped,
  assignments: Field[],
): ShellState {
  const { program } = call.command;
  const removed = program === "env" ? getRemovedVariables(options) : [];
  const values = removed.map((name): [string, Value] => [name, UNKNOWN_VALUE]);
  const state = withVars(call.state, [...values, ...parseAssignments(assignments)], {
    exported: true,
  });

  if (program === "ssh") return { ...state, dirs: [UNKNOWN] };
  if (chdir !== undefined) return { ...state, dirs: resolveCd(chdir, state.dirs, call.disk) };
  return state;
}

/** `*` stands for the whole environment. */
function getRemovedVariables(envOptions: Options): string[] {
  const names = envOptions.values("-u --unset");
  return envOptions.has("-i --ignore-environment") ? [...names, "*"] : names;
}

function analyzeWrapped(
  call: Invocation,
  wrapped: Wrapped,
  command: Field[],
  state: ShellState,
): ShellResult {
  const { program, args } = call.command;

  if (wrapped.script !== undefined) {
    const { producers } = joinFields(call.args.slice(wrapped.start));
    return call.analyzeCode({ text: wrapped.script, producers }, getChildState(state));
  }

  if (program === "xargs") return analyzeXargs(call, wrapped.options, command);
  if (command.length > 0) return call.analyzeChild(command, state);

  if (program === "ssh" && call.input) {
    return call.analyzeCode(call.input, getChildState(state), UNKNOWN_VALUE);
  }

  // `command -v NAME` prints a path that ends in the name.
  if (program === "command") return createResult(state, literal(`${UNKNOWN}/${args.at(-1)}`));
  return createResult(state);
}

function analyzeXargs(call: Invocation, options: Options, command: Field[]): ShellResult {
  if (command.length === 0) return createResult(call.state);

  const files = options.values("-a --arg-file");
  call.addFiles(files.map((name) => ({ operation: "read", name })));
  const input: Stream = files.length === 0 && call.input ? call.input : UNKNOWN_VALUE;

  const defaultPlaceholder = options.has("-i --replace") ? "{}" : undefined;
  const placeholder = options.values("-I -J --replace")[0] ?? defaultPlaceholder;
  const texts = input.paths ?? splitItems(input.text, placeholder ? /\n+/ : /\s+/);
  const items = texts.map((text) => ({ text, producers: input.producers, raw: "" }));

  if (placeholder) return analyzeForEach(call, command, placeholder, items);
  return call.analyzeChild([...command, ...items], call.state, UNKNOWN_VALUE);
}

function splitItems(input: string, separator: RegExp): string[] {
  const unquoted = input.replace(/["'\\]/g, "");
  return unquoted.split(separator).filter(Boolean);
}

/** Analyzes a command once for each item, with the item in place of the placeholder. */
function analyzeForEach(
  call: Invocation,
  command: Field[],
  placeholder: string,
  items: Value[],
): ShellResult {
  const producers = items.flatMap((item) => {
    const fields = command.map((field) => {
      if (!field.text.includes(placeholder)) return field;

      const text = field.text.split(placeholder).join(item.text);
      return { ...field, text, producers: item.producers };
    });
    return call.analyzeChild(fields, call.state, UNKNOWN_VALUE).output.producers;
  });

  return createResult(call.state, { text: UNKNOWN, producers: union(producers) });
}

/** Analyzes the commands of `find -exec`, and returns the patterns of what `find` would print. */
export function analyzeFind(call: Invocation): ShellResult {
  const { roots, found, commands } = parseFind(call.command.args);
  const { actions } = call.analyzer;

  const firstChild = actions.length;
  for (const [start, end] of commands) {
    analyzeForEach(call, call.args.slice(start, end), "{}", found.map(literal));
  }

  // What it finds may lie at any depth, so reading or changing that reads all below the roots.
  const accesses = actions.slice(firstChild).flatMap((action) => action.accesses);
  if (accesses.some(({ operation }) => operation !== "list")) {
    call.addFiles(roots.map((name) => ({ operation: "read", name, depth: "all" })));
  }

  const printsPaths = commands.length === 0 && !call.command.args.includes("-printf");
  return createResult(call.state, { ...UNKNOWN_VALUE, paths: printsPaths ? found : undefined });
}
