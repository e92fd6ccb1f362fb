import { spawn } from "node:child_process";
import { once } from "node:events";
import * as z from "zod";
import { importModule } from "../../runtime/launcher.ts";
import { messageOf } from "../contract/refusal.ts";
import type { ToolContext } from "./tool.ts";

export const SEARCH_SECONDS = 20;
/** Hidden files are searched, but not git's own; .gitignore counts outside a repository too. */
const COMMON = [
  "--no-config",
  "--hidden",
  "--glob=!.git",
  "--no-require-git",
  "--null",
  "--no-messages",
];

export interface SearchEnd {
  timedOut: boolean;
  /** What ripgrep said when it refused to search. */
  complaint?: string;
}

async function ripgrepPath(): Promise<string> {
  try {
    return z.object({ rgPath: z.string() }).parse(await importModule("@vscode/ripgrep")).rgPath;
  } catch (error) {
    throw new Error(
      `ripgrep is not installed (${messageOf(error)}). Use execute with grep or find.`,
    );
  }
}

/**
 * Runs ripgrep in `cwd`, and calls `take` for each match of `record` (a sticky, global pattern) in its output, until
 * that returns false, the time is up or the turn is cancelled.
 */
export async function ripgrep(
  args: string[],
  cwd: string,
  { env, signal }: ToolContext,
  record: RegExp,
  take: (match: RegExpMatchArray) => boolean | Promise<boolean>,
): Promise<SearchEnd> {
  const program = await ripgrepPath();
  signal.throwIfAborted();
  const child = spawn(program, [...COMMON, ...args], {
    cwd,
    env,
    stdio: ["ignore", "pipe", "pipe"],
  });
  await once(child, "spawn");
  const closed = once(child, "close");
  const end: SearchEnd = { timedOut: false };
  const stop = (): void => void child.kill("SIGKILL");
  const timer = setTimeout(() => {
    end.timedOut = true;
    stop();
  }, SEARCH_SECONDS * 1000);
  signal.addEventListener("abort", stop);
  let stderr = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    stderr = (stderr + text).slice(0, 400);
  });
  try {
    let pending = "";
    for await (const text of child.stdout.setEncoding("utf8")) {
      pending += text;
      for (const match of pending.matchAll(record)) {
        if (!(await take(match))) return end;
        pending = pending.slice(match[0].length);
      }
    }
    await closed;
    signal.throwIfAborted();
    // Files that could not be read also give exit code 2, but silently.
    if (child.exitCode === 2 && stderr) end.complaint = stderr.trim();
    return end;
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", stop);
    stop();
  }
}
