import { basename } from "node:path";
import { isKnown, UNKNOWN } from "../action.ts";
import { guessFileUses } from "./file-uses.ts";
import { type CodeSource, findPathsInCode, hasUnanalyzableCalls } from "./interpreters.ts";
import { DYNAMIC_CODE, type Invocation } from "./invocation.ts";
import { resolveFiles } from "./resolve-files.ts";
import {
  createResult,
  getChildState,
  joinFields,
  type ShellResult,
  UNKNOWN_VALUE,
  type Value,
} from "./state.ts";
import { PIPE_FILE } from "./word-expander.ts";

const STDIN_FILES = ["/dev/stdin", "/dev/fd/0"];

/** Analyzes the code that a shell or an interpreter would run, as far as the command shows it. */
export function analyzeInterpreter(call: Invocation, source: CodeSource): ShellResult {
  const { program, args } = call.command;
  const { shell, file, rest } = source;
  const code = findCode(call, source);

  if (file !== undefined && !code) {
    call.addFiles([{ operation: "read", name: file }]);
    analyzeScriptFile(call, file, shell);

    const name = basename(file);
    if (shell && !isKnown(name)) {
      call.markUnclear(
        "the script's name is only known when it runs",
        call.args[rest - 1]?.producers,
      );
    }
    if (/^chi(\.cjs)?$/.test(name)) return call.analyzeChild(call.args.slice(rest - 1));
  }

  if (shell && code) return analyzeShellCode(call, source, code);

  // Perl and Ruby have an option that edits files in place.
  call.addFiles(guessFileUses(program, /^(perl|ruby)$/.test(program) ? args : args.slice(rest)));
  if (code) scanOtherLanguage(call, code);
  return createResult(call.state);
}

/** Analyzes a script that this very command writes or downloads. A script on disk is not read. */
export function analyzeScriptFile(call: Invocation, name: string, shell: boolean): void {
  const { analyzer, state, disk } = call;

  for (const { real } of resolveFiles([{ operation: "read", name }], state.dirs, disk)) {
    const written = analyzer.files.get(real);
    if (!written) continue;

    call.command.runsOutputOf.push(...written.producers);
    const hasOtherShebang = /^#!(?!.*sh\b)/.test(written.text);
    if (shell && !hasOtherShebang && isKnown(written.text)) {
      analyzer.analyzeScript(written.text, getChildState(state));
    }
  }
}

function readsStdin({ stdin, file }: CodeSource): boolean {
  return stdin || STDIN_FILES.includes(file ?? "");
}

/** Returns undefined when the code is in an ordinary file. */
function findCode(call: Invocation, source: CodeSource): Value | undefined {
  const { inline, file, rest } = source;

  if (file === PIPE_FILE) return { text: UNKNOWN, producers: call.args[rest - 1]?.producers ?? [] };
  if (inline !== undefined) return { ...joinFields(call.args.slice(0, rest)), text: inline };
  if (readsStdin(source)) return call.input ?? UNKNOWN_VALUE;
  return undefined;
}

function analyzeShellCode(call: Invocation, source: CodeSource, code: Value): ShellResult {
  const input = readsStdin(source) ? UNKNOWN_VALUE : call.input;
  const isSourced = ["source", "."].includes(call.command.program);
  if (isSourced) return call.analyzeCode(code, call.state, input);

  const args = source.inline === undefined ? undefined : call.args.slice(source.rest);
  const { output } = call.analyzeCode(code, getChildState(call.state, args), input);
  return createResult(call.state, output);
}

/** chi parses only the shell's language. Other code is searched for paths and for risky calls. */
function scanOtherLanguage(call: Invocation, code: Value): void {
  const { home } = call.analyzer.context.options.paths;
  const paths = findPathsInCode(code.text).map((path) => path.replace(/^~/, () => home));
  call.addFiles(paths.map((name) => ({ operation: "use", name })));

  if (code.text === UNKNOWN) call.markUnclear(DYNAMIC_CODE, code.producers);
  if (hasUnanalyzableCalls(code.text)) {
    const reason = `its ${call.command.program} code starts programs or deletes folders`;
    call.markUnclear(reason, call.input?.producers);
  }
}
