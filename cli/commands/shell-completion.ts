// Tab completion. A shell's script calls `chi __complete`, which reads the tree of commands and
// prints a `word<TAB>description` line for each candidate.
import type { Argument, Command, Option } from "commander";
import type { Cli } from "../cli.ts";
import { toOneLine } from "../io/escape.ts";
import { readRemotes } from "../remotes/remotes.ts";

/** Printed in place of candidates when the shell should complete a file name. */
const FILES = ":files";

/** How long a Tab waits for the list of sessions. */
const LIST_TIMEOUT_MS = 2000;

/** The completion script of each shell. */
export const SCRIPTS = {
  bash: `_chi() {
  local word rest
  COMPREPLY=()
  while IFS=$'\\t' read -r word rest; do
    if [[ $word == ${FILES} ]]; then compopt -o default 2>/dev/null; else COMPREPLY+=("$word"); fi
  done < <(chi __complete -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null </dev/null)
}
complete -F _chi chi
`,
  zsh: `#compdef chi
_chi() {
  local -a lines
  lines=(\${(f)"$(chi __complete -- "\${(@)words[2,CURRENT]}" 2>/dev/null </dev/null)"})
  if [[ $lines[1] == ${FILES} ]]; then compset -P '--*='; _files; return; fi
  lines=("\${(@)lines//:/\\\\:}")
  lines=("\${(@)lines/$'\\t'/:}")
  _describe chi lines
}
if [[ $funcstack[1] == _chi ]]; then _chi "$@"; else compdef _chi chi; fi
`,
  fish: `function __chi_complete
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    set -l lines (chi __complete -- $words[2..] "$current" 2>/dev/null </dev/null)
    if test "$lines[1]" = ${FILES}
        __fish_complete_path "$current"
    else
        string join \\n -- $lines
    end
end
complete -c chi -f -a '(__chi_complete)'
`,
};

interface Candidate {
  word: string;
  description?: string;
}

type Completion = Candidate[] | typeof FILES;

/** Where the words before the cursor lead. */
interface Position {
  command: Command;
  /** The option whose value may come next. */
  option?: Option;
  operandCount: number;
  remote?: string;
}

/** Returns the lines that complete the last of `words`. */
export async function completeWords(
  cli: Cli,
  root: Command,
  words: readonly string[],
): Promise<string[]> {
  // Bash hands over `--scope=a` as three words, and the other shells as one.
  const last = words.at(-1) ?? "";
  const prefix = /^--[\w-]+=/.exec(last)?.[0] ?? "";
  const current = last === "=" ? "" : last.slice(prefix.length);

  const before = words.slice(0, -1).flatMap(splitAssignment);
  if (prefix) before.push(prefix.slice(0, -1));

  const completion = await completeAt(cli, findPosition(root, before), current);
  if (completion === FILES) return [FILES];

  return completion
    .filter(({ word }) => word.startsWith(current) && /^[\w-]+$/.test(word))
    .map(({ word, description = "" }) => `${prefix}${word}\t${toOneLine(description)}`.trimEnd());
}

/** Turns `--scope=all`, in either of its forms, into an option and its value. */
function splitAssignment(word: string): string[] {
  if (word === "=") return [];
  return /^(--[\w-]+)=(.*)/s.exec(word)?.slice(1) ?? [word];
}

function findPosition(root: Command, words: readonly string[]): Position {
  const position: Position = { command: root, operandCount: 0 };

  for (const word of words) {
    const { command, option } = position;

    if (option && takesAsValue(option, word)) {
      if (option.long === "--remote") position.remote = word;
      position.option = undefined;
    } else if (word.startsWith("-")) {
      position.option = findOptionWithValue(command, word);
    } else {
      const subcommand = findSubcommand(command, word);
      if (subcommand) position.command = subcommand;
      else position.operandCount++;
    }
  }

  return position;
}

function takesAsValue(option: Option, word: string): boolean {
  return option.required || !word.startsWith("-");
}

function findOptionWithValue(command: Command, flag: string): Option | undefined {
  return command.options
    .filter((option) => option.required || option.optional)
    .find((option) => option.long === flag || option.short === flag);
}

function findSubcommand(command: Command, name: string): Command | undefined {
  return command.commands.find((child) => child.name() === name || child.aliases().includes(name));
}

async function completeAt(cli: Cli, position: Position, current: string): Promise<Completion> {
  const { command, option, operandCount } = position;
  const help = command.createHelp();

  if (option && takesAsValue(option, current)) {
    return completeValue(cli, position, option, getPlaceholder(option));
  }

  if (current.startsWith("-")) {
    const options = help.visibleOptions(command);
    return options.map(({ long = "", description }) => ({ word: long, description }));
  }

  if (command.commands.length > 0) {
    const children = help.visibleCommands(command);
    return children.map((child) => ({ word: child.name(), description: child.description() }));
  }

  const operand = command.registeredArguments.find(
    (argument, index) => index === operandCount || argument.variadic,
  );
  return operand ? completeValue(cli, position, operand, operand.name()) : [];
}

function getPlaceholder(option: Option): string | undefined {
  if (option.long === "--remote") return "remote";
  return /[<[](\w+)/.exec(option.flags)?.[1];
}

async function completeValue(
  cli: Cli,
  position: Position,
  { argChoices }: Option | Argument,
  placeholder: string | undefined,
): Promise<Completion> {
  if (argChoices) return argChoices.map((word) => ({ word }));

  switch (placeholder) {
    case "file":
    case "dir":
      return FILES;
    case "remote":
      return listRemotes(cli);
    case "id":
      return listSessions(cli, position.remote);
    default:
      return [];
  }
}

async function listRemotes(cli: Cli): Promise<Candidate[]> {
  const remotes = await readRemotes(cli.env);
  return remotes.map(({ name, url }) => ({ word: name, description: url }));
}

async function listSessions(cli: Cli, remote: string | undefined): Promise<Candidate[]> {
  cli.selectRemote(remote);
  const chi = await cli.connect();

  const signal = AbortSignal.timeout(LIST_TIMEOUT_MS);
  const { items } = await chi.call("get", "/v1/sessions", { patience: 0, signal });
  return items.map(({ id, title, preview }) => ({ word: id, description: title ?? preview }));
}
