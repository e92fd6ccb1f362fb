// Pipes that have carried one command's output to its end, and can carry another's. Node cannot
// make a pipe, and starting `mkfifo` costs as much as a short command does.
import { closeSync, constants, openSync } from "node:fs";
import { Socket } from "node:net";

const MAX_SPARES = 4;
const READ_FLAGS = constants.O_RDONLY | constants.O_NONBLOCK;

/** A descriptor of each. The pipes have no name any more, but Linux can open them again. */
const spares: number[] = [];

/** Reads a pipe, which becomes a spare once every writer has closed it. */
export function readPipe(path: string): Socket {
  const fd = openSync(path, READ_FLAGS);
  const reader = new Socket({ fd, readable: true, writable: false });

  // Before the socket's own listener, which closes the descriptor.
  reader.prependOnceListener("end", () => keepSpare(fd));
  return reader;
}

/** Returns both ends of a spare pipe, if there is one. The caller closes `writer`. */
export function takeSparePipe(): { reader: Socket; writer: number } | undefined {
  const spare = spares.pop();
  if (spare === undefined) return undefined;

  let writer: number | undefined;
  try {
    writer = openSync(getPath(spare), constants.O_WRONLY);
    return { reader: readPipe(getPath(spare)), writer };
  } catch (error) {
    if (writer !== undefined) closeSync(writer);
    throw error;
  } finally {
    closeSync(spare);
  }
}

function keepSpare(fd: number): void {
  try {
    if (spares.length < MAX_SPARES) spares.push(openSync(getPath(fd), READ_FLAGS));
  } catch {
    // As when descriptors are short. The next command makes a pipe of its own.
  }
}

function getPath(fd: number): string {
  return `/proc/self/fd/${fd}`;
}
