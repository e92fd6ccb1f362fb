import { existsSync, realpathSync } from "node:fs";
import { withLock } from "../base/file-lock.ts";
import { replaceFile } from "./durable.ts";

/** Replaces a private file with what `content` returns. It runs under a lock, so two updates at once both count. */
export function updateFile(path: string, content: () => string): Promise<void> {
  // Through a symlink, as a dotfiles folder makes, the file behind it is the one to replace.
  return withLock(`${path}.lock`, () =>
    replaceFile(existsSync(path) ? realpathSync(path) : path, content()),
  );
}
