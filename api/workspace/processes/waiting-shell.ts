// A shell that is started before its command is known, and waits for a script on its stdin.
// Forking a worker takes as long as a short command, so the next one starts while a command runs.
import { type ChildProcess, spawn } from "node:child_process";
import { closeSync } from "node:fs";
import { Socket } from "node:net";
import type { Env } from "../../base/env.ts";
import { waitForOwnRound } from "../../base/own-round.ts";
import { type LiveProcess, processTable } from "./process-table.ts";
import type { ExitStatus } from "./shell.ts";
import { takeSparePipe } from "./spare-pipes.ts";

const VARIABLE_NAME = /^[a-z_]\w*$/i;

/** It leads a Unix session of its own. If the worker dies, it exits, having run nothing. */
export interface WaitingShell {
  pid: number;
  child: ChildProcess;
  /** Its row in the process table, which is read ahead too. */
  listed: Promise<LiveProcess | undefined>;
  env: Env;
  stdin: Socket;
  stdout: Socket;
  /** Whether `stdout` is a true pipe. Node's own are sockets. */
  hasPipe: boolean;
  exited: Promise<ExitStatus>;
}

/** One for the whole process. */
let spare: WaitingShell | undefined;

/** Returns a shell whose environment a script can turn into `env`, or none if none can start. */
export function takeShell(env: Env): WaitingShell | undefined {
  const shell = spare;
  spare = undefined;

  if (shell && isUsable(shell, env)) {
    for (const handle of getHandles(shell)) handle.ref();
    return shell;
  }

  if (shell) discardShell(shell);
  return spawnShell(env);
}

/** Starts the shell that the next command will take, unless there is one. Never rejects. */
export async function prepareNextShell(env: Env): Promise<void> {
  await waitForOwnRound();

  try {
    spare ??= spawnShell(env);
  } catch {
    // As when descriptors are short. The next command tries for itself, and reports why not.
  }
  if (!spare) return;

  // A shell that only waits must not keep this process alive.
  for (const handle of getHandles(spare)) handle.unref();
}

/** A shell that has not had its script then exits. */
export function discardShell({ stdin, stdout }: WaitingShell): void {
  stdin.destroy();
  stdout.destroy();
}

/** Lists the variables that are not the same in both. */
export function listChangedVariables(from: Env, to: Env): string[] {
  return Object.keys({ ...from, ...to }).filter((name) => from[name] !== to[name]);
}

function isUsable({ child, stdin, env }: WaitingShell, wanted: Env): boolean {
  const isAlive = child.exitCode === null && child.signalCode === null && stdin.writable;
  return isAlive && listChangedVariables(env, wanted).every((name) => VARIABLE_NAME.test(name));
}

function getHandles({ child, stdin, stdout }: WaitingShell): Array<ChildProcess | Socket> {
  return [child, stdin, stdout];
}

function spawnShell(env: Env): WaitingShell | undefined {
  const pipe = takeSparePipe();

  let child: ChildProcess | undefined;
  try {
    child = spawn("/bin/sh", ["-s"], {
      cwd: "/",
      env,
      detached: true,
      stdio: ["pipe", pipe?.writer ?? "pipe", "ignore"],
    });
  } finally {
    if (pipe) closeSync(pipe.writer);
  }

  // A failed start shows in the missing pid. Its event would end the worker.
  child.on("error", () => {});

  const { pid, stdin } = child;
  const stdout = pipe?.reader ?? child.stdout;
  if (pid === undefined || !(stdin instanceof Socket) || !(stdout instanceof Socket)) {
    stdout?.destroy();
    return undefined;
  }

  // Its exit says more than a broken pipe does.
  stdin.on("error", () => {});
  const exited = new Promise<ExitStatus>((resolve) => {
    child.once("exit", (exitCode, signal) => resolve({ exitCode, signal }));
  });

  // The read fails when descriptors are short, and the shell is then of no use.
  const listed = processTable.find(pid);
  listed.catch(() => stdin.destroy());

  const hasPipe = pipe !== undefined;
  return { pid, child, listed, env, stdin, stdout, hasPipe, exited };
}
