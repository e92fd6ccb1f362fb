// A power cut: every process ends at once, and what no sync covered is dropped or torn.
import { readdirSync, rmSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { eventually, type Home } from "../support/chi.ts";
import type { FaultyDisk } from "../support/faulty-disk.ts";
import type { Dice } from "./dice.ts";
import { processesOf, signal } from "./processes.ts";

/** Resolves when no process of the home is left, not even one that another was just starting. */
export async function killAll(home: Home): Promise<void> {
  await eventually(() => {
    const pids = processesOf(home);
    for (const pid of pids) signal(home, pid, "SIGKILL");
    return pids.length === 0;
  });
}

/** Takes from the store what had not reached the disk. Returns how many sessions lost anything. */
export function dropUnsynced(home: Home, disk: FaultyDisk, dice: Dice): number {
  const { sizes, ids } = disk.readSynced();
  const folder = join(home.stateDir, "sessions");
  let losses = 0;

  for (const id of readdirSync(folder)) {
    if (!ids.has(id)) {
      rmSync(join(folder, id), { recursive: true });
      losses++;
      continue;
    }

    const log = home.logPath(id);
    const { ino, size } = statSync(log);
    const synced = sizes.get(ino) ?? 0;
    if (synced < size) {
      const kept = synced + (dice.chance(50) ? 0 : dice.below(size - synced));
      truncateSync(log, kept);
      // The file's size may reach the disk without its content, which then reads as zeros.
      if (dice.chance(30)) truncateSync(log, size);
      disk.noteSynced(ino, kept);
      losses++;
    }

    // These are never synced.
    for (const name of ["lock", "summary.json"]) {
      const path = join(folder, id, name);
      if (statSync(path, { throwIfNoEntry: false }) && dice.chance(30)) truncateSync(path);
    }
  }
  return losses;
}
