import {
  existsSync,
  lstatSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  type Stats,
  statSync,
} from "node:fs";
import { dirname, resolve } from "node:path";
import { errnoOf, messageOf } from "../base/errors.ts";
import { decodeHandWrittenText } from "../base/text-file.ts";
import { Refusal } from "../contract/refusal.ts";

const MAX_BYTES = 1024 * 1024;
// File times tick coarsely, so a write that follows another within this time may leave the same stat behind.
const CLOCK_TICK_MS = 50;

const same = (a: Stats | undefined, b: Stats | undefined): boolean =>
  a?.ino === b?.ino &&
  a?.size === b?.size &&
  a?.mtimeMs === b?.mtimeMs &&
  a?.ctimeMs === b?.ctimeMs;

/** The folder that a file has gone from: where the path is a link, its target's. */
function folderOfMissing(path: string): Stats | undefined {
  if (!existsSync(dirname(path))) return undefined;
  const isLink =
    statSync(dirname(path)).isDirectory() &&
    lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  const folder = dirname(isLink ? resolve(realpathSync(dirname(path)), readlinkSync(path)) : path);
  return existsSync(folder) ? statSync(folder) : undefined;
}

/** What a small text file says now, for the price of one stat. */
export class CachedFile<T> {
  private last?: {
    stat: Stats | undefined;
    settled: boolean;
    text: string | undefined;
    result: T | Refusal;
  };

  /**
   * `parse` gets undefined when there is no file. It runs once for each new content, even when it refuses.
   * An editor empties a file, or moves it away, before it writes: for `savingMs` after that, the old content stands.
   */
  constructor(
    readonly path: string,
    private readonly parse: (text: string | undefined) => T,
    private readonly savingMs = 0,
  ) {}

  /** The parsed content: the same object until the text changes. */
  get(): T {
    const result = this.result();
    if (result instanceof Refusal) throw result;
    return result;
  }

  /** As `get`, but a file that cannot be used gives its refusal rather than throwing it. */
  result(): T | Refusal {
    const now = Date.now();
    let stat: Stats | undefined;
    let text: string | undefined;
    try {
      stat = statSync(this.path, { throwIfNoEntry: false });
      if (this.last?.settled && same(this.last.stat, stat)) return this.last.result;
      if (stat && !stat.isFile()) return this.unreadable("it is not a regular file");
      if (stat && stat.size > MAX_BYTES) return this.unreadable("it is larger than 1 MiB");
      text = stat && decodeHandWrittenText(readFileSync(this.path));
    } catch (error) {
      if (errnoOf(error) !== "ENOENT" && errnoOf(error) !== "ENOTDIR")
        return this.unreadable(messageOf(error));
    }
    if (this.last?.text && !text && this.isBeingSaved(stat)) return this.last.result;
    const result = this.last && this.last.text === text ? this.last.result : this.parsed(text);
    this.last = {
      stat,
      settled: Math.abs(now - (stat?.ctimeMs ?? 0)) > CLOCK_TICK_MS,
      text,
      result,
    };
    return result;
  }

  private isBeingSaved(stat: Stats | undefined): boolean {
    if (this.savingMs === 0) return false;
    const changed = stat ?? folderOfMissing(this.path);
    return changed !== undefined && Math.abs(Date.now() - changed.ctimeMs) < this.savingMs;
  }

  private parsed(text: string | undefined): T | Refusal {
    try {
      return this.parse(text);
    } catch (error) {
      if (error instanceof Refusal) return error;
      throw error;
    }
  }

  private unreadable(why: string): Refusal {
    return new Refusal("bad_config", `${this.path} cannot be read: ${why}.`);
  }
}
