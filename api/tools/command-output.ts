import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { mkdir, open, rename, rm } from "node:fs/promises";
import { dirname } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { joinEnds } from "../base/truncate.ts";
import { blobPath } from "../store/blobs.ts";
import { SPOOL_BYTES, TAIL_BYTES } from "../workspace/processes/output-spool.ts";
import { cutNote } from "./cut-output.ts";
import type { ToolResult } from "./tool.ts";

/** Output without colour codes, and without the control characters that some model hosts refuse. */
export function plainText(output: string): string {
  return stripVTControlCharacters(output).replace(/[^\P{Cc}\t\n\r]/gu, "\ufffd");
}

/**
 * Turns a finished command's file into at most `limit` characters, and removes it. If it holds more, it becomes a blob
 * without ever being in memory whole.
 */
export async function takeOutput(
  path: string,
  sessionDir: string,
  limit: number,
): Promise<ToolResult> {
  const file = await open(path);
  try {
    const { size } = await file.stat();
    // A character takes at most three bytes for each unit of a string's length.
    const span = Math.min(size, 3 * limit + 3);
    const textAt = async (position: number): Promise<string> =>
      plainText((await file.read(Buffer.alloc(span), 0, span, position)).buffer.toString());
    const head = await textAt(0);
    if (span === size && head.length <= limit) {
      await rm(path);
      return { text: head };
    }
    const hash = createHash("sha256");
    for await (const chunk of createReadStream(path)) hash.update(chunk);
    const outputId = hash.digest("hex");
    const blob = blobPath(sessionDir, outputId);
    await file.sync();
    await mkdir(dirname(blob), { recursive: true, mode: 0o700 });
    await rename(path, blob);
    const note =
      size > SPOOL_BYTES + TAIL_BYTES
        ? `Cut here. The first ${SPOOL_BYTES} bytes and the last ${TAIL_BYTES} are in ${blob}; use read or grep on it.`
        : cutNote(`${size} bytes`, blob);
    return { text: joinEnds(head, note, await textAt(size - span), limit), outputId };
  } finally {
    await file.close();
  }
}
