import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { constants, openSync, rmSync } from "node:fs";
import { Socket } from "node:net";
import { join } from "node:path";
import { promisify } from "node:util";

const PIPES_AT_ONCE = 4;

export interface Pipe {
  /** Its file's name in the pool's folder. */
  name: string;
  /** Closes when the last writer has gone. */
  reader: Socket;
}

/**
 * Named pipes that carry output from a sandbox. Making one takes a process, which costs more than
 * most commands do, so a pipe that was read to its end is used again.
 */
export class PipePool {
  private readonly free: string[] = [];

  /** The sandbox must not be able to change `folder`, or it could put a link in a pipe's place. */
  constructor(
    private readonly folder: string,
    private readonly mkfifo: string,
  ) {}

  async open(): Promise<Pipe> {
    const name = this.free.pop() ?? (await this.createPipes());
    const path = join(this.folder, name);

    const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const reader = new Socket({ fd, readable: true, writable: false });
    reader.once("close", () => {
      if (reader.readableEnded) this.free.push(name);
      else rmSync(path, { force: true });
    });

    return { name, reader };
  }

  /** Returns the name of one new pipe, and keeps the others for later. */
  private async createPipes(): Promise<string> {
    const first = randomUUID();
    const others = Array.from({ length: PIPES_AT_ONCE - 1 }, () => randomUUID());

    const options = { cwd: this.folder, env: {} };
    await promisify(execFile)(this.mkfifo, ["-m", "600", first, ...others], options);

    this.free.push(...others);
    return first;
  }
}
