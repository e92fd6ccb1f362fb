import type { Argument, Command, Option } from "commander";
import type { Cli } from "./cli.ts";
import { oneLine } from "./escape.ts";
import { readRemotes } from "./remotes.ts";

/** Each asks `chi __complete`, which prints `word<TAB>description` lines, or this one line for file names. */
const FILES = ":files";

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

type Candidate = [word: string, description?: string];

interface Position {
  command: Command;
  /** The option whose value comes next. */
  option?: Option;
  operands: number;
  remote?: string;
}

function positionAfter(root: Command, words: readonly string[]): Position {
  const at: Position = { command: root, operands: 0 };
  for (const word of words) {
    const child = at.command.commands.find((command) =>
      [command.name(), ...command.aliases()].includes(word),
    );
    if (at.option && (at.option.required || !word.startsWith("-"))) {
      if (at.option.long === "--remote") at.remote = word;
      at.option = undefined;
    } else if (word.startsWith("-")) {
      at.option = at.command.options.find(
        ({ long, short, required, optional }) =>
          (required || optional) && [long, short].includes(word),
      );
    } else if (child) at.command = child;
    else at.operands++;
  }
  return at;
}

async function sessionIds(cli: Cli, remote: string | undefined): Promise<Candidate[]> {
  cli.remoteName = remote ?? (cli.env.CHI_REMOTE || undefined);
  const chi = await cli.connect();
  const { items } = await chi.call("get", "/v1/sessions", {
    patience: 0,
    signal: AbortSignal.timeout(2000),
  });
  return items.map(({ id, title, preview }) => [id, title ?? preview]);
}

async function valuesOf(
  cli: Cli,
  at: Position,
  taker: Option | Argument,
): Promise<Candidate[] | typeof FILES> {
  if (taker.argChoices) return taker.argChoices.map((choice) => [choice]);
  const kind =
    "flags" in taker && taker.long !== "--remote"
      ? /[<[](\w+)/.exec(taker.flags)?.[1]
      : taker.name();
  if (kind === "file" || kind === "dir") return FILES;
  if (kind === "remote") return (await readRemotes(cli.env)).map(({ name, url }) => [name, url]);
  return kind === "id" ? sessionIds(cli, at.remote) : [];
}

async function candidatesAt(
  cli: Cli,
  at: Position,
  current: string,
): Promise<Candidate[] | typeof FILES> {
  const { command, option, operands } = at;
  const help = command.createHelp();
  if (option && (option.required || !current.startsWith("-"))) return valuesOf(cli, at, option);
  if (current.startsWith("-"))
    return help.visibleOptions(command).map((flag) => [flag.long ?? "", flag.description]);
  if (command.commands.length > 0)
    return help.visibleCommands(command).map((sub) => [sub.name(), sub.description()]);
  const operand = command.registeredArguments.find(
    (argument, index) => index === operands || argument.variadic,
  );
  return operand ? valuesOf(cli, at, operand) : [];
}

/** The lines that complete the last of `words`, read from the tree of commands. */
export async function candidates(
  cli: Cli,
  root: Command,
  words: readonly string[],
): Promise<string[]> {
  // Bash hands over `--scope=a` as three words, the other shells as one.
  const last = words.at(-1) ?? "";
  const prefix = /^--[\w-]+=/.exec(last)?.[0] ?? "";
  const current = last === "=" ? "" : last.slice(prefix.length);
  const before = [...words.slice(0, -1), ...(prefix ? [prefix.slice(0, -1)] : [])]
    .filter((word) => word !== "=")
    .flatMap((word) => /^(--[\w-]+)=(.*)/s.exec(word)?.slice(1) ?? word);
  const found = await candidatesAt(cli, positionAfter(root, before), current);
  if (found === FILES) return [FILES];
  return found
    .filter(([word]) => word.startsWith(current) && /^[\w-]+$/.test(word))
    .map(([word, description = ""]) => `${prefix}${word}\t${oneLine(description)}`.trimEnd());
}
