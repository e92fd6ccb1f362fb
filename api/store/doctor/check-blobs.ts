import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { SessionEvent } from "../../contract/events.ts";
import { blobFolder, blobId, isBlobId } from "../blobs.ts";

/** The ids of a session's blobs: those whose content still has that hash, and the others. */
export function checkBlobs(sessionDir: string): { sound: Set<string>; changed: string[] } {
  const folder = blobFolder(sessionDir);
  const ids = (existsSync(folder) ? readdirSync(folder) : []).filter(isBlobId);
  const sound = new Set(ids.filter((id) => blobId(readFileSync(join(folder, id))) === id));
  return { sound, changed: ids.filter((id) => !sound.has(id)) };
}

export function blobsNamedBy(event: SessionEvent): string[] {
  const message = "message" in event ? event.message : undefined;
  const images = Array.isArray(message?.images) ? message.images.map((image) => image.id) : [];
  return message?.output_id ? [...images, message.output_id] : images;
}

/** A message that names a missing image would fail every later request to the model. */
export function withoutLostBlobs(event: SessionEvent, sound: ReadonlySet<string>): SessionEvent {
  if (!("message" in event) || blobsNamedBy(event).every((id) => sound.has(id))) return event;
  const { images = [], output_id, text } = event.message;
  const kept = images.filter((image) => sound.has(image.id));
  const lost = images
    .filter((image) => !sound.has(image.id))
    .map((image) => `[image lost: ${image.name}]`);
  const message = {
    ...event.message,
    text: [text, ...lost].join("\n"),
    images: kept.length > 0 ? kept : undefined,
    output_id: sound.has(output_id ?? "") ? output_id : undefined,
  };
  return { ...event, message };
}
