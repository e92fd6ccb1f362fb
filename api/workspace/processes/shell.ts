// What a command needs from the place where it runs: the machine itself, or a sandbox.

import { writeFileSync } from "node:fs";
import type { Socket } from "node:net";
import { delimiter, isAbsolute, join } from "node:path";
import type { Env } from "../../base/env.ts";
import { isExecutable } from "../../base/find-node.ts";

/** Linux refuses a single argument over 128 KiB. */
const LONGEST_ARGUMENT_BYTES = 100_000;

export interface ExitStatus {
  exitCode: number | null;
  signal: NodeJS.Signals | null;
}

/** The shell of one command. Nothing runs until `start` is called. */
export interface Shell {
  /** Its pid on the machine. A shell in a sandbox has none to give. */
  pid?: number;
  /** Lets the command run. If it rejects, nothing has run. */
  start(): Promise<StartedShell>;
}

export interface StartedShell {
  /** stdout and stderr, merged in order. */
  output: Socket;
  exited: Promise<ExitStatus>;
  /** Cleans up after the exit, and returns how many processes were left in the background. */
  finish(): Promise<number>;
  /** Ends the command and its children, TERM then KILL. */
  end(): Promise<void>;
  /** What chi knows about a failure that the output, which ends in `tail`, may not say. */
  explain?(tail: string): string[];
}

/** Bash's arguments for a command. One too long for an argument is saved at `scriptPath`. */
export function prepareShellArgs(
  command: string,
  scriptPath: string,
  scriptPathForShell = scriptPath,
): string[] {
  if (Buffer.byteLength(command) <= LONGEST_ARGUMENT_BYTES) return ["-c", command];

  writeFileSync(scriptPath, command, { mode: 0o600 });
  return [scriptPathForShell];
}

/** The absolute folders on the PATH. */
export function listPathFolders(env: Env): string[] {
  return (env.PATH ?? "").split(delimiter).filter(isAbsolute);
}

/** The first program of this name in `folders`. */
export function findProgram(name: string, folders: readonly string[]): string | undefined {
  return folders.map((folder) => join(folder, name)).find(isExecutable);
}
