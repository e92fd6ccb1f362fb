import { UNKNOWN } from "../act.ts";
import { isGitSubcommand } from "./git.ts";
import { Options } from "./options.ts";

/** How a program that runs another is called. Lists of options are separated by spaces. */
interface Wrapper {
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

const WRAPPERS = new Map<string, Wrapper>([
  ...[
    "builtin",
    "nohup",
    "setsid",
    "busybox",
    "chronic",
    "unbuffer",
    "caffeinate",
    "xcrun",
    "pkexec",
    "run0",
  ].map((name): [string, Wrapper] => [name, {}]),
  ...[
    "bundle exec",
    "poetry run",
    "pipenv run",
    "pdm run",
    "hatch run",
    "pipx run",
    "rbenv exec",
    "yarn exec",
    "yarn dlx",
  ].map((name): [string, Wrapper] => [name, {}]),
  ...["npx", "bunx", "npm exec", "npm x", "pnpm exec", "pnpm dlx", "bun x"].map(
    (name): [string, Wrapper] => [name, NPX],
  ),
  [
    "uv run",
    { valued: "--with --python -p --project --extra --group --env-file", chdir: "--directory" },
  ],
  ...["tmux new", "tmux new-session", "tmux new-window"].map((name): [string, Wrapper] => [
    name,
    { valued: "-s -n -c -t -x -y -e", joins: true },
  ]),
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

export interface Wrapped {
  options: Options;
  /** Where the command starts among the arguments. */
  start: number;
  /** Shell text that it runs instead of a command. */
  script?: string;
  chdir?: string;
}

function scriptOf(
  program: string,
  wrapper: Wrapper,
  options: Options,
  rest: string[],
): string | undefined {
  const [given] = options.values(wrapper.script ?? "");
  if (given !== undefined) return program === "env" ? ["env", given, ...rest].join(" ") : given;
  if (program === "flock" && (rest[0] === "-c" || rest[0] === "--command")) return rest[1];
  if (program === "parallel") {
    // Its inputs are the command itself when it is given none.
    const words = rest.slice(0, rest.includes(":::") ? rest.indexOf(":::") : undefined).join(" ");
    const input = `"$_"`;
    return words === ""
      ? UNKNOWN
      : /\{[./]*\}/.test(words)
        ? words.replace(/\{[./]*\}/g, () => input)
        : `${words} ${input}`;
  }
  return wrapper.joins && rest.length > 0 ? rest.join(" ") : undefined;
}

/** What a program such as `env`, `timeout` or `npx` would run. Undefined for any other program. */
export function unwrap(program: string, all: readonly string[]): Wrapped | undefined {
  const verb = WRAPPERS.has(program) ? 0 : 1;
  const wrapper = WRAPPERS.get(verb ? `${program} ${all[0]}` : program);
  if (!wrapper) return undefined;
  const { valued = "", script = "", chdir = "", idle = "", skip = 0, anyOrder } = wrapper;
  const options = new Options(all.slice(verb), `${valued} ${script} ${chdir}`, {
    inOrder: !anyOrder,
  });
  const first = options.has(idle)
    ? undefined
    : options.positions[skip + (options.operands[skip] === "-" ? 1 : 0)];
  const start = first === undefined ? all.length : verb + first;
  return {
    options,
    start,
    script: scriptOf(program, wrapper, options, all.slice(start)),
    chdir: options.values(chdir)[0],
  };
}

/** For a wrapper that no list knows, such as `docker exec c git push`: where a telling command starts, or -1. */
export function embeddedCommand(args: readonly string[]): number {
  return args.findIndex((arg, at) => {
    const next = args[at + 1] ?? "";
    if (arg === "git") return isGitSubcommand(next) || /^-[Cc]$/.test(next);
    if (arg === "rm") return /^-\w*r/i.test(next);
    if (/(^|\/)chi(\.cjs)?$/.test(arg))
      return /^(token|answer|bundle|send|remote|serve|web)$/.test(next);
    return /^(\/.*\/)?(ba|z|da)?sh$/.test(arg) && /^-\w*c$/.test(next);
  });
}
