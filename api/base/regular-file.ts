import { constants, type Stats } from "node:fs";
import { type FileHandle, open, stat } from "node:fs/promises";

/** Throws unless this is an ordinary file. A pipe or a device may never end. */
export function requireRegular(path: string, stats: Stats): void {
  if (stats.isFile()) return;
  if (stats.isDirectory()) throw new Error(`${path} is a folder. Name a file.`);

  throw new Error(`${path} is a ${describeKind(stats)}, not a file. If you need it, use execute.`);
}

function describeKind(stats: Stats): string {
  if (stats.isFIFO()) return "named pipe";
  return stats.isSocket() ? "socket" : "device";
}

/** Opens an ordinary file. Anything else is refused unopened, as opening it can have effects. */
export async function openRegular(path: string, flags = constants.O_RDONLY): Promise<FileHandle> {
  requireRegular(path, await stat(path));

  // If it has just been swapped for a pipe, a blocking open would hold one of Node's I/O threads.
  return open(path, flags | constants.O_NONBLOCK);
}

/** Reads the first `length` bytes of a file, or all of a shorter one. */
export async function readHead(file: FileHandle, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, 0);
  return buffer.subarray(0, bytesRead);
}
