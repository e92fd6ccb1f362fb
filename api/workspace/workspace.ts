import type { Env } from "../base/env.ts";
import { SecretMask } from "../base/secret-mask.ts";
import { type Paths, pathsFor } from "../config/paths.ts";
import type { Config } from "../config/schema.ts";
import type { SessionSetup } from "../contract/sessions.ts";
import { expandPath, findOwnBlob, formatPath } from "./paths.ts";
import { type RunningCommand, startCommand, startInShell } from "./processes/command.ts";
import {
  type RipgrepResult,
  type RipgrepSearch,
  runRipgrep,
  spawnRipgrep,
} from "./processes/ripgrep.ts";
import { startTethered, type TetheredProcess } from "./processes/tethered-process.ts";
import { findRepositoryCached, type Repo } from "./repository.ts";
import { createPolicy, isSandboxed } from "./sandbox/create-policy.ts";
import type { SandboxPolicy } from "./sandbox/policy.ts";
import type { Sandbox } from "./sandbox/sandbox.ts";

export interface WorkspaceOptions {
  /** chi's own folder for the session, which holds its blobs and the record of its commands. */
  sessionDir: string;
  /** The session's folder. It is asked for late, because it is known once the log is read. */
  getDir(): string;
  /** What processes inherit. It is asked for each time, because the config names the secrets. */
  getEnv(): Env;
  /** It says whether the session has a sandbox. */
  getSetup?(): SessionSetup;
  getConfig?(): Pick<Config, "sandbox">;
  getSecretMask?(): SecretMask;
}

const NO_SANDBOX_CONFIG: Config["sandbox"] = { writable: [], readable: [], hidden: [], env: [] };

/**
 * Where a session's agent works. Each session has one, and every tool and feature goes through it
 * to resolve a path that the model gave and to start a process for the session.
 */
export class Workspace {
  private policy?: SandboxPolicy;
  private loadedSandbox?: Promise<Sandbox>;

  constructor(private readonly options: WorkspaceOptions) {}

  /**
   * What the session may read, write and reach, or undefined when its sandbox is off. It is fixed
   * while the session is awake, so that its tools and its commands are held to the same.
   */
  get sandbox(): SandboxPolicy | undefined {
    const setup = this.options.getSetup?.() ?? {};
    if (!isSandboxed(setup)) return undefined;

    this.policy ??= createPolicy({
      state: { dir: this.dir, setup },
      sessionDir: this.options.sessionDir,
      config: { sandbox: this.sandboxConfig },
      env: this.env,
    });
    return this.policy;
  }

  /** The session's folder, where relative paths and commands start. */
  get dir(): string {
    return this.options.getDir();
  }

  /** What the session's processes inherit. It holds no token and no API key. */
  get env(): Env {
    return this.options.getEnv();
  }

  /** Hides the secrets that chi knows at this moment, in what tools and commands put out. */
  get secretMask(): SecretMask {
    return this.options.getSecretMask?.() ?? new SecretMask([]);
  }

  /** The home folder and chi's own folders. */
  get paths(): Paths {
    return pathsFor(this.env);
  }

  /** The git repository that holds the folder at this moment: a command may have just made it. */
  findRepository(): Repo | undefined {
    return findRepositoryCached(this.dir);
  }

  /**
   * The absolute path that a model's path stands for, which guardrails judge and tools then use.
   * A relative path starts at `from`, and no path means that folder. Links are not followed.
   * In a sandbox, /tmp stands for the folder that commands see there.
   */
  resolvePath(path = ".", from = this.dir): string {
    const absolute = expandPath(path, from, () => this.paths.home);
    const ownBlob = findOwnBlob(absolute, this.options.sessionDir);
    return ownBlob ?? this.sandbox?.toHostPath(absolute) ?? absolute;
  }

  /** An absolute path as the model is shown it: relative, when it is inside the folder. */
  formatPath(path: string): string {
    return formatPath(this.sandbox?.toSandboxPath(path) ?? path, this.dir);
  }

  /**
   * Starts a shell command with no stdin and no terminal, in the sandbox if the session has one.
   * If the sandbox cannot start, the command's output says why, and nothing runs.
   */
  startCommand(command: string, cwd = this.dir): RunningCommand {
    const policy = this.sandbox;
    if (!policy) return this.startCommandOutsideSandbox(command, cwd);

    const { sessionDir } = this.options;
    return startInShell({ command, sessionDir, mask: this.secretMask }, (id) => ({
      start: async () => (await this.loadSandbox(policy)).startShell(id, command, cwd),
    }));
  }

  /**
   * Starts a command with the user's full rights. In a sandboxed session, a person must have
   * approved that very call. Throws if no shell can be started.
   */
  startCommandOutsideSandbox(command: string, cwd = this.dir): RunningCommand {
    const { sessionDir } = this.options;
    return startCommand({ command, cwd, env: this.env, sessionDir, mask: this.secretMask });
  }

  /**
   * Starts a program that chi talks to over stdin and stdout, such as a hook or an MCP server.
   * `env` is added to the session's environment. The program cannot outlive this process.
   * It is the user's own, and runs outside the sandbox.
   */
  startProgram(
    argv: readonly string[],
    options: { cwd?: string; env?: Env } = {},
  ): TetheredProcess {
    return startTethered(argv, options.cwd ?? this.dir, { ...this.env, ...options.env });
  }

  /** Runs ripgrep until it ends, has found enough, runs out of time or is cancelled. */
  ripgrep(search: RipgrepSearch): Promise<RipgrepResult> {
    const policy = this.sandbox;

    return runRipgrep(search, async (args, cwd) => {
      if (!policy) return spawnRipgrep(args, cwd, this.env);
      return (await this.loadSandbox(policy)).startRipgrep(args, cwd);
    });
  }

  /** Throws a refusal if the session needs a sandbox and cannot have one here. */
  async checkSandbox(): Promise<void> {
    const policy = this.sandbox;
    if (policy) await (await this.loadSandbox(policy)).check();
  }

  /** Starts the session's sandbox, if it has one, for a command that is about to run. */
  warmUpSandbox(): void {
    const policy = this.sandbox;
    if (!policy) return;

    // If it fails, the command tries for itself, and reports why not.
    void Promise.allSettled([this.loadSandbox(policy).then((sandbox) => sandbox.warmUp())]);
  }

  /** Ends the sandbox and every process in it, and clears up after one that died with a worker. */
  async close(): Promise<void> {
    const policy = this.sandbox;
    if (policy) await (await this.loadSandbox(policy)).close();
  }

  private get sandboxConfig(): Config["sandbox"] {
    return this.options.getConfig?.().sandbox ?? NO_SANDBOX_CONFIG;
  }

  private loadSandbox(policy: SandboxPolicy): Promise<Sandbox> {
    const { sessionDir } = this.options;
    const passedVariables = this.sandboxConfig.env;

    this.loadedSandbox ??= import("./sandbox/sandbox.ts").then(
      ({ Sandbox }) => new Sandbox({ policy, sessionDir, env: this.env, passedVariables }),
    );
    return this.loadedSandbox;
  }
}
