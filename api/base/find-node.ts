import { accessSync, constants, existsSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";

/**
 * Returns the Node with which to start chi's other processes: the one that runs this process or,
 * once an upgrade has removed that, the first on the PATH. With neither, it returns the missing one.
 */
export function findNode(): string {
  if (isExecutable(process.execPath)) return process.execPath;

  const folders = (process.env.PATH ?? "").split(delimiter).filter(isAbsolute);
  return folders.map((folder) => join(folder, "node")).find(isExecutable) ?? process.execPath;
}

/** Says what is wrong and what to do, if there is no Node to start. */
export function describeMissingNode(): string | undefined {
  if (isExecutable(findNode())) return undefined;

  return (
    `No worker can start: ${process.execPath} is gone, and there is no \`node\` on the PATH. ` +
    "Install Node there again, or restart chi with the Node that you have now."
  );
}

export function isExecutable(path: string): boolean {
  try {
    if (!existsSync(path)) return false;
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
