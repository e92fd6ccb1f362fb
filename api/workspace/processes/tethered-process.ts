// A program that chi talks to, such as a hook or an MCP server, and that cannot outlive its worker.
import { spawn } from "node:child_process";
import { statSync } from "node:fs";
import type { Readable, Writable } from "node:stream";
import type { Env } from "../../base/env.ts";
import { tailOf } from "../../base/truncate.ts";
import { waitForDrain } from "./command.ts";
import { endProcesses } from "./end-processes.ts";

const KEPT_STDERR_CHARS = 2000;
/** How long output is still read after the exit, when a child holds the pipes open. */
const DRAIN_MS = 200;

/**
 * Leaves a watcher in the process group, then becomes the program. The watcher reads descriptor 3,
 * which closes when the worker dies in any way, and then ends the group.
 */
const TETHER_SCRIPT = `( (read -r _ <&3; trap '' TERM; kill -TERM 0; sleep 2; kill -KILL 0) \\
  </dev/null >/dev/null 2>&1 & )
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
  const isFolder = statSync(cwd, { throwIfNoEntry: false })?.isDirectory();
  if (!isFolder) throw new Error(`There is no folder ${cwd}.`);

  const child = spawn("/bin/sh", ["-c", TETHER_SCRIPT, "sh", ...argv], {
    cwd,
    env: { ...env, PWD: cwd },
    detached: true,
    stdio: ["pipe", "pipe", "pipe", "pipe"],
  });
  // A failed start is reported just below. Its event would otherwise end the worker.
  child.on("error", () => {});

  const { pid, stdin, stdout } = child;
  if (pid === undefined) throw new Error(`Could not start a process in ${cwd}.`);

  // A program need not read its input, and its exit says more than a broken pipe does.
  for (const stream of child.stdio) stream?.on("error", () => stream.destroy());

  let stderr = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    stderr = tailOf(stderr + text, KEPT_STDERR_CHARS);
  });

  const outputClosed = Promise.all([waitForClose(stdout), waitForClose(child.stderr)]);
  const exited = new Promise<number | string>((resolve) => {
    child.once("exit", async (code, signal) => {
      await waitForDrain(outputClosed, DRAIN_MS);
      resolve(code ?? signal ?? "");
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

/** The rest of a sentence that starts with the program's name. */
export function exitInWords(status: number | string, stderr: string): string {
  const how = typeof status === "number" ? `exited with code ${status}` : `was ended by ${status}`;
  return stderr ? `${how}: ${stderr}` : `${how}.`;
}

function waitForClose(stream: Readable): Promise<void> {
  return new Promise((resolve) => stream.once("close", resolve));
}
