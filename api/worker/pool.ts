import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Env } from "../base/env.ts";
import { readIfPresent, storageError } from "../store/durable.ts";
import { withLock } from "../store/file-lock.ts";
import { type ConnectionListener, WorkerConnection } from "./connection.ts";
import { installStamp } from "./install.ts";
import { runFolder, spawnWorker } from "./spawn.ts";

/** A shell changes these between commands without the user meaning anything by it. */
const VOLATILE = new Set([
  "_",
  "PWD",
  "OLDPWD",
  "SHLVL",
  "SSH_CLIENT",
  "SSH_CONNECTION",
  "INVOCATION_ID",
]);

/**
 * A process's connections to workers. Sleeping sessions go to the one shared worker that has this process's
 * environment and the installed version, so that a script which calls chi a thousand times starts one process.
 */
export class Pool {
  private readonly links = new Map<string, WorkerConnection>();
  private current?: WorkerConnection;
  private finding?: Promise<WorkerConnection | undefined>;
  private readonly retired = new WeakSet<WorkerConnection>();
  private closed = false;

  constructor(
    private readonly env: Env,
    private readonly stateDir: string,
    private readonly listener: ConnectionListener & { spawning?(): void },
  ) {}

  /** Undefined when no worker listens there. */
  async connect(path: string): Promise<WorkerConnection | undefined> {
    if (this.closed) return undefined;
    const link =
      this.links.get(path) ??
      new WorkerConnection(path, {
        message: this.listener.message,
        closed: (closed) => {
          this.links.delete(path);
          this.listener.closed(closed);
        },
      });
    this.links.set(path, link);
    return (await link.ready) && link.open ? link : undefined;
  }

  /** The shared worker, started if there is none. */
  async shared(): Promise<WorkerConnection | undefined> {
    if (this.usable(this.current)) return this.current;
    this.finding ??= this.findShared().finally(() => {
      this.finding = undefined;
    });
    this.current = await this.finding;
    return this.current;
  }

  /** A worker said that it takes no more sessions. */
  retire(link: WorkerConnection): void {
    this.retired.add(link);
  }

  async solo(): Promise<WorkerConnection | undefined> {
    return this.connect((await spawnWorker(this.env, this.stateDir, ["--solo"])).socket);
  }

  private usable(link: WorkerConnection | undefined): boolean {
    return link?.open === true && !this.retired.has(link);
  }

  private findShared(): Promise<WorkerConnection | undefined> {
    const folder = runFolder(this.stateDir);
    const settled = Object.entries(this.env).filter(([name]) => !VOLATILE.has(name));
    const identity = JSON.stringify([process.execPath, installStamp(), settled.sort()]);
    const pointer = join(
      folder,
      `${createHash("sha256").update(identity).digest("hex").slice(0, 24)}.current`,
    );
    // Under a lock, or many commands that start together would each start a worker.
    return withLock(join(folder, "spawn.lock"), async () => {
      const path = readIfPresent(pointer);
      const running = path ? await this.connect(path) : undefined;
      if (this.closed || this.usable(running)) return running;
      const booting = spawnWorker(this.env, this.stateDir, ["--pointer", pointer]);
      queueMicrotask(() => this.listener.spawning?.());
      const { socket } = await booting;
      try {
        writeFileSync(pointer, socket, { mode: 0o600 });
      } catch (error) {
        throw storageError(error);
      }
      return this.connect(socket);
    });
  }

  close(): void {
    this.closed = true;
    for (const link of this.links.values()) link.close();
  }
}
