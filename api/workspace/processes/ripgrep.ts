import { spawn } from "node:child_process";
import { once } from "node:events";
import * as z from "zod";
import { importModule } from "../../../runtime/launcher.ts";
import type { Env } from "../../base/env.ts";
import { messageOf } from "../../base/errors.ts";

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

/** Runs ripgrep, handing over its output as it comes. Rejects when the search's signal aborts. */
export async function runRipgrep(search: RipgrepSearch, env: Env): Promise<RipgrepResult> {
  const { args, cwd, signal } = search;
  const program = await findRipgrep();
  signal.throwIfAborted();

  const child = spawn(program, [...COMMON_ARGS, ...args], {
    cwd,
    env,
    stdio: ["ignore", "pipe", "pipe"],
  });
  await once(child, "spawn");
  const closed = once(child, "close");

  let stderr = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    stderr = (stderr + text).slice(0, MAX_ERROR_CHARS);
  });

  let timedOut = false;
  const kill = (): void => void child.kill("SIGKILL");
  const timer = setTimeout(() => {
    timedOut = true;
    kill();
  }, SEARCH_SECONDS * 1000);
  signal.addEventListener("abort", kill);

  try {
    const readToEnd = await readRecords(child.stdout.setEncoding("utf8"), search);
    if (!readToEnd) return { timedOut };

    await closed;
    signal.throwIfAborted();

    // Files that could not be read give the same exit code, but silently.
    const refused = child.exitCode === ERROR_EXIT_CODE && stderr !== "";
    return refused ? { timedOut, error: stderr.trim() } : { timedOut };
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", kill);
    kill();
  }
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

async function findRipgrep(): Promise<string> {
  try {
    return z.object({ rgPath: z.string() }).parse(await importModule("@vscode/ripgrep")).rgPath;
  } catch (error) {
    throw new Error(
      `ripgrep is not installed (${messageOf(error)}). Use execute with grep or find.`,
    );
  }
}
