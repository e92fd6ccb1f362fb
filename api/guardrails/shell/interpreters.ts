import { Options } from "./options.ts";

/** Where a shell or an interpreter takes its program from. */
export interface CodeSource {
  shell: boolean;
  inline?: string;
  file?: string;
  stdin?: boolean;
  /** Where the arguments for the code start: for a shell's `-c`, at `$0`. */
  rest: number;
}

const SHELL = /^(r?ba|z|da|a|m?k|t?c|fi)?sh$/;
/** The options that carry code, then the others that take a value, then those with which it reads no program. */
const INTERPRETERS: ReadonlyArray<[RegExp, string, string, string]> = [
  [/^(python|pypy)[\d.]*$/, "-c", "-m -W -X", "-m -V --version -h --help"],
  [
    /^(node|nodejs|tsx|ts-node)$/,
    "-e -p --eval --print",
    "-r --require --import",
    "-v --version -h --help --test --run",
  ],
  [/^ruby$/, "-e", "-r -I", "-v --version"],
  [/^perl$/, "-e -E", "-I -M -m", "-v -V"],
  [/^php$/, "-r", "-d -S", "-v -m -i -S --version"],
];
/** Calls that start programs or delete trees. chi reads no language but the shell's, so it cannot tell which. */
const BEYOND_READING =
  /\b(subprocess|child_process|os\.(system|exec\w*|spawn\w*)|popen\d?|pty\.spawn|rmtree|remove_tree|rm_rf?|rm(dir)?Sync|shell_exec|passthru|Open3)\b|(?<![\w.])(system|exec|spawn) ?[("']|%x[({]/;

function shellSource(args: readonly string[]): CodeSource | undefined {
  const asOptions = args.map((arg) => arg.replace(/^\+(?=[a-zA-Z]+$)/, "-"));
  const options = new Options(asOptions, "-o -O --rcfile --init-file --command", { inOrder: true });
  if (options.has("--version --help -n")) return undefined;
  const [at = args.length] = options.positions;
  const first = args[at];
  const inline = options.values("--command")[0] ?? (options.has("-c") ? first : undefined);
  if (inline !== undefined) return { shell: true, inline, rest: at + 1 };
  const stdin = first === undefined || first === "-" || options.has("-s");
  return stdin ? { shell: true, stdin, rest: at } : { shell: true, file: first, rest: at + 1 };
}

export function codeSource(program: string, args: readonly string[]): CodeSource | undefined {
  if (SHELL.test(program)) return shellSource(args);
  if (program === "source" || program === ".")
    return { shell: true, file: args[args[0] === "--" ? 1 : 0], rest: 1 };
  const [, code, valued = "", idle = ""] = INTERPRETERS.find(([name]) => name.test(program)) ?? [];
  if (!code) return undefined;
  const options = new Options(
    args.map((arg) => (arg === "-pe" && code.includes("-p") ? "-p" : arg)),
    `${code} ${valued}`,
    { inOrder: true },
  );
  const [at = args.length] = options.positions;
  if (options.has(code)) return { shell: false, inline: options.values(code).join("\n"), rest: at };
  if (options.has(idle)) return undefined;
  const file = args[at];
  return file === undefined || file === "-"
    ? { shell: false, stdin: true, rest: at }
    : { shell: false, file, rest: at + 1 };
}

export function isBeyondReading(code: string): boolean {
  return BEYOND_READING.test(code);
}

/** The quoted strings in a program's text that look like paths. */
export function pathsInCode(code: string): string[] {
  return [...code.matchAll(/["'](~?[\w.@/-]{2,500})["']/g)].flatMap(([, text = ""]) =>
    /\/|^\.\w/.test(text) ? [text] : [],
  );
}
