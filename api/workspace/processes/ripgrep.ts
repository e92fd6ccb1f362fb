import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Readable } from "node:stream";
import * as z from "zod";
import { importModule } from "../../../runtime/launcher.ts";
import type { Env } from "../../base/env.ts";
import { messageOf } from "../../base/errors.ts";
import type { ExitStatus } from "./shell.ts";

export const SEARCH_SECONDS = 20;
const MAX_ERROR_CHARS = 400;
const ERROR_EXIT_CODE = 2;

/** Hidden files are searched, but not git's own. .gitignore counts outside a repository too. */
const COMMON_ARGS = [
  "--no-config",
  "--hidden",
  "--glob=!.git",
  "--no-require-git",
  "--null",
  "--no-messages",
];

export interface RipgrepSearch {
  args: string[];
  cwd: string;
  signal: AbortSignal;
  /** Matches one record of the output. It must be sticky and global. */
  record: RegExp;
  /** Gets each record in order, and returns false when it has enough. */
  onRecord(match: RegExpMatchArray): boolean | Promise<boolean>;
}

export interface RipgrepResult {
  timedOut: boolean;
  /** What ripgrep said when it refused to search. */
  error?: string;
}

/** A ripgrep that is running, on the machine or in a sandbox. */
export interface RipgrepProcess {
  stdout: Readable;
  stderr: Readable;
  exited: Promise<ExitStatus>;
  end(): Promise<void>;
}

export type StartRipgrep = (args: string[], cwd: string) => Promise<RipgrepProcess>;

/** Runs ripgrep, handing over its output as it comes. Rejects when the search's signal aborts. */
export async function runRipgrep(
  search: RipgrepSearch,
  start: StartRipgrep,
): Promise<RipgrepResult> {
  const { args, cwd, signal } = search;
  signal.throwIfAborted();

  const ripgrep = await start([...COMMON_ARGS, ...args], cwd);
  const stderrClosed = new Promise((resolve) => ripgrep.stderr.once("close", resolve));

  let stderr = "";
  ripgrep.stderr.setEncoding("utf8").on("data", (text: string) => {
    stderr = (stderr + text).slice(0, MAX_ERROR_CHARS);
  });

  let timedOut = false;
  const stop = (): void => {
    ripgrep.end().catch((error: Error) => ripgrep.stdout.destroy(error));
  };
  const timer = setTimeout(() => {
    timedOut = true;
    stop();
  }, SEARCH_SECONDS * 1000);
  signal.addEventListener("abort", stop);
  if (signal.aborted) stop();

  try {
    const readToEnd = await readRecords(ripgrep.stdout.setEncoding("utf8"), search);
    if (!readToEnd) return { timedOut };

    const [{ exitCode }] = await Promise.all([ripgrep.exited, stderrClosed]);
    signal.throwIfAborted();

    // Files that could not be read give the error code too, but silently.
    const refused = (exitCode ?? 0) >= ERROR_EXIT_CODE && stderr !== "";
    return refused ? { timedOut, error: stderr.trim() } : { timedOut };
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", stop);
    await ripgrep.end();
  }
}

/** Starts ripgrep on the machine itself. */
export async function spawnRipgrep(args: string[], cwd: string, env: Env): Promise<RipgrepProcess> {
  const child = spawn(await findRipgrep(), args, { cwd, env, stdio: ["ignore", "pipe", "pipe"] });
  const exited = new Promise<ExitStatus>((resolve) => {
    child.once("exit", (exitCode, signal) => resolve({ exitCode, signal }));
  });
  await once(child, "spawn");

  const { stdout, stderr } = child;
  return { stdout, stderr, exited, end: async () => void child.kill("SIGKILL") };
}

/** Returns false if `onRecord` had enough before the output ended. */
async function readRecords(output: AsyncIterable<string>, search: RipgrepSearch): Promise<boolean> {
  let pending = "";

  for await (const text of output) {
    pending += text;
    for (const match of pending.matchAll(search.record)) {
      if (!(await search.onRecord(match))) return false;
      pending = pending.slice(match[0].length);
    }
  }

  return true;
}

/** The path of the ripgrep that comes with chi. */
export async function findRipgrep(): Promise<string> {
  try {
    return z.object({ rgPath: z.string() }).parse(await importModule("@vscode/ripgrep")).rgPath;
  } catch (error) {
    throw new Error(
      `ripgrep is not installed (${messageOf(error)}). Use execute with grep or find.`,
    );
  }
}
