import { randomUUID } from "node:crypto";
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Env } from "../../base/env.ts";
import { findRipgrep } from "../processes/ripgrep.ts";
import { prepareShellArgs, type StartedShell } from "../processes/shell.ts";
import { Bubblewrap } from "./bubblewrap.ts";
import { checkSandbox, checkSandboxFolder } from "./check-sandbox.ts";
import { SESSION_FOLDERS } from "./create-policy.ts";
import { getSandboxEnv } from "./environment.ts";
import { writeConfigCopies } from "./git-config-masks.ts";
import { findNestedGitMounts, holdGitPlaceholder, releaseGitPlaceholder } from "./git-guard.ts";
import { OpenMounts } from "./mounts.ts";
import type { SandboxPolicy } from "./policy.ts";
import { SandboxProxy } from "./proxy.ts";
import { Runner, type SandboxProcess } from "./runner.ts";
import { INSIDE } from "./runner-script.ts";

const READ_ONLY_GIT = /\.git\b.*Read-only file system/;
const READ_ONLY_GIT_NOTE =
  "The sandbox keeps .git read-only, so git can look but cannot stage or commit. " +
  "A session that is started with --worktree can commit.";

export interface SandboxOptions {
  policy: SandboxPolicy;
  sessionDir: string;
  /** The session's environment, of which only a few variables pass. */
  env: Env;
  /** Names or globs of more variables to pass. */
  passedVariables: readonly string[];
}

/**
 * A session's sandbox. It starts at the first command and runs until `close`, so commands share
 * its background servers, /tmp and loopback. If it dies, the next command starts it again.
 */
export class Sandbox {
  private readonly controlDir: string;
  private readonly proxy: SandboxProxy;
  private running?: Promise<{ runner: Runner; bash: string }>;
  private hasPassedCheck = false;
  private isClosed = false;

  constructor(private readonly options: SandboxOptions) {
    this.controlDir = join(options.sessionDir, "sandbox/control");
    this.proxy = new SandboxProxy(options.policy.hosts, options.env);
  }

  /** Throws a refusal if the sandbox cannot be had here. Once it has passed, it costs nothing. */
  async check(): Promise<void> {
    if (this.hasPassedCheck) return;

    await checkSandbox(this.options.policy.dir, this.options.env, this.options.policy.writable);
    this.hasPassedCheck = true;
  }

  async warmUp(): Promise<void> {
    await this.getRunning();
  }

  /** Rejects, having run nothing, if the sandbox cannot start. */
  async startShell(id: string, command: string, cwd: string): Promise<StartedShell> {
    const { runner, bash } = await this.getRunning();

    const script = join(this.controlDir, `${id}.sh`);
    const args = prepareShellArgs(command, script, `${INSIDE.control}/${id}.sh`);
    const takeRefusals = this.proxy.watchRefusals();
    const options = { cwd: this.options.policy.toSandboxPath(cwd) };
    const shell = await runner.spawn(id, [bash, ...args], options).catch((error: unknown) => {
      takeRefusals();
      throw error;
    });

    return {
      output: shell.stdout,
      exited: shell.exited,
      end: shell.end,
      finish() {
        rmSync(script, { force: true });
        return shell.count();
      },
      explain(tail) {
        const refusals = takeRefusals().filter((refusal) => !tail.includes(refusal));
        return READ_ONLY_GIT.test(tail) ? [...refusals, READ_ONLY_GIT_NOTE] : refusals;
      },
    };
  }

  async startRipgrep(args: string[], cwd: string): Promise<SandboxProcess> {
    await findRipgrep();

    const { runner } = await this.getRunning();
    return runner.spawn(randomUUID(), [INSIDE.ripgrep, ...args], { cwd, separateStderr: true });
  }

  /** Resolves when no process of the sandbox is left. Nothing can be started afterwards. */
  async close(): Promise<void> {
    this.isClosed = true;

    // A start that failed has left nothing to close.
    const running = await this.running?.catch(() => undefined);
    await running?.runner.close();

    releaseGitPlaceholder(this.options.policy.dir, this.options.sessionDir);
  }

  private getRunning(): Promise<{ runner: Runner; bash: string }> {
    if (this.isClosed) return Promise.reject(new Error("The session's sandbox has been closed."));
    if (this.running) return this.running;

    const forget = (): void => {
      this.running = undefined;
      this.proxy.disconnect();
    };
    this.running = this.start();
    void this.running.then(({ runner }) => runner.exited).then(forget, forget);
    return this.running;
  }

  private async start(): Promise<{ runner: Runner; bash: string }> {
    const { policy, sessionDir, env, passedVariables } = this.options;
    checkSandboxFolder(policy.dir, env);
    const bubblewrap = new Bubblewrap(env, [policy.dir, ...policy.writable]);

    this.createFolders();
    holdGitPlaceholder(policy, sessionDir);
    await writeConfigCopies(policy, sessionDir, env);

    // Commands work without ripgrep, and a search reports that it is missing.
    const ripgrep = await findRipgrep().catch(() => undefined);
    const mounts = new OpenMounts(policy, await findNestedGitMounts(policy));

    try {
      const runner = await Runner.start({
        bubblewrap,
        mounts,
        ripgrep,
        env: { ...getSandboxEnv(policy, env, passedVariables), ...this.proxy.variables },
        controlDir: this.controlDir,
        ports: this.proxy.ports,
        onListener: (port, listener) => this.proxy.serve(port, listener),
      });
      return { runner, bash: bubblewrap.bash };
    } finally {
      mounts.close();
    }
  }

  private createFolders(): void {
    const { policy, sessionDir } = this.options;
    const { home, tmp } = policy.privateFolders;
    const readable = SESSION_FOLDERS.map((name) => join(sessionDir, name));

    rmSync(this.controlDir, { recursive: true, force: true });
    for (const folder of [home, tmp, this.controlDir, ...readable]) {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
    }
  }
}
