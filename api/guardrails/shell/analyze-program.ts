// What one simple command would do, by the kind of program that it starts.

import { dirname } from "node:path";
import { type FileAccess, isKnown, UNKNOWN } from "../action.ts";
import { analyzeGit, isGitProgram } from "./analyze-git.ts";
import { analyzeInterpreter, analyzeScriptFile } from "./analyze-interpreter.ts";
import { analyzeFind, analyzeWrapper } from "./analyze-wrapper.ts";
import { applyBuiltin } from "./builtins.ts";
import { getKnownFileUses, guessFileUses } from "./file-uses.ts";
import { findCodeSource } from "./interpreters.ts";
import type { Invocation } from "./invocation.ts";
import { Options } from "./options.ts";
import { predictOutput } from "./predict-output.ts";
import { createResult, joinFields, type ShellResult, union } from "./state.ts";
import { findEmbeddedCommand, parseWrapper } from "./wrappers.ts";

/** Variables that make a shell or the loader run other code before the command. */
const PRELOAD_VARIABLE =
  /^(BASH_ENV|ENV|BASH_FUNC_.*|LD_PRELOAD|LD_AUDIT|DYLD_INSERT_LIBRARIES|PROMPT_COMMAND|PS4)$/;
const PATH_OR_CODE = /[/$`\0]|\(\)/;
const AWK_STARTS_PROGRAM = /\bsystem ?\(|\| ?getline|\| ?"(ba)?sh/;

/** Records the files and programs that a simple command would use, and returns its result. */
export function analyzeProgram(call: Invocation): ShellResult {
  const { analyzer, action, input } = call;
  const { program } = call.command;

  const firstChild = analyzer.actions.length;
  const result = analyzer.runNested(() => dispatch(call));
  action.readOnly &&= analyzer.actions.slice(firstChild).every(({ readOnly }) => readOnly);

  const producers = union(
    [program],
    result.output.producers,
    input?.producers ?? [],
    joinFields(call.args).producers,
  );
  const written = { text: program === "tee" ? result.output.text : UNKNOWN, producers };
  for (const { operation, real } of action.accesses) {
    if (operation === "write") analyzer.files.set(real, written);
  }

  return { ...result, output: { ...result.output, producers } };
}

function dispatch(call: Invocation): ShellResult {
  const { program, args } = call.command;
  if (program === "" && args.length === 0) return createResult(call.state);

  markHiddenCode(call);
  if (["break", "continue", "return"].includes(program)) call.analyzer.earlyExits.push(call.state);

  const wrapped = parseWrapper(program, args);
  if (wrapped) return analyzeWrapper(call, wrapped);
  if (isGitProgram(program)) return analyzeGit(call);
  if (program === "eval") return call.analyzeCode(joinFields(call.args), call.state);

  const source = findCodeSource(program, args);
  if (source) return analyzeInterpreter(call, source);

  return analyzePlainProgram(call);
}

function markHiddenCode(call: Invocation): void {
  const { name, state, analyzer } = call;
  const { program, args } = call.command;

  if (!isKnown(program) || (analyzer.globs.has(name.text) && program !== "[")) {
    call.markUnclear("the program's name is only known when it runs", name.producers);
  }

  const preload = state.exported.find(
    (variable) =>
      PRELOAD_VARIABLE.test(variable) && PATH_OR_CODE.test(state.vars.get(variable)?.text ?? ""),
  );
  if (preload) call.markUnclear(`${preload} makes it run other code`);

  if (/^[gm]?awk$/.test(program) && args.some((arg) => AWK_STARTS_PROGRAM.test(arg))) {
    call.markUnclear("its awk program starts other programs");
  }
}

function analyzePlainProgram(call: Invocation): ShellResult {
  const { state, input, analyzer, disk } = call;
  const { program, args } = call.command;

  // Only rm takes `$(find …)` as its patterns. The list may be empty, which would send cd home.
  const operands = program === "rm" ? call.args.flatMap(({ text, paths }) => paths ?? text) : args;
  const knownUses = getKnownFileUses(program, operands);
  const accesses = call.addFiles(knownUses ?? guessFileUses(program, args));

  if (!knownUses) analyzeUnknownProgram(call);
  if (program === "find") return analyzeFind(call);
  if (program === "ln") planLink(call, accesses);
  if (program === "trap") analyzeTrap(call);
  if (program === "alias") analyzeAliases(call);

  const home = analyzer.words.getVariable("HOME", state)?.text ?? UNKNOWN;
  const { globs } = analyzer;
  const builtinResult = applyBuiltin({ program, args: call.args, input, home, disk, globs }, state);
  if (builtinResult) return builtinResult;

  const listsFolder = program === "ls" && args.every((arg) => /^-[1aA]+$/.test(arg));
  return createResult(state, {
    text: predictOutput(call.command, state.dirs, disk),
    producers: accesses.flatMap(({ real }) => analyzer.files.get(real)?.producers ?? []),
    paths: listsFolder ? ["./*"] : undefined,
  });
}

function analyzeUnknownProgram(call: Invocation): void {
  const start = findEmbeddedCommand(call.command.args);
  if (start >= 0) call.analyzeChild(call.args.slice(start));

  if (call.name.text.includes("/")) analyzeScriptFile(call, call.name.text, true);
}

/** Later parts of the command may reach files through the link that `ln` would make. */
function planLink({ command, disk }: Invocation, accesses: FileAccess[]): void {
  const options = new Options(command.args);
  const [target] = options.operands;
  const [link, ...others] = accesses.filter(
    ({ operation, path }) => operation === "write" && isKnown(path),
  );
  if (target === undefined || !link || others.length > 0) return;

  if (!options.has("-s --symbolic")) {
    disk.addPlannedLink(link.path, accesses[0]?.real ?? target);
  } else if (disk.kind(disk.real(dirname(link.path))) !== "file") {
    disk.addPlannedLink(link.path, target);
  }
}

/** A trap's text runs at some later point. */
function analyzeTrap(call: Invocation): void {
  const handler = call.args.find(({ text }) => !text.startsWith("-"));
  if (handler) call.analyzeCode(handler, call.state);
}

/** An alias's text runs at some later point, with arguments that are not known. */
function analyzeAliases(call: Invocation): void {
  for (const { text, producers } of call.args) {
    if (!text.includes("=")) continue;

    const body = text.slice(text.indexOf("=") + 1);
    call.analyzeCode({ text: `${body} "$_"`, producers }, call.state);
  }
}
