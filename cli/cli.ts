import { isAbsolute, resolve } from "node:path";
import { isatty } from "node:tty";
import { Chi } from "chi-sdk";
import { oneLine, shellLine } from "./escape.ts";
import { explain } from "./explain.ts";
import { EXIT, Failure, usageError } from "./failure.ts";
import { type Env, openLocal } from "./local.ts";
import { nodeTransport, type Transport } from "./node-transport.ts";
import { Output } from "./output.ts";
import type { Remote } from "./remote.ts";
import { findRemote } from "./remotes.ts";

const AGENT_VARIABLES = ["CLAUDECODE", "AI_AGENT", "CODEX_THREAD_ID", "SAMAGOTCHI_PARENT_SESSION"];

/** Whether a program is at the keyboard, and not the person. */
export function isParent(env: Env, stdinIsTerminal: boolean): boolean {
  return !stdinIsTerminal || AGENT_VARIABLES.some((name) => env[name]);
}

export interface ConnectOptions {
  /** The command will need a worker, so locally one starts now. */
  sends?: boolean;
  /** Act as another agent even where the person seems to be at the keyboard. */
  parent?: boolean;
}

/** What a command gets: the streams, the environment, and a client of this machine or of `--remote`. */
export class Cli {
  readonly out = new Output(() => process.stdout);
  readonly err = new Output(() => process.stderr);
  /** Starts each complaint, as in `chi sessions list: …`. */
  name = "chi";
  /** From `--remote` or CHI_REMOTE; undefined for this machine. */
  remoteName: string | undefined;
  /** `--format json` was given, so a failure is also a JSON line on stdout. */
  json = false;
  exitCode: number = EXIT.ok;
  #remote: Remote | undefined;
  #interrupt: AbortController | undefined;
  readonly #transports: Transport[] = [];

  constructor(readonly env: Env) {}

  /** A client of the machine that the user named. It is closed when the command ends. */
  async connect(options: ConnectOptions = {}): Promise<Chi> {
    if (this.remoteName !== undefined) this.#remote = await findRemote(this.env, this.remoteName);
    return this.connectTo(this.#remote, options);
  }

  /** A client of one remote, or with none, of this machine. */
  async connectTo(
    remote: Remote | undefined,
    { sends = false, parent = false }: ConnectOptions = {},
  ): Promise<Chi> {
    const transport = remote ? await nodeTransport(remote) : await openLocal(this.env, sends);
    this.#transports.push(transport);
    return new Chi({
      baseUrl: remote?.url ?? "http://localhost",
      token: remote?.token,
      parent: parent || isParent(this.env, isatty(0)),
      fetch: transport.fetch,
    });
  }

  /** A folder on the machine that is connected to. Only here can a relative one be known. */
  folder(path: string, flag: string): string {
    if (this.remoteName === undefined) return resolve(path);
    if (isAbsolute(path)) return path;
    throw usageError(`${flag} must be an absolute path on the remote ${this.remoteName}.`);
  }

  /** A command to print, which reaches the same machine as this one did. */
  commandLine(...words: string[]): string {
    return shellLine([
      "chi",
      ...(this.remoteName === undefined ? [] : ["--remote", this.remoteName]),
      ...words,
    ]);
  }

  warn(text: string): void {
    this.err.raw(`${this.name}: ${oneLine(text)}\n`);
  }

  explain(error: unknown): Failure {
    return explain(error, this.#remote);
  }

  /** Reports an error and sets the exit code. The command may go on. */
  fail(error: unknown): void {
    const failure = this.explain(error);
    this.warn(failure.message);
    if (this.json) this.out.json({ status: "error", detail: failure.message, ...failure.fields });
    this.exitCode = failure.exitCode;
  }

  /** From now on Ctrl-C aborts the returned signal, and only a second one ends the process. */
  catchInterrupt(): AbortSignal {
    this.#interrupt ??= new AbortController();
    return this.#interrupt.signal;
  }

  /** Passes a Ctrl-C to the command. False if it does not catch one, or has had its chance. */
  interrupt(): boolean {
    if (!this.#interrupt || this.#interrupt.signal.aborted) return false;
    this.#interrupt.abort(new Failure("Interrupted.", EXIT.interrupted, { code: "interrupted" }));
    return true;
  }

  async close(): Promise<void> {
    await Promise.all(this.#transports.map((transport) => transport.close()));
  }
}
