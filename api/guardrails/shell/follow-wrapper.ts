import { UNKNOWN } from "../act.ts";
import { assignmentsIn, dirsAfter } from "./builtins.ts";
import { readFind } from "./find.ts";
import { type Invocation, joined } from "./invocation.ts";
import type { Options } from "./options.ts";
import {
  type Field,
  inherited,
  type Outcome,
  type Stream,
  UNKNOWN_VALUE,
  unchanged,
  union,
  type Value,
  withVars,
} from "./state.ts";
import type { Wrapped } from "./wrappers.ts";

export function followWrapper(
  call: Invocation,
  { options, start, script, chdir }: Wrapped,
): Outcome {
  const { program } = call.command;
  const all = call.args.slice(start);
  const first = all.findIndex(({ text }) => !/^[^-=/][^=/]*=/.test(text));
  const command = first < 0 ? [] : all.slice(first);
  const cleared = program === "env" && options.has("-i --ignore-environment") ? ["*"] : [];
  const unset = program === "env" ? [...options.values("-u --unset"), ...cleared] : [];
  const values = [
    ...unset.map((name): [string, Value] => [name, UNKNOWN_VALUE]),
    ...assignmentsIn(all.slice(0, all.length - command.length)),
  ];
  let state = withVars(call.state, values, { exported: true });
  if (chdir !== undefined)
    state = { ...state, dirs: dirsAfter(chdir, state.dirs, call.walk.scene.disk) };
  if (program === "ssh") state = { ...state, dirs: [UNKNOWN] };

  let outcome = unchanged(state);
  if (script !== undefined)
    outcome = call.run({ text: script, from: joined(all).from }, inherited(state));
  else if (program === "xargs") outcome = followXargs(call, options, command);
  else if (command.length > 0) outcome = call.start(command, state);
  else if (program === "ssh" && call.input)
    outcome = call.run(call.input, inherited(state), UNKNOWN_VALUE);
  else if (program === "command")
    outcome = unchanged(state, { text: `${UNKNOWN}/${call.command.args.at(-1)}`, from: [] });
  // Only these two leave the command in this shell, where a `cd` lasts.
  return program === "command" || program === "builtin"
    ? outcome
    : unchanged(call.state, outcome.output);
}

function followXargs(call: Invocation, options: Options, command: Field[]): Outcome {
  if (command.length === 0) return unchanged(call.state);
  const files = options.values("-a --arg-file");
  call.touch(files.map((name) => ({ access: "read", name })));
  const { text, from, paths }: Stream = (files.length === 0 && call.input) || UNKNOWN_VALUE;
  const [mark = options.has("-i --replace") ? "{}" : undefined] = options.values("-I -J --replace");
  const items =
    paths ??
    text
      .replace(/["'\\]/g, "")
      .split(mark ? /\n+/ : /\s+/)
      .filter(Boolean);
  if (mark) return startForEach(call, items, from, mark, command);
  return call.start(
    [...command, ...items.map((item) => ({ text: item, from, raw: "" }))],
    call.state,
    UNKNOWN_VALUE,
  );
}

function startForEach(
  call: Invocation,
  items: string[],
  from: readonly string[],
  mark: string,
  command: Field[],
): Outcome {
  const outputs = items.map((item) => {
    const filled = command.map((field) =>
      field.text.includes(mark)
        ? { ...field, text: field.text.split(mark).join(item), from }
        : field,
    );
    return call.start(filled, call.state, UNKNOWN_VALUE).output.from;
  });
  return unchanged(call.state, { text: UNKNOWN, from: union(outputs.flat()) });
}

export function followFind(call: Invocation): Outcome {
  const { roots, found, commands } = readFind(call.command.args);
  const before = call.walk.acts.length;
  for (const [start, end] of commands)
    startForEach(call, found, [], "{}", call.args.slice(start, end));
  // What it finds may lie at any depth, so reading or changing that is a sweep of the roots.
  const accesses = call.walk.acts
    .slice(before)
    .flatMap(({ touches }) => touches.map(({ access }) => access));
  const reads = accesses.some((access) => access !== "list");
  if (reads) call.touch(roots.map((name) => ({ access: "read", name, depth: "all" })));
  return unchanged(call.state, {
    ...UNKNOWN_VALUE,
    paths: commands.length === 0 && !call.command.args.includes("-printf") ? found : undefined,
  });
}
