import { basename } from "node:path";
import { isKnown, UNKNOWN } from "../act.ts";
import { guessedFileUses } from "./file-uses.ts";
import { type CodeSource, isBeyondReading, pathsInCode } from "./interpreters.ts";
import { type Invocation, joined } from "./invocation.ts";
import { inherited, type Outcome, UNKNOWN_VALUE, unchanged, type Value } from "./state.ts";
import { touchesOf } from "./touches.ts";
import { PIPE_FILE } from "./words.ts";

const STDIN_FILES = ["/dev/stdin", "/dev/fd/0"];

/** A script on disk is not read. One that this very command writes or downloads is followed. */
export function followScriptFile(call: Invocation, name: string, shell: boolean): void {
  for (const { real } of touchesOf(
    [{ access: "read", name }],
    call.state.dirs,
    call.walk.scene.disk,
    new Set(),
  )) {
    const written = call.walk.files.get(real);
    if (!written) continue;
    call.command.runsOutputOf.push(...written.from);
    const forShell = shell && !/^#!(?!.*sh\b)/.test(written.text);
    if (forShell && isKnown(written.text)) call.walk.script(written.text, inherited(call.state));
  }
}

export function followInterpreter(
  call: Invocation,
  { shell, inline, file, stdin, rest }: CodeSource,
): Outcome {
  const { program, args } = call.command;
  const fromInput = stdin || STDIN_FILES.includes(file ?? "");
  const holder = call.args[rest - 1];
  let code: Value | undefined = fromInput ? (call.input ?? UNKNOWN_VALUE) : undefined;
  if (inline !== undefined) code = { text: inline, from: joined(call.args.slice(0, rest)).from };
  if (file === PIPE_FILE) code = { text: UNKNOWN, from: holder?.from ?? [] };

  if (file !== undefined && !code) {
    call.touch([{ access: "read", name: file }]);
    followScriptFile(call, file, shell);
    if (!isKnown(basename(file)) && shell)
      call.unclear("the script's name is only known when it runs", holder?.from);
    if (/^chi(\.cjs)?$/.test(basename(file))) return call.start(call.args.slice(rest - 1));
  }
  if (shell && code) {
    const sourced = program === "source" || program === ".";
    const state = sourced
      ? call.state
      : inherited(call.state, inline === undefined ? undefined : call.args.slice(rest));
    const outcome = call.run(code, state, fromInput ? UNKNOWN_VALUE : call.input);
    return sourced ? outcome : unchanged(call.state, outcome.output);
  }
  call.touch(guessedFileUses(program, /^(perl|ruby)$/.test(program) ? args : args.slice(rest)));
  if (code) {
    const home = call.walk.scene.options.paths.home;
    call.touch(
      pathsInCode(code.text).map((name) => ({
        access: "use",
        name: name.replace(/^~/, () => home),
      })),
    );
    if (code.text === UNKNOWN)
      call.unclear("it runs text that is only known when it runs", code.from);
    if (isBeyondReading(code.text))
      call.unclear(`its ${program} code starts programs or deletes folders`, call.input?.from);
  }
  return unchanged(call.state);
}
