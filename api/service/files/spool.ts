// An upload arrives in chi's own folder, so that one which breaks never touches its destination.
import { createHash, randomUUID } from "node:crypto";
import { type FileHandle, mkdir, open, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { storageError } from "../../store/durable.ts";

const CHUNK_BYTES = 256 * 1024;

export interface Spool {
  path: string;
  handle: FileHandle;
}

/** Runs `work` with an empty temporary file, and removes that afterwards. */
export async function withSpool<T>(
  stateDir: string,
  work: (spool: Spool) => Promise<T>,
): Promise<T> {
  const path = join(stateDir, "tmp", randomUUID());
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });

  const handle = await open(path, "wx+", 0o600);
  try {
    return await work({ path, handle });
  } finally {
    await handle.close();
    await rm(path, { force: true });
  }
}

/** Writes a whole body to a spool. */
export async function fillSpool({ handle }: Spool, body: AsyncIterable<Uint8Array>): Promise<void> {
  await writeFile(handle, body).catch((error) => {
    throw storageError(error);
  });
}

/** Yields what a spool holds. Each chunk is overwritten by the next, which keeps memory flat. */
export async function* readSpool({ handle }: Spool): AsyncGenerator<Uint8Array> {
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);

  for (let position = 0; ; ) {
    const { bytesRead } = await handle.read(buffer, 0, buffer.length, position);
    if (bytesRead === 0) return;

    position += bytesRead;
    yield buffer.subarray(0, bytesRead);
  }
}

/** The SHA-256 of what a spool holds. */
export async function hashSpool(spool: Spool): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of readSpool(spool)) hash.update(chunk);
  return hash.digest("hex");
}
