import { randomUUID } from "node:crypto";
import type { Socket } from "node:net";
import { join } from "node:path";
import { StringDecoder } from "node:string_decoder";
import { messageOf } from "../../base/errors.ts";
import { SecretMask } from "../../base/secret-mask.ts";
import { type HostCommand, spawnHostShell } from "./host-shell.ts";
import { OutputSpool, SPOOL_BYTES } from "./output-spool.ts";
import type { ExitStatus, Shell, StartedShell } from "./shell.ts";

/** How long output is still read after the shell has exited, when a child holds the pipe open. */
const DRAIN_MS = 100;
/** How long `stop` waits for a shell that no signal ends, such as one stuck on a network disk. */
const ABANDON_MS = 1000;
/** Once the file is full, reading pauses after each MiB, so that other sessions get their turn. */
const FLOOD = { bytes: 1024 * 1024, pauseMs: 3 };
const EXPLAINED_LINES = 20;
const NOT_RUN: ExitStatus = { exitCode: 125, signal: null };

export interface CommandExit extends ExitStatus {
  /** How many processes it left in the background. They run until `stop` or the session's end. */
  leftRunning: number;
  /** Why the output's file stops short, if writing it failed. */
  outputFailure?: string;
}

export interface RunningCommand {
  /** Its shell's pid. A command in a sandbox has none on the machine. */
  pid?: number;
  /** In milliseconds since the epoch. */
  startedAt: number;
  /**
   * Returns the path of a file that holds stdout and stderr, up to the spool's limits. A short
   * output has none until this is called. The caller may delete it after `done`.
   */
  keepOutputInFile(): string;
  /** All of the output so far, for as long as there is no file. */
  shortOutput?: string;
  /** Never rejects. By then the file is complete. */
  done: Promise<CommandExit>;
  tail(lines: number): string;
  /**
   * Calls `listener`, which must not throw, with each later piece of output in whole characters.
   * Returns a function that ends the calls.
   */
  onOutput(listener: (text: string) => void): () => void;
  /** Ends the command and its children, TERM then KILL. May be called again, and after `done`. */
  stop(): Promise<void>;
}

interface CommandOptions {
  command: string;
  sessionDir: string;
  /** The secrets to keep out of its output. */
  mask?: SecretMask;
}

/** Runs a command on the machine itself. Throws if no shell can be started. */
export function startCommand(options: HostCommand & CommandOptions): RunningCommand {
  return startInShell(options, (id) => spawnHostShell(id, options));
}

/** Runs a command, with empty stdin and no terminal, in the shell that `createShell` gives. */
export function startInShell(
  { command, sessionDir, mask = new SecretMask([]) }: CommandOptions,
  createShell: (id: string) => Shell,
): RunningCommand {
  if (command.includes("\0")) {
    throw new Error("A command cannot hold a NUL character. Write it as printf '\\0'.");
  }

  const id = randomUUID();
  const spool = new OutputSpool(join(sessionDir, "tasks", `${id}.log`), mask);
  return new Command(createShell(id), spool);
}

class Command implements RunningCommand {
  readonly pid?: number;
  readonly startedAt = Date.now();
  readonly done: Promise<CommandExit>;
  /** Undefined when the command could not be run. */
  private readonly started: Promise<StartedShell | undefined>;
  private readonly listeners = new Set<(text: string) => void>();
  private readonly decoder = new StringDecoder();
  private abandon = (): void => {};

  constructor(
    shell: Shell,
    private readonly spool: OutputSpool,
  ) {
    this.pid = shell.pid;
    this.started = shell.start().catch((error: unknown) => {
      this.addNote(`the command was not run: ${messageOf(error)}`);
      return undefined;
    });
    this.done = this.waitForEnd();
  }

  keepOutputInFile(): string {
    return this.spool.toFile();
  }

  get shortOutput(): string | undefined {
    return this.spool.shortOutput;
  }

  tail(lines: number): string {
    return this.spool.tail(lines);
  }

  onOutput(listener: (text: string) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  async stop(): Promise<void> {
    const shell = await this.started;
    await shell?.end();

    // One more round of I/O comes first, in which a busy worker hears of an exit.
    const timer = setTimeout(() => setImmediate(() => this.abandon()), ABANDON_MS);
    await this.done;
    clearTimeout(timer);
  }

  private async waitForEnd(): Promise<CommandExit> {
    const shell = await this.started;
    const exit = shell ? await this.follow(shell) : { ...NOT_RUN, leftRunning: 0 };

    this.spool.close();
    return { ...exit, outputFailure: this.spool.failure };
  }

  private async follow(shell: StartedShell): Promise<CommandExit> {
    const exited = new Promise<ExitStatus>((resolve) => {
      this.abandon = () => resolve({ exitCode: null, signal: "SIGKILL" });
      void shell.exited.then(resolve);
    });

    shell.output.on("error", (error) => {
      this.addNote(`the output could not be read: ${messageOf(error)}`);
    });
    await readUntilExit(shell.output, exited, (chunk) => this.addOutput(chunk));
    const status = await exited;

    for (const note of shell.explain?.(this.tail(EXPLAINED_LINES)) ?? []) this.addNote(note);

    try {
      return { ...status, leftRunning: await shell.finish() };
    } catch (error) {
      this.addNote(`could not look for background processes: ${messageOf(error)}`);
      return { ...status, leftRunning: 0 };
    }
  }

  private addOutput(chunk: Buffer): void {
    const masked = this.spool.add(chunk);
    if (this.listeners.size === 0) return;

    const text = this.decoder.write(masked);
    if (text === "") return;
    for (const listener of this.listeners) listener(text);
  }

  /** Adds a line of chi's own to the output. */
  private addNote(text: string): void {
    const lineBreak = this.spool.endsMidLine ? "\n" : "";
    this.addOutput(Buffer.from(`${lineBreak}chi: ${text}\n`));
  }
}

/** Reads until the shell has exited and its output is drained, though a child may keep it open. */
async function readUntilExit(
  output: Socket,
  exited: Promise<unknown>,
  onChunk: (chunk: Buffer) => void,
): Promise<void> {
  let bytesUntilPause = SPOOL_BYTES;
  const read = (chunk: Buffer): void => {
    onChunk(chunk);
    bytesUntilPause -= chunk.length;
    if (bytesUntilPause > 0) return;

    bytesUntilPause = FLOOD.bytes;
    pauseFor(output, FLOOD.pauseMs);
  };

  const closed = new Promise((resolve) => output.once("close", resolve));
  output.on("data", read);
  await exited;

  bytesUntilPause = Number.POSITIVE_INFINITY;
  output.resume();
  await waitForDrain(closed, DRAIN_MS);

  output.off("data", read);
  if (!output.destroyed) discardSlowly(output);
}

/** Waits for `closed`, but no longer than `ms` and one more round of I/O. */
export function waitForDrain(closed: Promise<unknown>, ms: number): Promise<void> {
  return new Promise((resolve) => {
    // On a busy worker, the timer can fire before the pipe has been read at all.
    const timer = setTimeout(() => setImmediate(resolve), ms);
    void closed.then(() => resolve(clearTimeout(timer)));
  });
}

/** Keeps a background child's pipe open, as closing it would kill the child at its next print. */
function discardSlowly(output: Socket): void {
  output.removeAllListeners("error").on("error", () => output.destroy());
  output.on("data", (chunk: Buffer) => pauseFor(output, chunk.length / 1024));
  output.unref();
}

function pauseFor(output: Socket, ms: number): void {
  output.pause();
  setTimeout(() => output.resume(), ms).unref();
}
