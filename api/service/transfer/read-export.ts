import { existsSync } from "node:fs";
import * as z from "zod";
import { EVENTS, eventBase, type SessionEvent } from "../../contract/events.ts";
import { LOG_FORMAT } from "../../contract/formats.ts";
import { Image } from "../../contract/messages.ts";
import { Refusal } from "../../contract/refusal.ts";
import { sniffImage } from "../../images/sniff.ts";
import { storeImage } from "../../images/stored.ts";
import { createImportError, parseFilePart, type SessionFile } from "../../session/session-file.ts";
import { blobPath, isBlobId, putBlob } from "../../store/blobs.ts";

type ExportFile = z.infer<ReturnType<typeof createExportSchema>>;
type UncheckedEvents = ReadonlyArray<{ seq: number; type: string }>;

/** Checks the parsed JSON of an exported session, and puts its blobs in `blobDir`. */
export async function readExport(json: unknown, blobDir: string): Promise<SessionFile> {
  const file = parseFilePart(createExportSchema(), json);

  const format = Number(file.events[0]?.format);
  if (format > LOG_FORMAT) {
    throw new Refusal(
      "newer_format",
      `The file has format ${format}, and this chi reads ${LOG_FORMAT}. Upgrade chi.`,
    );
  }

  const allEvents: UncheckedEvents = file.events;
  checkEvents(allEvents);

  const [created, ...events] = allEvents;
  if (created?.type !== "session.created") {
    throw createImportError("its first event should be session.created");
  }
  parseFilePart(z.guid().lowercase(), created.session_id, ["events", 0, "session_id"]);

  await storeBlobs(file.blobs, blobDir);
  checkImagesPresent(events, blobDir);
  return { created, events, warnings: [] };
}

/** Built on demand, so that start-up does not pay for it. */
function createExportSchema() {
  const event = z.looseObject({
    seq: z.number(),
    type: z.string().regex(/^[\w.-]{1,100}$/),
    at: z.iso.datetime(),
    format: z.unknown().optional(),
    // The log's own mark of an unfinished batch, which no exported event may carry.
    more: z.undefined().optional(),
  });
  const blob = z.object({ id: z.string(), image: Image.optional(), base64: z.string() });
  return z.object({ events: z.array(event), blobs: z.array(blob) });
}

/** Types and fields from a newer chi pass unchanged, as they do when a log is read. */
function checkEvents(events: UncheckedEvents): asserts events is SessionEvent[] {
  const schemas = new Map(
    Object.entries(EVENTS).map(([type, fields]) => [type, z.object({ ...eventBase, ...fields })]),
  );
  const unknownTypeSchema = z.object(eventBase);

  for (const [index, event] of events.entries()) {
    if (event.seq !== index + 1) {
      throw createImportError(`event ${index + 1} is missing or out of order`);
    }
    if (index > 0 && event.type === "session.created") {
      throw createImportError(`event ${event.seq} begins a second session`);
    }
    parseFilePart(schemas.get(event.type) ?? unknownTypeSchema, event, ["events", index]);
  }
}

async function storeBlobs(blobs: ExportFile["blobs"], blobDir: string): Promise<void> {
  for (const [index, { id, image, base64 }] of blobs.entries()) {
    const place = `\`blobs.${index}\``;
    const bytes = Buffer.from(base64, "base64");
    if (image && (await sniffImage(bytes)) !== image.mime) {
      throw createImportError(`${place} is not the image that it says`);
    }

    const hash = image
      ? (await storeImage(blobDir, bytes, image)).id
      : await putBlob(blobDir, bytes);
    if (hash !== id) {
      throw createImportError(`${place} does not match its hash. Export the session again`);
    }
  }
}

/** A missing image would fail every later request to the model. */
function checkImagesPresent(events: readonly SessionEvent[], blobDir: string): void {
  const isStored = (id: string): boolean => isBlobId(id) && existsSync(blobPath(blobDir, id));

  for (const event of events) {
    if (!Object.hasOwn(EVENTS, event.type) || !("message" in event)) continue;

    // On a type that has no message, a field of that name is unchecked and may hold anything.
    const images = event.message?.images;
    if (Array.isArray(images) && !images.every((image) => isStored(image?.id))) {
      throw createImportError(`event ${event.seq} shows an image that the file does not hold`);
    }
  }
}
