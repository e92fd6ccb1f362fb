import { spawn } from "node:child_process";
import { statSync } from "node:fs";
import type { Readable, Writable } from "node:stream";
import type { Env } from "../../base/env.ts";
import { tailOf } from "../../base/truncate.ts";
import { endProcesses } from "./running-commands.ts";

const STDERR_CHARACTERS = 2000;
/** How long output is still read after the exit, when a child holds the pipes open. */
const DRAIN_MS = 200;

/**
 * Leaves a watcher in the process group, then becomes the program. The watcher reads descriptor 3, which closes when
 * the worker dies in any way, and then ends the group.
 */
const TETHER = `( (read -r _ <&3; trap '' TERM; kill -TERM 0; sleep 2; kill -KILL 0) </dev/null >/dev/null 2>&1 & )
exec "$@" 3<&-`;

export interface TetheredProcess {
  stdin: Writable;
  stdout: Readable;
  /** The end of what it has written there. */
  stderr(): string;
  /** Resolves, once its output has been read, with its exit code or the signal that ended it. */
  exited: Promise<number | string>;
  /** Ends it and its children, TERM then KILL. Must be called, also after it has exited. */
  stop(): Promise<void>;
}

/** Starts a program that cannot outlive this process. */
export function startTethered(argv: readonly string[], cwd: string, env: Env): TetheredProcess {
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory())
    throw new Error(`There is no folder ${cwd}.`);
  const child = spawn("/bin/sh", ["-c", TETHER, "sh", ...argv], {
    cwd,
    env: { ...env, PWD: cwd },
    detached: true,
    stdio: ["pipe", "pipe", "pipe", "pipe"],
  });
  // A failed start is reported just below, and again as an event.
  child.on("error", () => {});
  const { pid, stdin, stdout } = child;
  if (pid === undefined) throw new Error(`Could not start a process in ${cwd}.`);
  // A program need not read its input, and its exit says more than a broken pipe does.
  for (const stream of child.stdio) stream?.on("error", () => stream.destroy());
  let stderr = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    stderr = tailOf(stderr + text, STDERR_CHARACTERS);
  });
  const closed = (stream: Readable): Promise<void> =>
    new Promise((resolve) => stream.once("close", resolve));
  const drained = Promise.all([closed(stdout), closed(child.stderr)]);
  const exited = new Promise<number | string>((resolve) => {
    child.once("exit", (code, signal) => {
      const finish = (): void => resolve(code ?? signal ?? "");
      const timer = setTimeout(() => setImmediate(finish), DRAIN_MS);
      void drained.then(finish).then(() => clearTimeout(timer));
    });
  });
  let stopped: Promise<void> | undefined;
  const stop = (): Promise<void> => {
    stdin.end();
    stopped ??= endProcesses(pid).finally(() => {
      for (const stream of child.stdio) stream?.destroy();
    });
    return stopped;
  };
  return { stdin, stdout, stderr: () => stderr.trim(), exited, stop };
}

export function exitInWords(status: number | string, stderr: string): string {
  const how = typeof status === "number" ? `exited with code ${status}` : `was ended by ${status}`;
  return stderr ? `${how}: ${stderr}` : `${how}.`;
}
