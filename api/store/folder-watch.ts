import { existsSync, type FSWatcher, mkdirSync, statSync, watch } from "node:fs";
import { basename, dirname } from "node:path";

const POLL_MS = 500;
/** A folder that has come back may still be being copied. */
const SETTLE_MS = 1000;

export interface FolderListener {
  /** Something in the folder may have changed. */
  changed(): void;
  /** Another folder has taken its place, and is being watched now. */
  replaced(): void;
}

/**
 * Watches the folder at a path. The system's watch stays with a folder that is moved or deleted, so
 * this starts a new one when that happens to the folder or to one of the two above it.
 */
export class FolderWatch {
  private watchers: FSWatcher[] = [];
  private timer?: NodeJS.Timeout;
  private identity?: string;

  /** Creates the folder if it is missing. */
  constructor(
    private readonly folder: string,
    private readonly listener: FolderListener,
  ) {
    this.start();
  }

  stop(): void {
    for (const watcher of this.watchers) watcher.close();
    this.watchers = [];
    clearTimeout(this.timer);
  }

  private start(): void {
    const parent = dirname(this.folder);

    try {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      this.identity = this.identify();

      this.addWatcher(this.folder, (type) => {
        if (type === "rename" && this.noticeLoss()) return;
        this.listener.changed();
      });
      for (const above of [parent, dirname(parent)]) {
        const names = [basename(above), basename(parent)];
        this.addWatcher(above, (type, name) => {
          if (type === "rename" && names.includes(name ?? "")) this.noticeLoss();
        });
      }
    } catch {
      this.poll();
    }
  }

  private addWatcher(path: string, onEvent: (type: string, name: string | null) => void): void {
    this.watchers.push(watch(path, { persistent: false }, onEvent).on("error", () => this.poll()));
  }

  /** The system may be out of watches. Polling is slower, but loses nothing. */
  private poll(): void {
    this.stop();
    this.timer = setInterval(() => this.listener.changed(), POLL_MS).unref();
  }

  /** A new folder often gets the inode number of the one just deleted. */
  private identify(): string | undefined {
    if (!existsSync(this.folder)) return undefined;

    const stat = statSync(this.folder, { throwIfNoEntry: false });
    return stat && `${stat.dev} ${stat.ino} ${stat.birthtimeMs}`;
  }

  /** Returns true, and waits for a successor, if the watched folder is no longer at its path. */
  private noticeLoss(): boolean {
    if (this.identify() === this.identity) return false;

    this.stop();
    this.awaitSuccessor();
    return true;
  }

  /** Creates nothing meanwhile: `mv` and `cp` would put the new folder inside one that is there. */
  private awaitSuccessor(): void {
    if (!existsSync(dirname(this.folder))) {
      this.timer = setTimeout(() => this.awaitSuccessor(), POLL_MS).unref();
      return;
    }

    const restart = (): void => {
      this.start();
      this.listener.replaced();
    };
    this.timer = setTimeout(restart, SETTLE_MS).unref();
  }
}
