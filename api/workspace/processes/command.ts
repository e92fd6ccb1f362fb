import { randomUUID } from "node:crypto";
import { mkdirSync, rmSync } from "node:fs";
import type { Socket } from "node:net";
import { join } from "node:path";
import { StringDecoder } from "node:string_decoder";
import type { Env } from "../../base/env.ts";
import { messageOf } from "../../base/errors.ts";
import { type GatedShell, spawnGated } from "./gated-shell.ts";
import { OutputSpool, SPOOL_BYTES } from "./output-spool.ts";
import {
  COMMAND_ID_VARIABLE,
  endCommand,
  recordExit,
  recordStart,
  runningDir,
} from "./running-commands.ts";

/** How long output is still read after the shell has exited, when a child holds the pipe open. */
const DRAIN_MS = 100;
/** Nothing can answer a pager, an editor or a password prompt. */
const UNATTENDED = {
  TERM: "dumb",
  PAGER: "cat",
  GIT_PAGER: "cat",
  GIT_EDITOR: "true",
  GIT_TERMINAL_PROMPT: "0",
};

export interface CommandOptions {
  command: string;
  cwd: string;
  env: Env;
  sessionDir: string;
}

export interface CommandExit {
  exitCode: number | null;
  signal: NodeJS.Signals | null;
  /** How many processes it left in the background. They run until `stop` or `endLeftovers`. */
  leftRunning: number;
  /** Why the file at `outputPath` stops short, if writing it failed. */
  outputFailure?: string;
}

export interface RunningCommand {
  pid: number;
  /** In milliseconds since the epoch. */
  startedAt: number;
  /** Holds stdout and stderr, up to the caps in output-spool.ts. The caller may delete it after `done`. */
  outputPath: string;
  /** Never rejects. By then the file is complete. */
  done: Promise<CommandExit>;
  tail(lines: number): string;
  /** Hears each later piece of output, in whole characters. Must not throw. Returns a function that stops it. */
  onOutput(listener: (text: string) => void): () => void;
  /** Ends the command and its children, TERM then KILL. May be called again, and after `done`. */
  stop(): Promise<void>;
}

/** Runs a shell command with empty stdin and no terminal. Throws if no shell can be started. */
export function startCommand({ command, cwd, env, sessionDir }: CommandOptions): RunningCommand {
  const id = randomUUID();
  mkdirSync(runningDir(sessionDir), { recursive: true, mode: 0o700 });
  const spool = new OutputSpool(join(sessionDir, "tasks", `${id}.log`));
  let shell: GatedShell;
  try {
    const inherited = { ...env, ...UNATTENDED, [COMMAND_ID_VARIABLE]: id };
    shell = spawnGated(command, cwd, inherited, join(runningDir(sessionDir), id));
  } catch (error) {
    spool.close();
    rmSync(spool.path);
    throw error;
  }
  const key = { sessionDir, leader: shell.pid, id };
  const listeners = new Set<(text: string) => void>();
  const decoder = new StringDecoder();
  const take = (chunk: Buffer): void => {
    spool.add(chunk);
    const text = listeners.size > 0 ? decoder.write(chunk) : "";
    if (text) for (const listener of listeners) listener(text);
  };
  const report = (what: string, error: unknown): void =>
    take(Buffer.from(`chi: ${what}: ${messageOf(error)}\n`));

  let abandon: () => void;
  const exited = new Promise<Pick<CommandExit, "exitCode" | "signal">>((resolve) => {
    shell.child.once("exit", (exitCode, signal) => resolve({ exitCode, signal }));
    abandon = () => resolve({ exitCode: null, signal: "SIGKILL" });
  });

  async function begin(): Promise<Socket | undefined> {
    try {
      await Promise.all([recordStart(key), shell.waiting]);
      return shell.open().on("error", (error) => report("the output could not be read", error));
    } catch (error) {
      report("the command was not run", error);
      shell.dispose();
      return undefined;
    }
  }

  async function finish(output: Socket | undefined): Promise<CommandExit> {
    if (output) await readUntilExit(output, exited, take);
    const status = await exited;
    let leftRunning = 0;
    try {
      shell.dispose();
      leftRunning = await recordExit(key);
    } catch (error) {
      report("could not look for background processes", error);
    }
    spool.close();
    return { ...status, leftRunning, outputFailure: spool.failure };
  }

  const begun = begin();
  const done = begun.then(finish);
  return {
    pid: shell.pid,
    startedAt: Date.now(),
    outputPath: spool.path,
    done,
    tail: (lines) => spool.tail(lines),
    onOutput(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    async stop() {
      await begun;
      await endCommand(key);
      // A shell that no signal can end, such as one stuck on a dead network disk, must not hold up the turn.
      // One more round of I/O comes first, in which a busy worker hears of an exit.
      const giveUp = setTimeout(() => setImmediate(abandon), 1000);
      await done;
      clearTimeout(giveUp);
    },
  };
}

async function readUntilExit(
  output: Socket,
  exited: Promise<unknown>,
  take: (chunk: Buffer) => void,
): Promise<void> {
  // A flood is slowed down once the file is full, so that it cannot take the worker from other sessions.
  let allowance = SPOOL_BYTES;
  const read = (chunk: Buffer): void => {
    take(chunk);
    allowance -= chunk.length;
    if (allowance > 0) return;
    allowance = 1024 * 1024;
    rest(output, 3);
  };
  const closed = new Promise((resolve) => output.once("close", resolve));
  output.on("data", read);
  await exited;
  allowance = Number.POSITIVE_INFINITY;
  output.resume();
  await new Promise((resolve) => {
    // After the timer, one more round of I/O: on a busy worker it can fire before the pipe has been read at all.
    const timer = setTimeout(() => setImmediate(resolve), DRAIN_MS);
    void closed.then(() => resolve(clearTimeout(timer)));
  });
  output.off("data", read);
  if (!output.destroyed) discard(output);
}

/** Keeps a background child's pipe open, as closing it would kill the child at its next print. */
function discard(output: Socket): void {
  output.removeAllListeners("error").on("error", () => output.destroy());
  output.on("data", (chunk: Buffer) => rest(output, chunk.length / 1024)).unref();
}

function rest(output: Socket, ms: number): void {
  output.pause();
  setTimeout(() => output.resume(), ms).unref();
}
