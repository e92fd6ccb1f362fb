import { readFileSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import { isatty } from "node:tty";
import { Chi } from "chi-sdk";
import { installRoot } from "../runtime/launcher.ts";
import { EXIT, explainError, type Failure, usageError } from "./failure.ts";
import { formatShellCommand, toOneLine } from "./io/escape.ts";
import { Output } from "./io/output.ts";
import { type Env, openLocal } from "./local.ts";
import { createHttpTransport } from "./remotes/http-transport.ts";
import { isRemoteUrl, type Remote, type Transport } from "./remotes/remote.ts";
import { findRemote } from "./remotes/remotes.ts";
import { createUrlRemote, parseRemoteUrl } from "./remotes/url-remote.ts";
import { createInterruption, OTHER_ENDING_SIGNALS } from "./signals.ts";

/** Variables that coding agents set for the commands that they run. */
const AGENT_VARIABLES = ["CLAUDECODE", "AI_AGENT", "CODEX_THREAD_ID", "SAMAGOTCHI_PARENT_SESSION"];

/** One signal may come twice, as when `npm run` passes on what the process group has had. */
const SAME_SIGNAL_MS = 250;

/** Whether a program runs this command, and not a person. It then has another agent's rights. */
export function isParent(env: Env, stdinIsTerminal: boolean): boolean {
  return !stdinIsTerminal || AGENT_VARIABLES.some((name) => env[name]);
}

/** The version of the installed chi. */
export function readVersion(): string {
  return JSON.parse(readFileSync(join(installRoot, "package.json"), "utf8")).version;
}

export interface ConnectOptions {
  /** The command will need a worker, so on this machine one is started at once. */
  needsWorker?: boolean;
  /** Act as another agent even where a person seems to be at the keyboard. */
  parent?: boolean;
  /** A person is behind it although stdin is not a terminal, as in an editor or their script. */
  hasPerson?: boolean;
}

/** What a command runs with: its streams, its environment and a client of the chosen machine. */
export class Cli {
  readonly out = new Output(() => process.stdout);
  readonly err = new Output(() => process.stderr);
  /** Starts each warning and error, as in `chi sessions list: …`. */
  name = "chi";
  /** From `--remote` or CHI_REMOTE; undefined for this machine. */
  remoteName: string | undefined;
  /** `--format json` or `stream-json` was given, so a failure is also a JSON line on stdout. */
  json = false;
  exitCode: number = EXIT.ok;

  readonly #warnings = new Set<string>();
  #remote: Remote | undefined;
  #interrupt: AbortController | undefined;
  #interruptedAt = 0;
  #catchesSignals = false;
  readonly #transports: Transport[] = [];

  constructor(readonly env: Env) {}

  get isRemote(): boolean {
    return this.remoteName !== undefined;
  }

  /** Chooses the machine that `connect` reaches: the flag's, else CHI_REMOTE's, else this one. */
  selectRemote(flag: string | undefined): void {
    const name = flag ?? (this.env.CHI_REMOTE || undefined);
    this.remoteName = name !== undefined && isRemoteUrl(name) ? parseRemoteUrl(name) : name;
  }

  /** Returns a client of the chosen machine. It is closed when the command ends. */
  async connect(options: ConnectOptions = {}): Promise<Chi> {
    const { env, remoteName: name } = this;
    if (name !== undefined) {
      this.#remote = await (isRemoteUrl(name) ? createUrlRemote(env, name) : findRemote(env, name));
    }
    return this.connectTo(this.#remote, options);
  }

  /** Returns a client of one remote, or with none, of this machine. */
  async connectTo(remote: Remote | undefined, options: ConnectOptions = {}): Promise<Chi> {
    const { needsWorker = false, parent = false, hasPerson = false } = options;

    const transport = remote
      ? await createHttpTransport(remote, this.env)
      : await openLocal(this.env, needsWorker);
    this.#transports.push(transport);

    return new Chi({
      baseUrl: remote?.url ?? "http://localhost",
      token: remote?.token,
      parent: parent || isParent(this.env, hasPerson || isatty(0)),
      fetch: transport.fetch,
      uploadFetch: transport.uploadFetch,
    });
  }

  /** Makes a folder of the chosen machine absolute. On a remote a relative one is refused. */
  resolveFolder(path: string, flag: string): string {
    if (!this.isRemote) return resolve(path);
    if (isAbsolute(path)) return path;
    throw usageError(`${flag} must be an absolute path on the remote ${this.remoteName}.`);
  }

  /** Resolves an optional flag's folder, if it was given. */
  resolveOptionalFolder(path: string | undefined, flag: string): string | undefined {
    return path === undefined ? undefined : this.resolveFolder(path, flag);
  }

  /** The folder that chi was started in. A remote has none. */
  get currentFolder(): string | undefined {
    return this.isRemote ? undefined : process.cwd();
  }

  /** Returns a command for the user to run, which reaches the same machine as this one did. */
  formatCommand(...words: string[]): string {
    const remote = this.remoteName === undefined ? [] : ["--remote", this.remoteName];
    return formatShellCommand(["chi", ...remote, ...words]);
  }

  /** Prints one line on stderr, under the command's name. */
  warn(text: string): void {
    this.err.raw(`${this.name}: ${toOneLine(text)}\n`);
  }

  /** As `warn`, for a server's warning that both a request's answer and its outcome may carry. */
  warnOnce(text: string): void {
    if (!this.#warnings.has(text)) this.warn(text);
    this.#warnings.add(text);
  }

  /** Turns any error into what the user is told, with advice that fits the chosen machine. */
  explain(error: unknown): Failure {
    return explainError(error, this.#remote);
  }

  /** Reports an error and sets the exit code. The command may go on. */
  fail(error: unknown): void {
    const failure = this.explain(error);

    this.warn(failure.message);
    if (this.json) this.out.json({ status: "error", detail: failure.message, ...failure.fields });
    this.exitCode = failure.exitCode;
  }

  /** After this call Ctrl-C aborts the returned signal, and only a second one ends the process. */
  catchInterrupt(): AbortSignal {
    this.#interrupt ??= new AbortController();
    return this.#interrupt.signal;
  }

  /** As `catchInterrupt`, for every signal that asks a process to end. Only Ctrl-C can insist. */
  catchSignals(): AbortSignal {
    if (!this.#catchesSignals) {
      for (const signal of OTHER_ENDING_SIGNALS) process.on(signal, () => this.interrupt(signal));
    }
    this.#catchesSignals = true;
    return this.catchInterrupt();
  }

  /** Passes a signal to the command. Returns false if it catches none, or has had one before. */
  interrupt(signal: NodeJS.Signals = "SIGINT"): boolean {
    if (!this.#interrupt) return false;
    if (this.#interrupt.signal.aborted) return Date.now() - this.#interruptedAt < SAME_SIGNAL_MS;

    this.#interruptedAt = Date.now();
    this.#interrupt.abort(createInterruption(signal));
    return true;
  }

  /** Closes every client that the command opened. */
  async close(): Promise<void> {
    await Promise.all(this.#transports.map((transport) => transport.close()));
  }
}
