// A command's shell on the machine itself, outside any sandbox.
import { existsSync, mkdirSync, rmSync, statSync } from "node:fs";
import type { Socket } from "node:net";
import { join } from "node:path";
import { isShortOfDescriptors } from "../../base/descriptors.ts";
import type { Env } from "../../base/env.ts";
import { formatShellCommand } from "../../base/shell-command.ts";
import { wrapAskpassPrograms } from "./askpass.ts";
import { NON_INTERACTIVE_ENV } from "./non-interactive.ts";
import { markPids, type PidMark } from "./process-table.ts";
import {
  COMMAND_ID_VARIABLE,
  endCommand,
  getRunningDir,
  recordExit,
  recordStart,
} from "./running-commands.ts";
import { findProgram, listPathFolders, prepareShellArgs, type Shell } from "./shell.ts";
import { readPipe } from "./spare-pipes.ts";
import {
  discardShell,
  listChangedVariables,
  prepareNextShell,
  takeShell,
  type WaitingShell,
} from "./waiting-shell.ts";

export interface HostCommand {
  command: string;
  cwd: string;
  env: Env;
  sessionDir: string;
}

/** Takes a shell for a command. It is given the command once its pid has been recorded. */
export function spawnHostShell(id: string, { command, cwd, env, sessionDir }: HostCommand): Shell {
  const folder = getRunningDir(sessionDir);
  mkdirSync(folder, { recursive: true, mode: 0o700 });

  const fifo = join(folder, `${id}.fifo`);
  const script = join(folder, `${id}.sh`);
  const bash = findProgram("bash", [...listPathFolders(env), "/bin"]) ?? "/bin/sh";
  const argv = [bash, ...prepareShellArgs(command, script)];
  const sharedEnv = { ...env, ...NON_INTERACTIVE_ENV };
  const ownEnv = { ...wrapAskpassPrograms(env, sessionDir), [COMMAND_ID_VARIABLE]: id };

  const isFolder = existsSync(cwd) && statSync(cwd).isDirectory();
  const shell = isFolder ? takeShell(sharedEnv) : undefined;
  if (!shell) {
    rmSync(script, { force: true });
    const advice = isShortOfDescriptors()
      ? "chi has too many open files. Try again."
      : "Check that the folder exists, then try again.";
    throw new Error(`Could not start a shell in ${cwd}. ${advice}`);
  }

  const { pid, stdin, exited } = shell;
  const key = { sessionDir, leader: pid, id };
  const lines = formatStart(argv, cwd, shell.env, { ...sharedEnv, ...ownEnv });

  const removeFiles = (): void => {
    for (const path of [fifo, script].filter(existsSync)) rmSync(path, { force: true });
  };

  const finishSince = (start: PidMark | undefined): Promise<number> => {
    stdin.destroy();
    removeFiles();
    return recordExit(key, start);
  };

  return {
    pid,
    async start() {
      try {
        const [listed] = await Promise.all([shell.listed, makeFifo(shell, fifo)]);
        recordStart(key, listed);

        const start = markPids();
        const output = sendScript(shell, fifo, lines);
        void prepareNextShell(sharedEnv);

        const end = async (): Promise<void> => void (await endCommand(key));
        return { output, exited, finish: () => finishSince(start), end };
      } catch (error) {
        discardShell(shell);
        removeFiles();
        throw error;
      }
    },
  };
}

/** Returns the lines that turn a waiting shell into the command's. */
function formatStart(argv: string[], cwd: string, from: Env, to: Env): string[] {
  const settings = listChangedVariables(from, to).map((name) => {
    const value = to[name];
    return value === undefined ? ["unset", name] : ["export", `${name}=${value}`];
  });

  return [
    "exec 2>&1",
    `${formatShellCommand(["cd", cwd])} || exit 125`,
    "unset OLDPWD",
    ...settings.map(formatShellCommand),
    `${formatShellCommand(["exec", ...argv])} </dev/null`,
  ];
}

/** Has a shell that lacks a true pipe make one, since `> /dev/stderr` fails on a socket on Linux. */
async function makeFifo({ stdin, stdout, hasPipe }: WaitingShell, fifo: string): Promise<void> {
  if (hasPipe || process.platform !== "linux") return;

  stdin.write(`${formatShellCommand(["mkfifo", "-m", "600", fifo])}; echo\n`);
  await new Promise((resolve) => stdout.once("data", resolve).once("close", resolve));
}

/** Lets the command run, and returns its output. */
function sendScript({ stdin, stdout }: WaitingShell, fifo: string, lines: string[]): Socket {
  const output = existsSync(fifo) ? readPipe(fifo) : stdout;
  if (output !== stdout) stdout.destroy();

  // The braces make one command of it, so a script that a dying worker cuts short runs nothing.
  const redirect = output === stdout ? "" : `>${formatShellCommand([fifo])}`;
  stdin.end(`{\n${lines.join("\n")}\n} ${redirect}\n`);
  return output;
}
