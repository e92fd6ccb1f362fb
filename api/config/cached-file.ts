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
import { hasErrorCode, messageOf } from "../base/errors.ts";
import { decodeHandWrittenText } from "../base/text-file.ts";
import { Refusal } from "../contract/refusal.ts";

const MAX_BYTES = 1024 * 1024;
/** File times tick coarsely, so two writes within this time may leave the same stat behind. */
const CLOCK_TICK_MS = 50;

/** The file as it was last read. `stat` and `text` are undefined when there was none. */
interface LastRead<T> {
  stat: Stats | undefined;
  text: string | undefined;
  /** Whether any later write is sure to change the stat. */
  isSettled: boolean;
  result: T | Refusal;
}

/** What a small text file says now, for the price of one stat. */
export class CachedFile<T> {
  private last?: LastRead<T>;

  /**
   * `parse` runs once for each new content, even when it refuses, and gets undefined when there is
   * no file. An editor empties a file, or moves it away, before it writes. For `savingMs` after
   * that, the old content stands.
   */
  constructor(
    readonly path: string,
    private readonly parse: (text: string | undefined) => T,
    private readonly savingMs = 0,
  ) {}

  /** Returns the parsed content, which is the same object until the text changes. */
  get(): T {
    const result = this.result();
    if (result instanceof Refusal) throw result;
    return result;
  }

  /** Like `get`, but returns the refusal of a file that cannot be used rather than throwing it. */
  result(): T | Refusal {
    const { last } = this;
    const now = Date.now();
    let stat: Stats | undefined;
    let text: string | undefined;

    try {
      stat = statSync(this.path, { throwIfNoEntry: false });
      if (last?.isSettled && isSameStat(last.stat, stat)) return last.result;
      if (stat && !stat.isFile()) return this.refuse("it is not a regular file");
      if (stat && stat.size > MAX_BYTES) return this.refuse("it is larger than 1 MiB");
      text = stat && decodeHandWrittenText(readFileSync(this.path));
    } catch (error) {
      if (!hasErrorCode(error, "ENOENT", "ENOTDIR")) return this.refuse(messageOf(error));
    }

    if (last?.text && !text && this.isBeingSaved(stat)) return last.result;

    const result = last && last.text === text ? last.result : this.tryParse(text);
    const isSettled = Math.abs(now - (stat?.ctimeMs ?? 0)) > CLOCK_TICK_MS;
    this.last = { stat, text, isSettled, result };
    return result;
  }

  private isBeingSaved(stat: Stats | undefined): boolean {
    if (this.savingMs === 0) return false;

    const changed = stat ?? statFolderOfMissing(this.path);
    return changed !== undefined && Math.abs(Date.now() - changed.ctimeMs) < this.savingMs;
  }

  private tryParse(text: string | undefined): T | Refusal {
    try {
      return this.parse(text);
    } catch (error) {
      if (error instanceof Refusal) return error;
      throw error;
    }
  }

  private refuse(reason: string): Refusal {
    return new Refusal("bad_config", `${this.path} cannot be read: ${reason}.`);
  }
}

function isSameStat(a: Stats | undefined, b: Stats | undefined): boolean {
  if (!a || !b) return a === b;
  return a.ino === b.ino && a.size === b.size && a.mtimeMs === b.mtimeMs && a.ctimeMs === b.ctimeMs;
}

/** Looks at the folder that a file has gone from. For a link, that is its target's folder. */
function statFolderOfMissing(path: string): Stats | undefined {
  const parent = dirname(path);
  if (!existsSync(parent)) return undefined;

  const isLink =
    statSync(parent).isDirectory() && lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  const folder = isLink ? dirname(resolve(realpathSync(parent), readlinkSync(path))) : parent;
  return existsSync(folder) ? statSync(folder) : undefined;
}
