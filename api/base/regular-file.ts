import { constants, type Stats } from "node:fs";
import { type FileHandle, open, stat } from "node:fs/promises";

/** Throws unless this is an ordinary file: a FIFO or a device may never end, and opening one can have effects. */
export function requireRegular(path: string, stats: Stats): void {
  if (stats.isFile()) return;
  if (stats.isDirectory()) throw new Error(`${path} is a folder. Name a file.`);
  const kind = stats.isFIFO() ? "named pipe" : stats.isSocket() ? "socket" : "device";
  throw new Error(`${path} is a ${kind}, not a file. If you need it, use execute.`);
}

export async function openRegular(path: string, flags = constants.O_RDONLY): Promise<FileHandle> {
  requireRegular(path, await stat(path));
  // Non-blocking, in case it has just been swapped for a FIFO: a blocked open would hold one of Node's four I/O threads.
  return open(path, flags | constants.O_NONBLOCK);
}

export async function readHead(file: FileHandle, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, 0);
  return buffer.subarray(0, bytesRead);
}
