import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Env } from "../base/env.ts";
import { sha256Hex } from "../base/hash.ts";
import { readIfPresent, storageError } from "../store/durable.ts";
import { withLock } from "../store/file-lock.ts";
import type { Owner } from "../store/owner.ts";
import { type ConnectionListener, WorkerConnection } from "./connection.ts";
import { installStamp } from "./install.ts";
import { listWorkerSockets, runFolder, spawnWorker } from "./spawn.ts";

/** A shell changes these between commands without the user meaning anything by it. */
const VOLATILE_VARIABLES = new Set([
  "_",
  "PWD",
  "OLDPWD",
  "SHLVL",
  "SSH_CLIENT",
  "SSH_CONNECTION",
  "INVOCATION_ID",
]);

export interface PoolListener extends ConnectionListener {
  /** A shared worker's process has been started, and is booting. */
  spawning?(): void;
}

/**
 * A process's connections to workers. Sleeping sessions go to the one shared worker that has this
 * process's environment and the installed version, so that a script which calls chi a thousand
 * times starts one process.
 */
export class Pool {
  /** Whether this process is a server, or a worker that has a server's environment. */
  hasServerEnv = false;

  /** By the socket's path. */
  private readonly connections = new Map<string, WorkerConnection>();
  private readonly retired = new WeakSet<WorkerConnection>();
  private shared?: WorkerConnection;
  private findingShared?: Promise<WorkerConnection | undefined>;
  private isClosed = false;

  constructor(
    private readonly env: Env,
    readonly stateDir: string,
    private readonly listener: PoolListener,
  ) {}

  /**
   * Returns the connection to a socket, or nothing when no worker listens there. A worker that is
   * frozen may not have said hello yet.
   */
  async connect(path: string, pid?: number): Promise<WorkerConnection | undefined> {
    if (this.isClosed) return undefined;

    const connection = this.connections.get(path) ?? this.openConnection(path);
    connection.pid ??= pid;

    await connection.readyOrFrozen;
    return connection.isOpen ? connection : undefined;
  }

  /** Asks every worker of this store for a sign of life, and returns those that give none. */
  async findFrozen(): Promise<WorkerConnection[]> {
    const probes = listWorkerSockets(this.stateDir).map(async (path) => {
      const worker = await this.connect(path);
      await worker?.probe();
      return worker?.isOpen && worker.isFrozen ? [worker] : [];
    });
    return (await Promise.all(probes)).flat();
  }

  /** Returns the shared worker, which it starts if there is none. */
  async getShared(): Promise<WorkerConnection | undefined> {
    if (this.takesSessions(this.shared)) return this.shared;

    this.findingShared ??= this.findOrStartShared().finally(() => {
      this.findingShared = undefined;
    });
    this.shared = await this.findingShared;
    return this.shared;
  }

  /** Starts a worker that will take one session only. */
  async startSolo(): Promise<WorkerConnection | undefined> {
    const { socket, pid } = await this.spawn(["--solo"]);
    return this.connect(socket, pid);
  }

  /** Starts a worker with this process's environment. */
  spawn(flags: string[]): Promise<Owner> {
    return spawnWorker(this.env, this.stateDir, this.hasServerEnv ? [...flags, "--server"] : flags);
  }

  /** Remembers that a worker takes no more sessions. */
  retire(worker: WorkerConnection): void {
    this.retired.add(worker);
  }

  close(): void {
    this.isClosed = true;
    for (const connection of this.connections.values()) connection.close();
  }

  private openConnection(path: string): WorkerConnection {
    const connection = new WorkerConnection(path, {
      message: this.listener.message,
      frozen: this.listener.frozen,
      closed: (closed) => {
        this.connections.delete(path);
        this.listener.closed(closed);
      },
    });

    this.connections.set(path, connection);
    return connection;
  }

  private takesSessions(worker: WorkerConnection | undefined): boolean {
    return worker?.isOpen === true && !worker.isFrozen && !this.retired.has(worker);
  }

  private findOrStartShared(): Promise<WorkerConnection | undefined> {
    const folder = runFolder(this.stateDir);

    // This file holds the path of the shared worker's socket.
    const pointer = join(folder, `${this.hashIdentity()}.current`);

    // Under a lock, or many commands that start together would each start a worker.
    return withLock(join(folder, "spawn.lock"), async () => {
      const path = readIfPresent(pointer);
      const running = path ? await this.connect(path) : undefined;
      if (this.isClosed || this.takesSessions(running)) return running;

      return this.startShared(pointer);
    });
  }

  private async startShared(pointer: string): Promise<WorkerConnection | undefined> {
    const booting = this.spawn(["--pointer", pointer]);
    queueMicrotask(() => this.listener.spawning?.());
    const { socket, pid } = await booting;

    try {
      writeFileSync(pointer, socket, { mode: 0o600 });
    } catch (error) {
      throw storageError(error);
    }
    return this.connect(socket, pid);
  }

  /** Processes with the same hash would start the same worker, so they share one. */
  private hashIdentity(): string {
    const variables = Object.entries(this.env).filter(([name]) => !VOLATILE_VARIABLES.has(name));
    const identity = JSON.stringify([process.execPath, installStamp(), variables.sort()]);

    return sha256Hex(identity).slice(0, 24);
  }
}
