// A command's shell on the machine itself, outside any sandbox.
import { type ChildProcess, spawn } from "node:child_process";
import { closeSync, existsSync, mkdirSync, rmSync } from "node:fs";
import { Socket } from "node:net";
import { join } from "node:path";
import type { Readable } from "node:stream";
import type { Env } from "../../base/env.ts";
import { wrapAskpassPrograms } from "./askpass.ts";
import { NON_INTERACTIVE_ENV } from "./non-interactive.ts";
import {
  COMMAND_ID_VARIABLE,
  endCommand,
  getRunningDir,
  recordExit,
  recordStart,
} from "./running-commands.ts";
import {
  type ExitStatus,
  findProgram,
  listPathFolders,
  prepareShellArgs,
  type Shell,
} from "./shell.ts";
import { readPipe, takeSparePipe } from "./spare-pipes.ts";

/**
 * Waits for a line on descriptor 3, then becomes the command's shell. If the worker dies first, it
 * reads the end of the file and runs nothing. Output goes through a FIFO where one can be made,
 * because Node's pipes are sockets, on which `> /dev/stderr` fails on Linux.
 */
const GATE_SCRIPT = `[ -z "$1" ] || mkfifo -m 600 "$1" 2>/dev/null
echo >&3; read -r how <&3 || exit 125
[ "$how" != fifo ] || exec >"$1"
shift; exec "$@" 2>&1 3<&-`;

export interface HostCommand {
  command: string;
  cwd: string;
  env: Env;
  sessionDir: string;
}

/** Spawns a shell in a Unix session of its own. It waits until its pid has been recorded. */
export function spawnHostShell(id: string, { command, cwd, env, sessionDir }: HostCommand): Shell {
  const folder = getRunningDir(sessionDir);
  mkdirSync(folder, { recursive: true, mode: 0o700 });

  const fifo = join(folder, `${id}.fifo`);
  const script = join(folder, `${id}.sh`);
  const shell = findProgram("bash", [...listPathFolders(env), "/bin"]) ?? "/bin/sh";
  const argv = [shell, ...prepareShellArgs(command, script)];
  const askpass = wrapAskpassPrograms(env, sessionDir);

  const spawnedAt = performance.now();
  const { child, stdout } = spawnGate(argv, fifo, {
    cwd,
    env: { ...env, ...NON_INTERACTIVE_ENV, ...askpass, [COMMAND_ID_VARIABLE]: id, PWD: cwd },
  });

  const { pid } = child;
  const gate = child.stdio?.[3];
  if (pid === undefined || !(gate instanceof Socket) || !(stdout instanceof Socket)) {
    stdout?.destroy();
    rmSync(script, { force: true });
    throw new Error(
      `Could not start a shell in ${cwd}. Check that the folder exists, then try again.`,
    );
  }

  const key = { sessionDir, leader: pid, id };
  const exited = new Promise<ExitStatus>((resolve) => {
    child.once("exit", (exitCode, signal) => resolve({ exitCode, signal }));
  });
  const atGateOrDead = new Promise<void>((resolve) => {
    for (const event of ["data", "close", "error"]) gate.on(event, () => resolve());
  });

  /** A shell that still waits at the gate then exits, having run nothing. */
  const cleanUp = (): void => {
    gate.destroy();
    for (const path of [fifo, script].filter(existsSync)) rmSync(path, { force: true });
  };

  const finish = (): Promise<number> => {
    cleanUp();
    return recordExit(key, performance.now() - spawnedAt);
  };

  return {
    pid,
    async start() {
      try {
        await Promise.all([recordStart(key), atGateOrDead]);
        const output = openGate(gate, fifo, stdout);
        return { output, exited, finish, end: async () => void (await endCommand(key)) };
      } catch (error) {
        stdout.destroy();
        cleanUp();
        throw error;
      }
    },
  };
}

/** With a spare pipe for its output, the gate need not make one at `fifo`. */
function spawnGate(
  argv: string[],
  fifo: string,
  options: { cwd: string; env: Env },
): { child: ChildProcess; stdout: Readable | null } {
  const spare = takeSparePipe();
  const needsFifo = process.platform === "linux" && !spare;

  try {
    const child = spawn("/bin/sh", ["-c", GATE_SCRIPT, "sh", needsFifo ? fifo : "", ...argv], {
      ...options,
      detached: true,
      stdio: ["ignore", spare?.writer ?? "pipe", "ignore", "pipe"],
    });

    // The caller sees a failed start by the missing pid. Its event would end the worker.
    child.on("error", () => {});
    return { child, stdout: spare?.reader ?? child.stdout };
  } finally {
    if (spare) closeSync(spare.writer);
  }
}

/** Lets the command run, and returns its output. */
function openGate(gate: Socket, fifo: string, stdout: Socket): Socket {
  if (!existsSync(fifo)) {
    gate.end("stdout\n");
    return stdout;
  }

  const reader = readPipe(fifo);
  stdout.destroy();
  gate.end("fifo\n");
  return reader;
}
