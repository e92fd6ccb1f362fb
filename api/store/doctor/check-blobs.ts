import { existsSync, readdirSync } from "node:fs";
import type { SessionEvent } from "../../contract/events.ts";
import { blobFolder, hashBlob, isBlobId } from "../blobs.ts";

export interface BlobCheck {
  /** The ids of the blobs whose content still has that hash. */
  intact: Set<string>;
  changed: string[];
}

export function checkBlobs(sessionDir: string): BlobCheck {
  const folder = blobFolder(sessionDir);
  const ids = existsSync(folder) ? readdirSync(folder).filter(isBlobId) : [];

  const intact = new Set(ids.filter((id) => hashBlob(sessionDir, id) === id));
  return { intact, changed: ids.filter((id) => !intact.has(id)) };
}

/** The ids of the images, attachments and long output that an event refers to. */
export function listBlobIds(event: SessionEvent): string[] {
  const message = "message" in event ? event.message : undefined;

  const ids = Array.isArray(message?.images) ? message.images.map((image) => image.id) : [];
  if (Array.isArray(message?.files)) ids.push(...message.files.map((file) => file.sha256));
  if (message?.output_id) ids.push(message.output_id);
  return ids;
}

/** A message that names a missing image would fail every later request to the model. */
export function removeLostBlobs(event: SessionEvent, intact: ReadonlySet<string>): SessionEvent {
  if (!("message" in event)) return event;
  if (listBlobIds(event).every((id) => intact.has(id))) return event;

  const { images = [], files = [], output_id, text } = event.message;
  const keptImages = images.filter((image) => intact.has(image.id));
  const lostImages = images.filter((image) => !intact.has(image.id));
  const keptFiles = files.filter((file) => intact.has(file.sha256));
  const lostFiles = files.filter((file) => !intact.has(file.sha256));

  const message = {
    ...event.message,
    text: [
      text,
      ...lostImages.map((image) => `[image lost: ${image.name}]`),
      ...lostFiles.map((file) => `[file lost: ${file.name}]`),
    ].join("\n"),
    files: keptFiles.length > 0 ? keptFiles : undefined,
    images: keptImages.length > 0 ? keptImages : undefined,
    output_id: intact.has(output_id ?? "") ? output_id : undefined,
  };
  return { ...event, message };
}
