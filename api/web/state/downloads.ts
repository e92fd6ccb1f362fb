// A link cannot send a token, so the page fetches a file's bytes itself.
import type { Download } from "chi-sdk";

/** How long the browser has to start saving. */
const SAVE_MS = 60_000;

/** The default type keeps a browser from running what the bytes hold. */
export async function readBlob(
  { body }: Download,
  type = "application/octet-stream",
): Promise<Blob> {
  // As blobs, which a browser may keep on disk.
  const parts: Blob[] = [];
  for await (const chunk of body) parts.push(new Blob([chunk.slice()]));
  return new Blob(parts, { type });
}

/** Hands a download to the browser, to save under this name. */
export async function saveDownload(download: Download, name: string): Promise<void> {
  saveBlob(await readBlob(download), name);
}

export function saveBlob(blob: Blob, name: string): void {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), SAVE_MS);
}
