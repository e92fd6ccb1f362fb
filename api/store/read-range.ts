import { closeSync, fstatSync, openSync, readSync } from "node:fs";

/** Reads the bytes between two offsets. A file that ends sooner gives fewer. */
export function readRange(fd: number, start: number, end: number): Buffer {
  const buffer = Buffer.allocUnsafe(end - start);
  const bytesRead = readSync(fd, buffer, 0, buffer.length, start);
  return buffer.subarray(0, bytesRead);
}

/** Reads the last `length` bytes of a file, or all of a shorter one, as UTF-8. */
export function readTail(path: string, length: number): string {
  const fd = openSync(path, "r");
  try {
    const { size } = fstatSync(fd);
    return readRange(fd, Math.max(0, size - length), size).toString();
  } finally {
    closeSync(fd);
  }
}
