// A command's shell on the machine itself, outside any sandbox.
import { spawn } from "node:child_process";
import { constants, existsSync, mkdirSync, openSync, rmSync } from "node:fs";
import { Socket } from "node:net";
import { join } from "node:path";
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
  const args = [process.platform === "linux" ? fifo : "", shell];
  const askpass = wrapAskpassPrograms(env, sessionDir);

  const child = spawn(
    "/bin/sh",
    ["-c", GATE_SCRIPT, "sh", ...args, ...prepareShellArgs(command, script)],
    {
      cwd,
      env: { ...env, ...NON_INTERACTIVE_ENV, ...askpass, [COMMAND_ID_VARIABLE]: id, PWD: cwd },
      detached: true,
      stdio: ["ignore", "pipe", "ignore", "pipe"],
    },
  );
  // A failed start is reported just below. Its event would otherwise end the worker.
  child.on("error", () => {});

  const { pid, stdout } = child;
  const gate = child.stdio?.[3];
  if (pid === undefined || !(gate instanceof Socket) || !(stdout instanceof Socket)) {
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
    for (const path of [fifo, script]) rmSync(path, { force: true });
  };

  const finish = (): Promise<number> => {
    cleanUp();
    return recordExit(key);
  };

  return {
    pid,
    async start() {
      try {
        await Promise.all([recordStart(key), atGateOrDead]);
        const output = openGate(gate, fifo, stdout);
        return { output, exited, finish, end: async () => void (await endCommand(key)) };
      } catch (error) {
        cleanUp();
        throw error;
      }
    },
  };
}

/** Lets the command run, and returns its output. */
function openGate(gate: Socket, fifo: string, stdout: Socket): Socket {
  if (!existsSync(fifo)) {
    gate.end("socket\n");
    return stdout;
  }

  const fd = openSync(fifo, constants.O_RDONLY | constants.O_NONBLOCK);
  stdout.destroy();
  gate.end("fifo\n");
  return new Socket({ fd, readable: true, writable: false });
}
