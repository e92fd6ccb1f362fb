// How chi runs git. No call runs a hook, a file system monitor or maintenance, and none enters a
// submodule unasked. For a work tree that a sandboxed session can write, see `distrustWorkTree`.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { withTrustedPath } from "./trusted-path.ts";

export type GitEnv = Readonly<Record<string, string | undefined>>;

export interface GitCall {
  cwd: string;
  /** The whole environment: the result of `gitEnv` or `distrustWorkTree`. */
  env: GitEnv;
  input?: Uint8Array;
  /** git is stopped once it has printed more than this, and the result is `cut`. */
  maxBytes?: number;
  /** One minute by default, and none for `streamGit`. */
  timeoutMs?: number;
  signal?: AbortSignal;
}

export interface GitOutput {
  bytes: Buffer;
  cut: boolean;
}

/** git ran, and failed. A git that cannot be started gives the system's error, such as ENOENT. */
export class GitError extends Error {
  constructor(
    args: readonly string[],
    /** Undefined if git was killed. */
    readonly exitCode: number | undefined,
    readonly stderr: string,
    /** What it printed before it failed. Empty for a stream. */
    readonly stdout: Buffer = Buffer.alloc(0),
  ) {
    super(`git ${args[0]} failed: ${stderr.trim().slice(-2000) || "it gave no reason"}`);
  }
}

/** For `catch`: gives undefined if git ran and failed, and throws any other error again. */
export function ignoreGitError(error: unknown): undefined {
  if (!(error instanceof GitError)) throw error;
  return undefined;
}

const DEFAULT_TIMEOUT_MS = 60_000;

/** Variables that point git at another repository, or change how it reads paths or prints diffs. */
const REDIRECTS = [
  /^GIT_(DIR|WORK_TREE|COMMON_DIR|NAMESPACE|INDEX_\w+|(ALTERNATE_)?OBJECT_DIRECTOR\w+)$/,
  /^GIT_(\w+_PATHSPECS|DIFF_OPTS|EXTERNAL_DIFF)$/,
];

const SAFE_SETTINGS = [
  "core.hooksPath=/dev/null",
  "core.fsmonitor=false",
  "core.alternateRefsCommand=true",
  "maintenance.auto=false",
  "gc.auto=0",
  "submodule.recurse=false",
  "fetch.recurseSubmodules=false",
  "status.submoduleSummary=false",
  "diff.submodule=short",
  "log.showSignature=false",
].flatMap((setting) => ["-c", setting]);

/**
 * To see whether a nested repository is dirty, git runs itself there, under that repository's own
 * config. `.gitmodules` can overrule a setting against that, so it takes a flag.
 */
const STAY_OUTSIDE = "--ignore-submodules=dirty";
const NO_DIFF_PROGRAMS = ["--no-ext-diff", "--no-textconv"];
const SAFE_FLAGS: Readonly<Record<string, readonly string[]>> = {
  status: [STAY_OUTSIDE],
  diff: [STAY_OUTSIDE, ...NO_DIFF_PROGRAMS],
  "diff-files": [STAY_OUTSIDE],
  "diff-index": [STAY_OUTSIDE],
  log: NO_DIFF_PROGRAMS,
  show: NO_DIFF_PROGRAMS,
};

function addSafeguards([command = "", ...rest]: readonly string[]): string[] {
  return [...SAFE_SETTINGS, command, ...(SAFE_FLAGS[command] ?? []), ...rest];
}

/** The user's environment, for a git that starts from its folder, never asks and speaks English. */
export function gitEnv(env: GitEnv): GitEnv {
  const isRedirect = (name: string): boolean => REDIRECTS.some((pattern) => pattern.test(name));
  const kept = Object.entries(env).filter(([name]) => !isRedirect(name));

  return {
    ...Object.fromEntries(kept),
    LC_ALL: "C",
    GIT_OPTIONAL_LOCKS: "0",
    GIT_TERMINAL_PROMPT: "0",
  };
}

/**
 * An environment for git on a work tree that a sandboxed session can write. Whatever `.git` is in
 * the work tree is ignored, no filter runs whatever `.gitattributes` says, and nothing is fetched.
 *
 * `gitDir` must be one that the session cannot write. Do not run `add`, `commit`, `stash` or
 * `worktree remove` with it: they look into nested repositories, and take no flag against that.
 */
