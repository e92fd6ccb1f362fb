import { execFileSync, spawnSync } from "node:child_process";
import { appendFileSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { constants } from "node:os";
import { join } from "node:path";
import type { Home } from "./chi.ts";

export const CAN_FAULT_DISK =
  process.platform === "linux" && spawnSync("cc", ["--version"]).status === 0;

/** Any sync can be delayed. Only those of logs and of the folder of sessions fail or are held. */
export interface DiskPlan {
  delayMs?: number;
  failPercent?: number;
  error?: "EIO" | "ENOSPC";
  /** Syncs wait until another plan is set, and then follow that. */
  isHeld?: boolean;
}

/** Stands between the disk and each process that the home starts from now on. */
export class FaultyDisk {
  private readonly folder: string;

  constructor(home: Home) {
    this.folder = join(home.root, "faulty-disk");
    mkdirSync(this.folder);
    for (const name of ["ledger", "begun", "blocking"]) writeFileSync(join(this.folder, name), "");

    const library = join(this.folder, "faulty-disk.so");
    execFileSync("cc", ["-shared", "-fPIC", "-o", library, "test/support/faulty-disk.c", "-ldl"]);
    Object.assign(home.env, { LD_PRELOAD: library, FAULTY_DISK: this.folder });
  }

  set({ delayMs = 0, failPercent = 0, error = "EIO", isHeld = false }: DiskPlan): void {
    const path = join(this.folder, "plan");
    const numbers = [delayMs, failPercent, constants.errno[error], Number(isHeld)];
    writeFileSync(`${path}.new`, numbers.join(" "));
    renameSync(`${path}.new`, path);
  }

  /** How many syncs of logs and of the folder of sessions have begun. */
  countSyncs(): number {
    return this.readLines("begun").filter((line) => line === "store").length;
  }

  /** The files that were synced on a process's main thread, which nothing else could use meanwhile. */
  listBlockingSyncs(): string[] {
    return this.readLines("blocking");
  }

  countFailures(): number {
    return this.readLines("ledger").filter((line) => line === "failed").length;
  }

  /** What the syncs so far have made safe: each log's size by its inode, and the sessions' ids. */
  readSynced(): { sizes: Map<number, number>; ids: Set<string> } {
    const sizes = new Map<number, number>();
    const ids = new Set<string>();

    for (const line of this.readLines("ledger")) {
      const [kind, ...words] = line.split(" ");
      const [inode, size] = words.map(Number);

      if (kind === "names") for (const id of words) ids.add(id);
      // A new log may have the inode of one that was deleted.
      if (kind === "new") sizes.set(inode, size);
      if (kind === "log") sizes.set(inode, Math.max(size, sizes.get(inode) ?? 0));
    }
    return { sizes, ids };
  }

  /** Counts a log as being on disk up to `size`. */
  noteSynced(inode: number, size: number): void {
    appendFileSync(join(this.folder, "ledger"), `log ${inode} ${size}\n`);
  }

  private readLines(name: string): string[] {
    return readFileSync(join(this.folder, name), "utf8").split("\n").slice(0, -1);
  }
}
