import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { installRoot } from "../../runtime/launcher.ts";

export const WORKER_SCRIPT = join(installRoot, "dist", "worker.cjs");
const MANIFEST = join(installRoot, "package.json");

/** Returns the version at the install path now, which a running process may no longer be. */
export function installedVersion(): string {
  return JSON.parse(readFileSync(MANIFEST, "utf8")).version;
}

/** Changes whenever the install is replaced, even by a build of the same version. */
export function installStamp(): string {
  return [MANIFEST, WORKER_SCRIPT]
    .map((path) => statSync(path, { throwIfNoEntry: false }))
    .map((stat) => `${stat?.ino}:${stat?.size}:${stat?.mtimeMs}`)
    .join();
}
