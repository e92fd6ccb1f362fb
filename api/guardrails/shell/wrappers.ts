import { UNKNOWN } from "../action.ts";
import { isGitSubcommand } from "./git.ts";
import { Options } from "./options.ts";

/** How a program that runs another is called. Lists of options are separated by spaces. */
interface Wrapper {
  /** Options that take a value. */
  valued?: string;
  /** How many operands stand before the command. */
  skip?: number;
  /** Options whose value is a shell script. */
  script?: string;
  /** Options whose value is the folder to run in. */
  chdir?: string;
  /** With one of these it runs nothing. */
  idle?: string;
  /** It joins its operands and hands them to a shell. */
  joins?: boolean;
  /** Its options may follow its operands. */
  anyOrder?: boolean;
}

const NPX: Wrapper = { valued: "-p --package -w --workspace", script: "-c --call" };
const SU: Wrapper = { valued: "-s -g -G -u", script: "-c --command", skip: 1, anyOrder: true };

/** By the program's name, or by that and its first argument. */
const WRAPPERS = new Map<string, Wrapper>([
  ...forEachName("builtin, nohup, setsid, busybox, chronic, unbuffer, caffeinate, xcrun", {}),
  ...forEachName("pkexec, run0, bundle exec, rbenv exec, yarn exec, yarn dlx", {}),
  ...forEachName("poetry run, pipenv run, pdm run, hatch run, pipx run", {}),
  ...forEachName("npx, bunx, npm exec, npm x, pnpm exec, pnpm dlx, bun x", NPX),
  ...forEachName("tmux new, tmux new-session, tmux new-window", {
    valued: "-s -n -c -t -x -y -e",
    joins: true,
  }),
  [
    "uv run",
    { valued: "--with --python -p --project --extra --group --env-file", chdir: "--directory" },
  ],
  ["command", { idle: "-v -V" }],
  ["exec", { valued: "-a" }],
  ["env", { valued: "-u --unset", chdir: "-C --chdir", script: "-S --split-string" }],
  ["sudo", { valued: "-u -g -h -p -C -R -T -U --user --group", chdir: "-D --chdir" }],
  ["doas", { valued: "-u -C" }],
  ["su", SU],
  ["runuser", SU],
  ["time", { valued: "-f -o --format --output" }],
  ["timeout", { valued: "-s -k --signal --kill-after", skip: 1 }],
  ["nice", { valued: "-n --adjustment" }],
  ["ionice", { valued: "-c -n --class --classdata" }],
  ["stdbuf", { valued: "-i -o -e" }],
  ["taskset", { skip: 1 }],
  ["chrt", { skip: 1 }],
  ["chroot", { skip: 1 }],
  ["strace", { valued: "-e -o -p -s -E -u -P" }],
  ["xvfb-run", { valued: "-n -s -f -e" }],
  ["flock", { valued: "-w -E --timeout", script: "-c --command", skip: 1 }],
  ["script", { script: "-c --command", skip: 1, anyOrder: true }],
  ["watch", { valued: "-n --interval", joins: true }],
  [
    "ssh",
    { valued: "-b -c -D -E -e -F -i -J -L -l -m -O -o -p -R -S -W -w", skip: 1, joins: true },
  ],
  ["parallel", { valued: "-j -n -N -P -a --jobs", joins: true }],
  [
    "xargs",
    {
      valued:
        "-a -d -E -I -J -L -n -P -s --arg-file --delimiter --max-args --max-procs --max-chars",
    },
  ],
]);

/** What a wrapper was told to run. */
export interface Wrapped {
  options: Options;
  /** Where the command starts among the arguments. */
  start: number;
  /** Shell text that it runs instead of a command. */
  script?: string;
  chdir?: string;
}

/** Returns what a program such as `env` or `npx` would run, or undefined if it is no wrapper. */
export function parseWrapper(program: string, args: readonly string[]): Wrapped | undefined {
  const wrapper = WRAPPERS.get(program) ?? WRAPPERS.get(`${program} ${args[0]}`);
  if (!wrapper) return undefined;

  // The `exec` of `npm exec` is part of the wrapper's name.
  const offset = WRAPPERS.has(program) ? 0 : 1;
  const { valued = "", script = "", chdir = "", anyOrder } = wrapper;
  const options = new Options(args.slice(offset), `${valued} ${script} ${chdir}`, {
    inOrder: !anyOrder,
  });

  const position = findCommandPosition(wrapper, options);
  const start = position === undefined ? args.length : offset + position;
  return {
    options,
    start,
    script: findScript(program, wrapper, options, args.slice(start)),
    chdir: options.values(chdir)[0],
  };
}

function findCommandPosition(
  { idle = "", skip = 0 }: Wrapper,
  options: Options,
): number | undefined {
  if (options.has(idle)) return undefined;

  // A lone dash, as in `env -` or `su -`, is an option in all but form.
  return options.positions[options.operands[skip] === "-" ? skip + 1 : skip];
}

function findScript(
  program: string,
  wrapper: Wrapper,
  options: Options,
  rest: string[],
): string | undefined {
  const [given] = options.values(wrapper.script ?? "");
  if (given !== undefined) return program === "env" ? ["env", given, ...rest].join(" ") : given;

  if (program === "flock" && (rest[0] === "-c" || rest[0] === "--command")) return rest[1];
  if (program === "parallel") return getParallelScript(rest);
  if (wrapper.joins && rest.length > 0) return rest.join(" ");
  return undefined;
}

function getParallelScript(args: string[]): string {
  const separator = args.indexOf(":::");
  const template = (separator < 0 ? args : args.slice(0, separator)).join(" ");

  // With no command, its inputs are the commands.
  if (template === "") return UNKNOWN;

  const unknownInput = `"$_"`;
  const filled = template.replace(/\{[./]*\}/g, () => unknownInput);
  return filled === template ? `${template} ${unknownInput}` : filled;
}

/**
 * Returns where a command that rules care about starts among the arguments of an unknown wrapper,
 * as in `docker exec box git push`, or -1.
 */
export function findEmbeddedCommand(args: readonly string[]): number {
  return args.findIndex((arg, index) => startsCommand(arg, args[index + 1] ?? ""));
}

function startsCommand(word: string, next: string): boolean {
  if (word === "git") return isGitSubcommand(next) || /^-[Cc]$/.test(next);
  if (word === "rm") return /^-\w*r/i.test(next);
  if (/(^|\/)chi(\.cjs)?$/.test(word))
    return /^(token|answer|bundle|send|remote|serve|web)$/.test(next);
  return /^(\/.*\/)?(ba|z|da)?sh$/.test(word) && /^-\w*c$/.test(next);
}

function forEachName(names: string, wrapper: Wrapper): [string, Wrapper][] {
  return names.split(", ").map((name) => [name, wrapper]);
}
