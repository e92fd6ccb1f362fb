// A repository's store of snapshots, which all of its sessions and worktrees share.
//
// It is a bare git repository with only loose objects. chi writes and reads those itself, which
// saves a process for each step, and means that git never copies a file out of a work tree.

import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { deflate, deflateSync, inflateSync } from "node:zlib";
import { hasErrorCode } from "../../base/errors.ts";
import { Refusal } from "../../contract/refusal.ts";
import { readIfPresent, replaceFile, storageError, syncPathAsync } from "../../store/durable.ts";
import { lockFile } from "../../store/file-lock.ts";
import { type GitCall, type GitEnv, readGitBytes } from "../git.ts";
import { createPause } from "./pause.ts";
import { decodeList, encodeList } from "./raw-path.ts";

const MiB = 1024 * 1024;
const LOCK_TIMEOUT_MS = 60_000;
/** Larger objects are compressed off the main thread. */
const MAX_INLINE_BYTES = 64 * 1024;
/** How much is read from git at once. */
const BATCH_BYTES = 64 * MiB;
const MAX_BORROWED_BYTES = 1024 * MiB;
/** Snapshots leave this much of the disk to the logs, or a tenth of a small disk. */
const SPARE_BYTES = 64 * MiB;

export function getStoresDir(stateDir: string): string {
  return join(stateDir, "snapshots");
}

/**
 * Takes a store's lock, and returns the descriptor to close, or undefined when time is up. Users
 * share it, and collection has it alone. The file is beside the store, so that it outlives it.
 */
export async function lockStore(
  dir: string,
  { shared, waitMs }: { shared: boolean; waitMs: number },
): Promise<number | undefined> {
  const path = `${dir}.lock`;
  if (!fs.existsSync(path)) {
    fs.mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    fs.appendFileSync(path, "", { mode: 0o600 });
  }

  const deadline = Date.now() + waitMs;
  for (;;) {
    const fd = lockFile(path, { shared });
    if (fd !== undefined || Date.now() >= deadline) return fd;
    await sleep(10);
  }
}

/** Makes `dir` a git folder under which files keep their exact bytes. */
export function createGitDir(dir: string, format: string): void {
  const config = [
    "[core]",
    "repositoryformatversion = 1",
    "quotepath = false",
    "splitIndex = false",
    "untrackedCache = false",
    "protectNTFS = false",
    "[extensions]",
    `objectformat = ${format}`,
  ];
  const attributes = "* -text -filter -ident !eol !working-tree-encoding !diff\n";

  fs.mkdirSync(join(dir, "refs"), { recursive: true, mode: 0o700 });
  replaceFile(join(dir, "config"), `${config.join("\n")}\n`, { sync: false });
  replaceFile(join(dir, "info/attributes"), attributes, { sync: false });
  replaceFile(join(dir, "HEAD"), "ref: refs/heads/main\n", { sync: false });
}

export class ObjectStore {
  /** What this object has added to the store, which decides when the store is collected. */
  private addedBytes = 0;
  private lock?: number;

  /** Takes no lock. Use `open`, unless you hold the store's lock alone. */
  constructor(
    readonly dir: string,
    private readonly env: GitEnv,
  ) {}

  /** Opens a store, and creates it if need be. Nothing is collected until it is closed. */
  static async open(dir: string, env: GitEnv): Promise<ObjectStore> {
    const store = new ObjectStore(dir, env);
    try {
      store.lock = await lockStore(dir, { shared: true, waitMs: LOCK_TIMEOUT_MS });
      if (store.lock === undefined) {
        throw new Refusal("unavailable", `${dir} is being cleaned up. Try again.`);
      }

      if (!readIfPresent(join(dir, "HEAD"))) {
        fs.mkdirSync(join(dir, "objects"), { recursive: true, mode: 0o700 });
        createGitDir(dir, store.format);
      }
      return store;
    } catch (error) {
      store.close();
      throw storageError(error);
    }
  }

  close(): void {
    if (this.lock !== undefined) fs.closeSync(this.lock);
    this.lock = undefined;
  }

  /** The hash function of the user's repository, with which the store's name ends. */
  get format(): "sha1" | "sha256" {
    return this.dir.endsWith("-sha256") ? "sha256" : "sha1";
  }

  /** The id with which git's index takes a path out. */
  get nullId(): string {
    return "0".repeat(this.format === "sha256" ? 64 : 40);
  }

  /** Adds what was written to a count in the store, and returns the count. */
  countGrowth(): number {
    const path = join(this.dir, "growth");
    const total = (Number(readIfPresent(path)) || 0) + this.addedBytes;
    if (this.addedBytes > 0) fs.writeFileSync(path, String(total), { mode: 0o600 });

    this.addedBytes = 0;
    return total;
  }

  getPath(id: string): string {
    return join(this.dir, "objects", id.slice(0, 2), id.slice(2));
  }

  hash(bytes: Buffer, type = "blob"): string {
    return createHash(this.format).update(`${type} ${bytes.length}\0`).update(bytes).digest("hex");
  }

  /** An object's compressed size, or 0 if there is none. */
  getStoredSize(id: string): number {
    return fs.statSync(this.getPath(id), { throwIfNoEntry: false })?.size ?? 0;
  }