export async function distrustWorkTree(
  { gitDir, workTree }: { gitDir: string; workTree: string },
  userEnv: GitEnv,
): Promise<GitEnv> {
  const env: Record<string, string | undefined> = {
    ...gitEnv(userEnv),
    GIT_DIR: gitDir,
    GIT_WORK_TREE: workTree,
    GIT_ALLOW_PROTOCOL: "none",
    GIT_NO_LAZY_FETCH: "1",
  };

  const keys = await readGit(["config", "--list", "--name-only", "-z"], { cwd: gitDir, env });
  const filterKeys = keys.split("\0").filter((key) => key.startsWith("filter."));

  let count = Number(env.GIT_CONFIG_COUNT ?? 0);
  for (const key of filterKeys) {
    env[`GIT_CONFIG_KEY_${count}`] = key;
    env[`GIT_CONFIG_VALUE_${count}`] = "";
    count += 1;
  }
  return { ...env, GIT_CONFIG_COUNT: String(count) };
}

/** Runs git to its end. `args` starts with the command. A failure rejects with a `GitError`. */
export async function runGit(args: readonly string[], call: GitCall): Promise<GitOutput> {
  const { maxBytes = Number.POSITIVE_INFINITY, timeoutMs = DEFAULT_TIMEOUT_MS } = call;
  const chunks: Buffer[] = [];
  let size = 0;

  try {
    for await (const chunk of readChunks(args, { ...call, timeoutMs })) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > maxBytes) return { bytes: Buffer.concat(chunks, maxBytes), cut: true };
    }
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    throw new GitError(args, error.exitCode, error.stderr, Buffer.concat(chunks));
  }
  return { bytes: Buffer.concat(chunks), cut: false };
}

/** As `runGit`, for output that is text. The last line break is dropped. */
export async function readGit(args: readonly string[], call: GitCall): Promise<string> {
  const { bytes } = await runGit(args, call);
  return bytes.toString().replace(/\n$/, "");
}

/** git's output as it comes. The stream fails if git does, and destroying it ends git. */
export function streamGit(args: readonly string[], call: GitCall): Readable {
  return Readable.from(readChunks(args, call), { objectMode: false });
}

/** As `runGit`, for all of the output's bytes. */
export async function readGitBytes(args: readonly string[], call: GitCall): Promise<Buffer> {
  return (await runGit(args, call)).bytes;
}

/**
 * It does without execa, which takes longer to load than a snapshot does to make, and which ends
 * the process when no descriptor is left for a pipe.
 */
async function* readChunks(args: readonly string[], call: GitCall): AsyncGenerator<Buffer> {
  const { cwd, input, signal, timeoutMs } = call;
  signal?.throwIfAborted();

  const git = spawn("git", addSafeguards(args), { cwd, env: getSpawnEnv(call), signal });
  await once(git, "spawn");
  const timer = timeoutMs === undefined ? undefined : setTimeout(() => git.kill(), timeoutMs);

  // A git that exits before it has read its input says why on stderr, which is reported below.
  git.stdin.on("error", () => git.stdin.destroy());
  git.stdin.end(input);
  const ended = Promise.allSettled([text(git.stderr), once(git, "close")]);

  try {
    yield* git.stdout;

    const [stderr] = await ended;
    signal?.throwIfAborted();
    if (git.exitCode === 0) return;
    if (git.killed) throw createTimeoutError(args, timeoutMs);
    const reason = stderr.status === "fulfilled" ? stderr.value.trimEnd() : "";
    throw new GitError(args, git.exitCode ?? undefined, reason);
  } finally {
    clearTimeout(timer);
    git.kill();
  }
}

function getSpawnEnv({ cwd, env }: Pick<GitCall, "cwd" | "env">): GitEnv {
  return withTrustedPath(env, [env.GIT_WORK_TREE ?? cwd]);
}

function createTimeoutError(args: readonly string[], timeoutMs = 0): Error {
  return new Error(`git ${args[0]} took more than ${timeoutMs / 1000} seconds.`);
}
