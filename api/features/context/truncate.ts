// Shortens texts to a size in bytes.

import { joinEnds } from "../../base/truncate.ts";
import type { Message } from "../../contract/messages.ts";
import type { LiveSession } from "../../engine/feature.ts";
import { textWithPlaceholders } from "../../models/protocols/history.ts";
import { blobPath, putBlobSync } from "../../store/blobs.ts";

/** Returns the largest cap on each of `sizes` that keeps their sum within `total`. */
export function findFairCap(sizes: readonly number[], total: number): number {
  let left = total;
  for (const [index, size] of sizes.toSorted((a, b) => a - b).entries()) {
    const share = left / (sizes.length - index);
    if (size > share) return Math.floor(share);
    left -= size;
  }
  return Infinity;
}

/** Puts `note` in place of the middle of a text that is over `bytes`. The size is approximate. */
export function truncateMiddle(text: string, bytes: number, note = "cut"): string {
  const size = Buffer.byteLength(text);
  if (size <= bytes) return text;

  const characters = Math.floor((bytes * text.length) / size);
  return joinEnds(text, note, text, characters);
}

/**
 * Like `truncateMiddle`, but tells the model the path of a file with the whole text. That file is
 * saved here, unless `blobId` names one.
 */
export function truncateToFile(
  { sessionDir }: LiveSession,
  text: string,
  bytes: number,
  blobId?: string,
): string {
  if (Buffer.byteLength(text) <= bytes) return text;

  const path = blobPath(sessionDir, blobId ?? putBlobSync(sessionDir, text));
  return truncateMiddle(text, bytes, `Cut to fit your context. Read parts of ${path}`);
}

/** Returns a message's text with a placeholder for each of its images. */
export function formatWithoutImages(message: Message): string {
  return textWithPlaceholders({ message, shown: [], reasoning: false, signed: false });
}
