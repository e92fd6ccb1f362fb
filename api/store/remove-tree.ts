import { execFile } from "node:child_process";
import { rm } from "node:fs/promises";
import { promisify } from "node:util";
import { hasErrorCode } from "../base/errors.ts";

/** Removes a folder, even with read-only folders in it, as Go leaves in a sandbox's caches. */
export async function removeTree(folder: string): Promise<void> {
  try {
    await rm(folder, { recursive: true, force: true });
  } catch (error) {
    if (!hasErrorCode(error, "EACCES")) throw error;

    // chmod follows no link that it meets on the way. It may meet files that `rm` is still
    // removing, so whether it did enough is left for the second try to tell.
    await Promise.allSettled([promisify(execFile)("/bin/chmod", ["-R", "u+rwX", folder])]);
    await rm(folder, { recursive: true, force: true });
  }
}
