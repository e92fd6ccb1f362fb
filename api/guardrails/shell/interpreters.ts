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
/** How an interpreter is called. Lists of options are separated by spaces. */
interface Interpreter {
  name: RegExp;
  /** Options whose value is code. */
  code: string;
  /** Other options that take a value. */
  valued: string;
  /** With one of these it reads no program. */
  idle: string;
}

const INTERPRETERS: readonly Interpreter[] = [
  {
    name: /^(python|pypy)[\d.]*$/,
    code: "-c",
    valued: "-m -W -X",
    idle: "-m -V --version -h --help",
  },
  {
    name: /^(node|nodejs|tsx|ts-node)$/,
    code: "-e -p --eval --print",
    valued: "-r --require --import",
    idle: "-v --version -h --help --test --run",
  },
  { name: /^ruby$/, code: "-e", valued: "-r -I", idle: "-v --version" },
  { name: /^perl$/, code: "-e -E", valued: "-I -M -m", idle: "-v -V" },
  { name: /^php$/, code: "-r", valued: "-d -S", idle: "-v -m -i -S --version" },
];

/** Calls that start programs or delete trees, in languages that chi does not parse. */
const UNANALYZABLE_CALLS = [
  /\b(subprocess|child_process|os\.(system|exec\w*|spawn\w*)|popen\d?|pty\.spawn)\b/,
  /\b(shell_exec|passthru|Open3)\b|(?<![\w.])(system|exec|spawn) ?[("']|%x[({]/,
  /\b(rmtree|remove_tree|rm_rf?|rm(dir)?Sync)\b/,
];

/** Returns where a shell or an interpreter takes its code from, or undefined if it runs none. */
export function findCodeSource(program: string, args: readonly string[]): CodeSource | undefined {
  if (SHELL.test(program)) return findShellSource(args);

  if (program === "source" || program === ".") {
    return { shell: true, file: args[0] === "--" ? args[1] : args[0], rest: 1 };
  }

  const interpreter = INTERPRETERS.find(({ name }) => name.test(program));
  return interpreter && findInterpreterSource(interpreter, args);
}

function findShellSource(args: readonly string[]): CodeSource | undefined {
  // A shell's options may start with a plus, as in `+e`.
  const dashed = args.map((arg) => arg.replace(/^\+(?=[a-zA-Z]+$)/, "-"));
  const options = new Options(dashed, "-o -O --rcfile --init-file --command", { inOrder: true });
  if (options.has("--version --help -n")) return undefined;

  const [index = args.length] = options.positions;
  const first = args[index];
  const inline = options.values("--command")[0] ?? (options.has("-c") ? first : undefined);
  if (inline !== undefined) return { shell: true, inline, rest: index + 1 };

  if (first === undefined || first === "-" || options.has("-s")) {
    return { shell: true, stdin: true, rest: index };
  }
  return { shell: true, file: first, rest: index + 1 };
}

function findInterpreterSource(
  { code, valued, idle }: Interpreter,
  args: readonly string[],
): CodeSource | undefined {
  // Node's `-pe` is one option, and not `-p` with the value `e`.
  const words = args.map((arg) => (arg === "-pe" && code.includes("-p") ? "-p" : arg));
  const options = new Options(words, `${code} ${valued}`, { inOrder: true });
  const [index = args.length] = options.positions;

  if (options.has(code))
    return { shell: false, inline: options.values(code).join("\n"), rest: index };
  if (options.has(idle)) return undefined;

  const file = args[index];
  if (file === undefined || file === "-") return { shell: false, stdin: true, rest: index };
  return { shell: false, file, rest: index + 1 };
}

/** Whether code in another language visibly starts programs or deletes folders. */
export function hasUnanalyzableCalls(code: string): boolean {
  return UNANALYZABLE_CALLS.some((pattern) => pattern.test(code));
}

/** Returns the quoted strings in a program's text that look like paths. */
export function findPathsInCode(code: string): string[] {
  const strings = [...code.matchAll(/["'](~?[\w.@/-]{2,500})["']/g)].map(([, text = ""]) => text);
  return strings.filter((text) => /\/|^\.\w/.test(text));
}
