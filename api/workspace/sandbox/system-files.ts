// What a sandbox sees of the system.
import { lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";

/** So a sandbox has no /run, /var, /home, /srv or /mnt. */
export const SYSTEM_FOLDERS = [
  ...["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/etc", "/opt"],
  ...["/nix/store", "/gnu/store", "/sys/devices/system/cpu", "/sys/fs/cgroup"],
];

const SEARCH_DEPTH = 3;
const READABLE_BY_ALL = 0o004;
let rootOnlyFiles: string[] | undefined;

/**
 * What in /etc only root may read, such as the password hashes and the SSH host keys. A sandbox
 * that root starts owns those, and so could read them even with no capabilities.
 */
export function listSystemSecrets(): string[] {
  if (process.getuid?.() !== 0) return [];

  rootOnlyFiles ??= findPrivateFiles("/etc", SEARCH_DEPTH);
  return rootOnlyFiles;
}

function findPrivateFiles(folder: string, depth: number): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    if (entry.isSymbolicLink()) return [];

    const path = join(folder, entry.name);
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats) return [];
    if ((stats.mode & READABLE_BY_ALL) === 0) return [path];

    return stats.isDirectory() && depth > 1 ? findPrivateFiles(path, depth - 1) : [];
  });
}