  /** An empty file, as a power cut can leave, does not count. */
  has(id: string): boolean {
    return this.getStoredSize(id) > 0;
  }

  /** Stores an object, and returns its id. Refuses with `storage_full` before the disk is full. */
  async write(bytes: Buffer, type = "blob"): Promise<string> {
    const id = this.hash(bytes, type);
    if (this.has(id)) return id;

    const whole = Buffer.concat([Buffer.from(`${type} ${bytes.length}\0`), bytes]);
    const packed =
      whole.length > MAX_INLINE_BYTES
        ? await promisify(deflate)(whole, { level: 1 })
        : deflateSync(whole, { level: 1 });

    this.checkRoom(packed.length);
    replaceFile(this.getPath(id), packed, { sync: false });
    this.addedBytes += Math.max(packed.length, 4096);
    return id;
  }

  checkRoom(bytes: number): void {
    const { bsize, bavail, blocks } = fs.statfsSync(this.dir);
    const spare = Math.min(SPARE_BYTES, (blocks * bsize) / 10);
    if (bavail * bsize - bytes >= spare) return;

    throw new Refusal("storage_full", "The disk that holds chi's state is too full for snapshots.");
  }

  /** A blob's bytes, or undefined if it is missing or damaged. */
  read(id: string): Buffer | undefined {
    try {
      const whole = inflateSync(fs.readFileSync(this.getPath(id)));
      const bytes = whole.subarray(whole.indexOf(0) + 1);
      return this.hash(bytes) === id ? bytes : undefined;
    } catch (error) {
      if (hasErrorCode(error, "ENOENT", "Z_BUF_ERROR", "Z_DATA_ERROR")) return undefined;
      throw error;
    }
  }

  writeJson(value: object): Promise<string> {
    return this.write(Buffer.from(JSON.stringify(value)));
  }

  /** Reads what `writeJson` wrote. The id is its hash, so it needs no other check. */
  readJson<T>(id: string): T {
    const bytes = this.read(id);
    if (bytes) return JSON.parse(bytes.toString());
    throw new Refusal("not_found", `The snapshots in ${this.dir} have been removed or damaged.`);
  }

  /** Makes these objects survive a power cut. */
  async sync(ids: Iterable<string>): Promise<void> {
    const paths = [...ids].map((id) => this.getPath(id));
    for (const path of new Set([...paths, ...paths.map(dirname)])) await syncPathAsync(path);
  }

  /** How to run git on the store. It reads no config of the user's, and so runs no program. */
  getGitCall(borrowed: readonly string[] = [], env: GitEnv = {}): Pick<GitCall, "cwd" | "env"> {
    // Quoted, or a colon in a path would end it.
    const alternates = borrowed.map((dir) => `"${dir.replace(/["\\]/g, "\\$&")}"`);

    return {
      cwd: env.GIT_WORK_TREE ?? this.dir,
      env: {
        PATH: this.env.PATH,
        LC_ALL: "C",
        GIT_CONFIG_NOSYSTEM: "1",
        GIT_ATTR_NOSYSTEM: "1",
        GIT_DIR: this.dir,
        GIT_OBJECT_DIRECTORY: join(this.dir, "objects"),
        GIT_ALTERNATE_OBJECT_DIRECTORIES: alternates.join(":"),
        ...env,
      },
    };
  }

  /** The size of each of these objects that the store or a borrowed folder has. */
  async readSizes(ids: Iterable<string>, borrowed: string[]): Promise<Map<string, number>> {
    const input = encodeList(new Set(ids), "\n");
    if (input.length === 0) return new Map();

    const args = ["cat-file", "--buffer", "--batch-check=%(objectname) %(objectsize)"];
    const output = await readGitBytes(args, { ...this.getGitCall(borrowed), input });

    const lines = decodeList(output, "\n").map((line) => line.split(" "));
    const found = lines.filter(([, size]) => size !== "missing");
    return new Map(found.map(([id = "", size]) => [id, Number(size)]));
  }

  /** Copies these blobs from the borrowed folders. One that is not there stays missing. */
  async copyBorrowed(ids: readonly string[], borrowed: string[]): Promise<void> {
    const missing = ids.filter((id) => !this.has(id));
    let batch: string[] = [];
    let batchBytes = 0;

    for (const [id, size] of await this.readSizes(missing, borrowed)) {
      if (size > MAX_BORROWED_BYTES) continue;

      batch.push(id);
      batchBytes += size;
      if (batchBytes < BATCH_BYTES) continue;

      await this.copyBatch(batch, borrowed);
      batch = [];
      batchBytes = 0;
    }
    if (batch.length > 0) await this.copyBatch(batch, borrowed);
  }

  private async copyBatch(ids: string[], borrowed: string[]): Promise<void> {
    const call = { ...this.getGitCall(borrowed), input: encodeList(ids, "\n") };
    const output = await readGitBytes(["cat-file", "--batch=%(objectsize)"], call);
    const pause = createPause();

    for (let position = 0; position < output.length; ) {
      const start = output.indexOf("\n", position) + 1;
      const size = Number(output.toString("latin1", position, start));
      if (Number.isNaN(size)) throw new Error("git removed an object while chi was copying it.");

      await this.write(output.subarray(start, start + size));
      await pause();
      position = start + size + 1;
    }
  }
}
