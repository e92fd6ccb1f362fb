import { type ChildProcess, spawn } from "node:child_process";
import { accessSync, constants, existsSync, openSync, rmSync, writeFileSync } from "node:fs";
import { Socket } from "node:net";
import { delimiter, isAbsolute, join } from "node:path";
import type { Env } from "../../base/env.ts";

/** Linux refuses a single argument over 128 KiB. */
const LONGEST_ARGUMENT_BYTES = 100_000;

/**
 * Waits for a line on descriptor 3, then becomes the command's shell. If the worker dies first, it reads the end of the
 * file and runs nothing. Node's "pipes" are sockets, on which `> /dev/stderr` fails on Linux: hence the FIFO.
 */
const GATE = `[ -z "$1" ] || mkfifo -m 600 "$1" 2>/dev/null
echo >&3; read -r how <&3 || exit 125
[ "$how" != fifo ] || exec >"$1"
shift; exec "$@" 2>&1 3<&-`;

export interface GatedShell {
  child: ChildProcess;
  pid: number;
  /** Resolves when the shell waits at the gate, or has died. */
  waiting: Promise<void>;
  /** Lets the command run, and returns its merged output. */
  open(): Socket;
  /** Removes the shell's files. A shell that still waits then exits, having run nothing. */
  dispose(): void;
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

function findShell(env: Env): string {
  const folders = [...(env.PATH ?? "").split(delimiter).filter(isAbsolute), "/bin"];
  return folders.map((folder) => join(folder, "bash")).find(isProgram) ?? "/bin/sh";
}

/** Starts a shell in a Unix session of its own, held until `open`. Its files' names start with `stem`. */
export function spawnGated(command: string, cwd: string, env: Env, stem: string): GatedShell {
  if (command.includes("\0"))
    throw new Error("A command cannot hold a NUL character. Write it as printf '\\0'.");
  const fifo = `${stem}.fifo`;
  const script = `${stem}.sh`;
  const isLong = Buffer.byteLength(command) > LONGEST_ARGUMENT_BYTES;
  if (isLong) writeFileSync(script, command, { mode: 0o600 });
  const shell = [findShell(env), ...(isLong ? [script] : ["-c", command])];
  const child = spawn(
    "/bin/sh",
    ["-c", GATE, "sh", process.platform === "linux" ? fifo : "", ...shell],
    {
      cwd,
      env: { ...env, PWD: cwd },
      detached: true,
      stdio: ["ignore", "pipe", "ignore", "pipe"],
    },
  );
  // A failed start is reported just below, and again as an event, which would otherwise end the worker.
  child.on("error", () => {});
  const { pid, stdout } = child;
  const gate = child.stdio?.[3];
  if (pid === undefined || !(gate instanceof Socket) || !(stdout instanceof Socket)) {
    rmSync(script, { force: true });
    throw new Error(
      `Could not start a shell in ${cwd}. Check that the folder exists, then try again.`,
    );
  }
  const waiting = new Promise<void>((resolve) => {
    for (const event of ["data", "close", "error"]) gate.on(event, () => resolve());
  });
  return {
    child,
    pid,
    waiting,
    open() {
      if (!existsSync(fifo)) {
        gate.end("socket\n");
        return stdout;
      }
      const fd = openSync(fifo, constants.O_RDONLY | constants.O_NONBLOCK);
      stdout.destroy();
      gate.end("fifo\n");
      return new Socket({ fd, readable: true, writable: false });
    },
    dispose() {
      gate.destroy();
      for (const path of [fifo, script]) rmSync(path, { force: true });
    },
  };
}
