// Drives the built chi in a home of its own. It does not depend on vitest, so that bench and chaos can use it.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { stringify } from "yaml";

export const CHI = resolve("dist/chi.cjs");

export interface Ran {
  code: number | null;
  stdout: string;
  stderr: string;
}

export interface Served {
  url: string;
  port: number;
  token: string;
  process: ChildProcess;
  output: Ran;
  /** Resolves when the process has gone. */
  stop(signal?: NodeJS.Signals): Promise<Ran>;
}

export function isAlive(pid: number): boolean {
  try {
    process.kill(pid, 0);
    // A killed worker whose parent is gone stays a zombie until init collects it.
    return (
      !existsSync(`/proc/${pid}/stat`) || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"))
    );
  } catch {
    return false;
  }
}

/** For what announces no event, such as a process ending. */
export async function eventually<T>(
  check: () => T | Promise<T>,
  what = String(check),
  ms = 60_000,
): Promise<NonNullable<T>> {
  for (const deadline = Date.now() + ms; Date.now() < deadline; await sleep(20)) {
    const value = await check();
    if (value) return value;
  }
  throw new Error(`Gave up waiting for ${what}`);
}

/** The process may end by itself at any moment. */
function signal(pid: number, name: NodeJS.Signals): void {
  try {
    if (isAlive(pid)) process.kill(pid, name);
  } catch (error) {
    if (error.code !== "ESRCH") throw error;
  }
}

export async function killAndWait(pid: number): Promise<void> {
  signal(pid, "SIGKILL");
  await eventually(() => !isAlive(pid));
}

/** A temporary home, a project folder in it, and every process that was started there. */
export class Home {
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), "chi-")));
  readonly dir = join(this.root, "project");
  readonly configDir = join(this.root, ".config/samagotchi");
  readonly stateDir = join(this.root, ".local/state/chi");
  readonly env: Record<string, string> = {
    HOME: this.root,
    PATH: process.env.PATH ?? "",
    LANG: "C.UTF-8",
  };
  /** The program to run; a test of upgrades points it at a copy. */
  bin = CHI;
  /** What runs `bin`. */
  node = process.execPath;
  /** Who runs it, when that is not the user who runs the tests. */
  user?: { uid: number; gid: number };
  private config: Record<string, unknown> = {
    discovery: { enabled: false },
    retry: { base_delay: 0.01 },
  };
  private readonly children = new Set<ChildProcess>();

  /** With a model's URL, `box:mock` is the default model. */
  constructor(modelUrl?: string) {
    mkdirSync(this.dir);
    this.configure(
      modelUrl
        ? { default: { model: "box:mock" }, hosts: { box: { url: modelUrl, api: "openai" } } }
        : {},
    );
  }

  /** Sets top-level sections of config.yml, and keeps the others. */
  configure(sections: Record<string, unknown>): void {
    this.config = { ...this.config, ...sections };
    const file = join(this.configDir, "config.yml");
    renameSync(this.write(`${file}.new`, stringify(this.config)), file);
  }

  /** A relative path is in the project folder. */
  write(path: string, content: string | Uint8Array): string {
    const full = resolve(this.dir, path);
    mkdirSync(dirname(full), { recursive: true });
    writeFileSync(full, content);
    return full;
  }

  has(path: string): boolean {
    return existsSync(resolve(this.dir, path));
  }

  read(path: string): string {
    return readFileSync(resolve(this.dir, path), "utf8");
  }

  logPath(id: string): string {
    return join(this.stateDir, "sessions", id, "events.jsonl");
  }

  /** Starts `chi ARGS` in the project folder. With `input: null`, stdin stays open. */
  start(args: string[], { input = "" as string | Buffer | null, env = {}, cwd = this.dir } = {}) {
    // An empty pipe would look silent to chi until this process got round to closing it.
    const stdio = [input === "" ? "ignore" : "pipe", "pipe", "pipe"];
    const child = spawn(this.node, [this.bin, ...args], {
      cwd,
      env: { ...this.env, ...env },
      stdio,
      ...this.user,
    });
    this.children.add(child);
    const output: Ran = { code: null, stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"] as const) {
      child[name].setEncoding("utf8").on("data", (text) => {
        output[name] += text;
      });
    }
    child.stdin?.on("error", () => child.stdin.destroy());
    if (input !== null) child.stdin?.end(input);
    const done = once(child, "close").then(([code]) => {
      this.children.delete(child);
      return Object.assign(output, { code });
    });
    return { child, output, done };
  }

  run(args: string[], options?: Parameters<Home["start"]>[1]): Promise<Ran> {
    return this.start(args, options).done;
  }

  async serve(args: string[] = [], port = 0): Promise<Served> {
    const { child, output, done } = this.start(["serve", "--port", String(port), ...args]);
    const url = await new Promise<string>((found, failed) => {
      child.stdout.on("data", () => {
        const match = output.stdout.match(/^listening on (\S+)\n/m);
        if (match?.[1]) found(match[1]);
      });
      done.then(() => failed(new Error(`chi serve ended: ${output.stderr}`)));
    });
    const tokenFile = join(this.stateDir, "token");
    const token = existsSync(tokenFile) ? this.read(tokenFile).trim() : "";
    const stop = (signal: NodeJS.Signals = "SIGTERM"): Promise<Ran> => {
      child.kill(signal);
      return done;
    };
    return { url, port: Number(new URL(url).port), token, process: child, output, stop };
  }

  /** The live workers of this home, by the pids in its own log and lock files. */
  workerPids(): number[] {
    const list = (folder: string): string[] =>
      existsSync(folder) ? readdirSync(folder).map((n) => join(folder, n)) : [];
    const logs = list(join(this.stateDir, "logs")).filter((path) => /worker\.log/.test(path));
    const locks = list(join(this.stateDir, "sessions")).map((folder) => join(folder, "lock"));
    const text = [...logs, ...locks]
      .map((path) => (existsSync(path) ? readFileSync(path, "utf8") : ""))
      .join();
    const pids = new Set([...text.matchAll(/"pid":(\d+)/g)].map(([, pid]) => Number(pid)));
    return [...pids].filter((pid) => isAlive(pid) && this.isOurs(pid));
  }

  /** Guards against a pid that has been reused since it was logged. */
  private isOurs(pid: number): boolean {
    try {
      return readFileSync(`/proc/${pid}/environ`, "utf8").includes(`HOME=${this.root}\0`);
    } catch {
      return !existsSync("/proc/self");
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.children].map((child) => killAndWait(child.pid ?? Number.NaN)));
    // SIGTERM, so that a worker ends the commands that it has running. One may start another as it goes.
    for (let pids = this.workerPids(); pids.length > 0; pids = this.workerPids()) {
      for (const pid of pids) signal(pid, "SIGTERM");
      await eventually(() => !pids.some(isAlive), "workers to exit", 15_000).catch(() =>
        Promise.all(pids.map(killAndWait)),
      );
    }
    rmSync(this.root, { recursive: true, force: true, maxRetries: 3 });
  }
}
