import { spawn } from "node:child_process";

export type GitEnv = Readonly<Record<string, string | undefined>>;

export interface GitCall {
  cwd: string;
  env: GitEnv;
  input?: Uint8Array;
  /** git is stopped once it has printed more than this, and the result is `cut`. */
  maxBytes?: number;
  timeoutMs?: number;
}

export interface GitOutput {
  bytes: Buffer;
  cut: boolean;
}

/** Variables that would point git at another repository, or change how it reads paths and prints diffs. */
const REDIRECTS =
  /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_\w+|(ALTERNATE_)?OBJECT_DIRECTOR\w+|NAMESPACE|\w+_PATHSPECS|DIFF_OPTS|EXTERNAL_DIFF)$/;
const RUN_NOTHING = [
  "-c",
  "core.hooksPath=/dev/null",
  "-c",
  "core.fsmonitor=false",
  "-c",
  "maintenance.auto=false",
];

/** The user's environment, for a git that finds its repository from its folder, never prompts and speaks English. */
export function gitEnv(env: GitEnv): GitEnv {
  const kept = Object.entries(env).filter(([name]) => !REDIRECTS.test(name));
  return {
    ...Object.fromEntries(kept),
    LC_ALL: "C",
    GIT_OPTIONAL_LOCKS: "0",
    GIT_TERMINAL_PROMPT: "0",
  };
}

/** Runs git without hooks. A failure rejects with git's own words. */
export function runGit(args: string[], call: GitCall): Promise<GitOutput> {
  const { cwd, env, input, maxBytes = Number.POSITIVE_INFINITY, timeoutMs = 60_000 } = call;
  return new Promise((resolve, reject) => {
    const child = spawn("git", [...RUN_NOTHING, ...args], { cwd, env });
    const timer = setTimeout(() => {
      child.kill();
      reject(new Error(`git ${args[0]} took more than ${timeoutMs / 1000} seconds.`));
    }, timeoutMs);
    const chunks: Buffer[] = [];
    let size = 0;
    let said = "";
    child.stdout.on("data", (chunk: Buffer) => {
      if (size <= maxBytes) chunks.push(chunk);
      size += chunk.length;
      if (size > maxBytes) child.kill();
    });
    child.stderr.on("data", (chunk: Buffer) => {
      said = `${said}${chunk}`.slice(-2000);
    });
    // A git that exits before reading its input says why on stderr, which is reported below.
    child.stdin.on("error", () => child.stdin.destroy());
    child.stdin.end(input);
    child.on("error", (error) => {
      clearTimeout(timer);
      reject(error);
    });
    child.on("close", (code) => {
      clearTimeout(timer);
      const cut = size > maxBytes;
      if (code === 0 || cut)
        resolve({ bytes: Buffer.concat(chunks, Math.min(size, maxBytes)), cut });
      else reject(new Error(`git ${args[0]} failed: ${said.trim()}`));
    });
  });
}
