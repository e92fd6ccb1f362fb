// The worker's side of the shell that stays in a sandbox and forks each of its commands.

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, writeFileSync } from "node:fs";
import { Server, type Socket } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { text as readText } from "node:stream/consumers";
import * as z from "zod";
import { isOutOfDescriptors } from "../../base/descriptors.ts";
import type { Env } from "../../base/env.ts";
import { hasErrorCode, messageOf } from "../../base/errors.ts";
import { findNode } from "../../base/find-node.ts";
import { terminate } from "../processes/end-processes.ts";
import {
  createProcTable,
  type LiveProcess,
  type ProcessTable,
} from "../processes/process-table.ts";
import type { ExitStatus } from "../processes/shell.ts";
import { type Bubblewrap, explainStartFailure } from "./bubblewrap.ts";
import type { OpenMounts } from "./mounts.ts";
import { PipePool } from "./pipe-pool.ts";
import { INSIDE, LISTEN_SCRIPT, RUNNER_SCRIPT } from "./runner-script.ts";

const INFO_FD = 4;
const BASH_FD = 5;
const START_TIMEOUT_MS = 60_000;
const EXIT_GRACE_MS = 2000;
/** How long after its pipe has closed a command's exit may go unreported before chi asks. */
const REPORT_GRACE_MS = 100;
const KILLED: ExitStatus = { exitCode: null, signal: "SIGKILL" };
/** A shell reports a signal as 128 and its number. These are the two that chi sends. */
const SIGNALS_BY_CODE: Record<number, NodeJS.Signals> = { 137: "SIGKILL", 143: "SIGTERM" };

const BubblewrapInfo = z.object({ "child-pid": z.number() });

export interface RunnerOptions {
  bubblewrap: Bubblewrap;
  mounts: OpenMounts;
  /** The program that the sandbox sees as `INSIDE.ripgrep`, if it is installed. */
  ripgrep?: string;
  env: Env;
  /** An empty folder, which the sandbox sees read-only as `INSIDE.control`. */
  controlDir: string;
  /** Ports of the sandbox's loopback on which the worker wants to accept connections. */
  ports: number[];
  onListener(port: number, listener: Server): void;
}

/** A program in the sandbox, which leads a Unix session of its own. */
export interface SandboxProcess {
  stdout: Socket;
  /** The same as `stdout`, unless it was asked for apart. */
  stderr: Socket;
  exited: Promise<ExitStatus>;
  /** How many of its processes still run. */
  count(): Promise<number>;
  /** Ends it and its children, TERM then KILL. */
  end(): Promise<void>;
}

interface Job {
  onStarted(pid: number | undefined): void;
  onExited(status: ExitStatus): void;
}

export class Runner {
  /** Resolves when every process of the sandbox has gone. */
  readonly exited: Promise<void>;
  private readonly child: ChildProcess;
  private readonly pipes: PipePool;
  private readonly jobs = new Map<string, Job>();
  private table?: ProcessTable;
  private hasExited = false;
  private onReady = (): void => {};

  /** Throws the refusal `sandbox_unavailable` if the sandbox does not start. */
  static async start(options: RunnerOptions): Promise<Runner> {
    const runner = new Runner(options);
    await runner.waitUntilReady();
    return runner;
  }

  private constructor(options: RunnerOptions) {
    const { bubblewrap, controlDir, ports } = options;
    this.pipes = new PipePool(controlDir, bubblewrap.mkfifo);
    this.child = spawnRunner(options);

    this.exited = new Promise((resolve) => {
      for (const event of ["exit", "error"]) this.child.on(event, () => resolve(this.onExit()));
    });
    // The exit says more than a broken pipe does.
    for (const stream of this.child.stdio ?? []) stream?.on("error", () => stream.destroy());

    this.child.on("message", (port, listener) => {
      if (listener instanceof Server) options.onListener(Number(port), listener);
    });
    this.send([bubblewrap.setsid, findNode(), ...ports.map(String)]);
  }

  /** Runs a program with empty stdin. `id` is new each time, and is its `CHI_COMMAND_ID`. */
  async spawn(
    id: string,
    argv: string[],
    { cwd, separateStderr = false }: { cwd: string; separateStderr?: boolean },
  ): Promise<SandboxProcess> {
    // A NUL would end a field early, and the rest would be taken for another request.
    if ([cwd, ...argv].some((field) => field.includes("\0"))) {
      throw new Error("An argument cannot hold a NUL character.");
    }

    const stdout = await this.pipes.open();
    const stderr = separateStderr ? await this.pipes.open() : stdout;
    if (this.hasExited) {
      for (const { reader } of [stdout, stderr]) reader.destroy();
      throw new Error("The sandbox has ended.");
    }

    const { started, exited } = this.addJob(id);
    this.send(["run", id, cwd, stdout.name, stderr.name, ...argv]);
    stdout.reader.once("end", () => this.checkSoon(id));

    let wasEnded = false;
    const findOwn = async (): Promise<number[]> => this.findTargets(await started);

    return {
      stdout: stdout.reader,
      stderr: stderr.reader,
      exited: exited.then((status) => {
        const signal = wasEnded ? SIGNALS_BY_CODE[status.exitCode ?? 0] : undefined;
        return signal ? { exitCode: null, signal } : status;
      }),
      count: async () => (await findOwn()).length,
      end: () => {
        wasEnded = true;
        return this.terminate(findOwn);
      },
    };
  }

