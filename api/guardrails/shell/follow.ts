import { dirname } from "node:path";
import { isKnown, type Touch, UNKNOWN } from "../act.ts";
import { afterBuiltin } from "./builtins.ts";
import { guessedFileUses, knownFileUses } from "./file-uses.ts";
import { followInterpreter, followScriptFile } from "./follow-code.ts";
import { followGit } from "./follow-git.ts";
import { followFind, followWrapper } from "./follow-wrapper.ts";
import { isGitSubcommand } from "./git.ts";
import { codeSource } from "./interpreters.ts";
import { type Invocation, joined } from "./invocation.ts";
import { Options } from "./options.ts";
import { printed } from "./printed.ts";
import { type Outcome, unchanged, union } from "./state.ts";
import { embeddedCommand, unwrap } from "./wrappers.ts";

/** Variables that make a shell or the loader run other code before the command. */
const HIJACKING =
  /^(BASH_ENV|ENV|BASH_FUNC_.*|LD_PRELOAD|LD_AUDIT|DYLD_INSERT_LIBRARIES|PROMPT_COMMAND|PS4)$/;

function foreseeLink(call: Invocation, touches: Touch[]): void {
  const options = new Options(call.command.args);
  const [target] = options.operands;
  const made = touches.filter(({ access, path }) => access === "write" && isKnown(path));
  if (target === undefined || made.length !== 1 || !made[0]) return;
  const { disk } = call.walk.scene;
  if (!options.has("-s --symbolic")) disk.foresee(made[0].path, touches[0]?.real ?? target);
  else if (disk.kind(disk.real(dirname(made[0].path))) !== "file")
    disk.foresee(made[0].path, target);
}

/** A trap's or an alias's text runs at some later point. */
function followLater(call: Invocation): void {
  const isTrap = call.command.program === "trap";
  const texts = isTrap
    ? call.args.filter(({ text }) => !text.startsWith("-")).slice(0, 1)
    : call.args;
  for (const { text, from } of texts) {
    if (isTrap) call.run({ text, from }, call.state);
    else if (text.includes("="))
      call.run({ text: `${text.slice(text.indexOf("=") + 1)} "$_"`, from }, call.state);
  }
}

function followUnknown(call: Invocation): void {
  const at = embeddedCommand(call.command.args);
  if (at >= 0) call.start(call.args.slice(at));
  if (call.name.text.includes("/")) followScriptFile(call, call.name.text, true);
}

function dispatch(call: Invocation, program: string, args: string[]): Outcome {
  const { state, input, walk } = call;
  if (program === "" && args.length === 0) return unchanged(state);
  if (!isKnown(program) || (walk.globs.has(call.name.text) && program !== "[")) {
    call.unclear("the program's name is only known when it runs", call.name.from);
  }
  const hijack = state.exported.find(
    (name) => HIJACKING.test(name) && state.vars.get(name)?.text.match(/[/$`\0]|\(\)/),
  );
  if (hijack) call.unclear(`${hijack} makes it run other code`);

  if (["break", "continue", "return"].includes(program)) walk.escapes.push(state);

  const wrapped = unwrap(program, args);
  if (wrapped) return followWrapper(call, wrapped);
  if (program === "git" || (program.startsWith("git-") && isGitSubcommand(program.slice(4))))
    return followGit(call);
  if (program === "eval") return call.run(joined(call.args), state);
  const source = codeSource(program, args);
  if (source) return followInterpreter(call, source);

  // A list may be empty, which is harmless to rm and sends cd home.
  const operands = program === "rm" ? call.args.flatMap(({ text, paths }) => paths ?? text) : args;
  const uses = knownFileUses(program, operands);
  const touches = call.touch(uses ?? guessedFileUses(program, args));
  if (!uses) followUnknown(call);
  if (program === "find") return followFind(call);
  if (program === "ln") foreseeLink(call, touches);
  if (program === "trap" || program === "alias") followLater(call);
  if (
    /^[gm]?awk$/.test(program) &&
    args.some((arg) => /\bsystem ?\(|\| ?getline|\| ?"(ba)?sh/.test(arg))
  ) {
    call.unclear("its awk program starts other programs");
  }
  const { disk } = walk.scene;
  const home = walk.variable("HOME", state)?.text ?? UNKNOWN;
  const text = printed(program, args, input?.text, state.dirs, walk.scene);
  const paths =
    program === "ls" && args.every((arg) => /^-[1aA]+$/.test(arg)) ? ["./*"] : undefined;
  const from = touches.flatMap(({ real }) => walk.files.get(real)?.from ?? []);
  return (
    afterBuiltin({ program, args: call.args, input, home, disk, globs: walk.globs }, state) ??
    unchanged(state, { text, from, paths })
  );
}

/** Works out what a simple command would touch and run, and the state that it would leave. */
export function follow(call: Invocation): Outcome {
  const { walk, act, input } = call;
  const { program, args } = call.command;
  const before = walk.acts.length;
  const outcome = walk.nested(() => dispatch(call, program, args));
  act.readOnly &&= walk.acts.slice(before).every(({ readOnly }) => readOnly);
  const from = union([program], outcome.output.from, input?.from ?? [], joined(call.args).from);
  const output = { ...outcome.output, from };
  for (const { access, real } of act.touches) {
    if (access === "write")
      walk.files.set(real, { text: program === "tee" ? output.text : UNKNOWN, from });
  }
  return { ...outcome, output };
}