  /** Ends every process in the sandbox, TERM then KILL, and resolves when none is left. */
  async close(): Promise<void> {
    await this.terminate(async () => {
      // Process 1 is the runner, whose session also holds the shells that wait for commands.
      const all = await this.listProcesses();
      return all.filter(({ leader }) => leader > 1).map(({ group }) => -group);
    });

    this.child.stdin?.end();
    const timer = setTimeout(() => this.child.kill("SIGKILL"), EXIT_GRACE_MS);
    await this.exited;
    clearTimeout(timer);
  }

  private async waitUntilReady(): Promise<void> {
    const { stdout, stderr } = this.child;
    const info = this.child.stdio?.[INFO_FD];
    if (!stdout || !stderr || !(info instanceof Readable)) {
      const [error] = await once(this.child, "error");
      throw isOutOfDescriptors(error) ? error : explainStartFailure(messageOf(error));
    }

    createInterface({ input: stdout }).on("line", (line) => this.onAnswer(line));
    const infoText = readText(info).catch(() => "");
    const errorText = readText(stderr).catch(String);

    const timer = setTimeout(() => this.child.kill("SIGKILL"), START_TIMEOUT_MS);
    await new Promise<void>((resolve) => {
      this.onReady = resolve;
      void this.exited.then(resolve);
    });
    clearTimeout(timer);
    if (this.hasExited) throw explainStartFailure(await errorText);

    const pid = BubblewrapInfo.parse(JSON.parse(await infoText))["child-pid"];
    this.table = createProcTable(`/proc/${pid}/root/proc`);
  }

  private addJob(id: string): {
    started: Promise<number | undefined>;
    exited: Promise<ExitStatus>;
  } {
    const job: Job = { onStarted: () => {}, onExited: () => {} };
    this.jobs.set(id, job);

    const started = new Promise<number | undefined>((resolve) => {
      job.onStarted = resolve;
    });
    const exited = new Promise<ExitStatus>((resolve) => {
      job.onExited = resolve;
    });
    return { started, exited };
  }

  private finishJob(id: string, status: ExitStatus): void {
    const job = this.jobs.get(id);
    this.jobs.delete(id);
    job?.onStarted(undefined);
    job?.onExited(status);
  }

  private onAnswer(line: string): void {
    const [kind, id = "", value] = line.split(" ");

    if (kind === "ready") this.onReady();
    else if (kind === "started") this.jobs.get(id)?.onStarted(Number(value));
    else if (kind === "exited") this.finishJob(id, { exitCode: Number(value), signal: null });
    else if (kind === "checked") this.finishJob(id, KILLED);
  }

  /**
   * The shell that waits for a command holds its pipe until it has reported the exit. So if the
   * answer to a check arrives first, that shell was killed, and no report will come.
   */
  private checkSoon(id: string): void {
    if (!this.jobs.has(id)) return;
    setTimeout(() => this.jobs.has(id) && this.send(["check", id]), REPORT_GRACE_MS).unref();
  }

  private onExit(): void {
    this.hasExited = true;
    for (const id of [...this.jobs.keys()]) this.finishJob(id, KILLED);
  }

  /** One target for each process of a command. Just after its start, it has no group of its own. */
  private async findTargets(leader: number | undefined): Promise<number[]> {
    const all = await this.listProcesses();

    return all.flatMap((each) => {
      if (each.leader === leader) return [-each.group];
      return each.pid === leader ? [each.pid] : [];
    });
  }

  private async listProcesses(): Promise<LiveProcess[]> {
    if (this.hasExited || !this.table) return [];

    return this.table.list().catch((error: unknown) => {
      // The sandbox has ended, and the worker has yet to hear of it.
      if (hasErrorCode(error, "ENOENT", "ESRCH")) return [];
      throw error;
    });
  }

  private terminate(findTargets: () => Promise<number[]>): Promise<void> {
    return terminate({
      findTargets,
      signal: (target, signal) => this.send(["kill", signal, String(target)]),
    });
  }

  private send(fields: string[]): void {
    this.child.stdin?.write(`${[fields.length, ...fields].join("\0")}\0`);
  }
}

function spawnRunner(options: RunnerOptions): ChildProcess {
  const { bubblewrap, mounts, ripgrep, env, controlDir } = options;
  writeFileSync(join(controlDir, "runner.sh"), RUNNER_SCRIPT);
  writeFileSync(join(controlDir, "listen.cjs"), LISTEN_SCRIPT);

  const setupArgs = [
    ...mounts.getArgs(BASH_FD + 1),
    ...(ripgrep ? ["--ro-bind-try", ripgrep, INSIDE.ripgrep] : []),
    ...["--ro-bind", controlDir, INSIDE.control],
    ...["--perms", "0111", "--ro-bind-data", String(BASH_FD), INSIDE.runner],
    ...["--info-fd", String(INFO_FD)],
  ];
  // With a socket for stdin, bash would read ~/.bashrc, which commands can write.
  const argv = [INSIDE.runner, "--norc", "-p", "-c", `. ${INSIDE.control}/runner.sh`];
  const { program, args } = bubblewrap.getCommandLine(setupArgs, argv);

  const bash = openSync(bubblewrap.bash, "r");
  try {
    return spawn(program, args, {
      cwd: "/",
      env,
      detached: true,
      stdio: ["pipe", "pipe", "pipe", "ipc", "pipe", bash, ...mounts.fds],
    });
  } finally {
    closeSync(bash);
  }
}
