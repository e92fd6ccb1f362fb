import { existsSync } from "node:fs";
import * as z from "zod";
import { EVENTS, eventBase, LOG_FORMAT, type SessionEvent } from "../../contract/events.ts";
import { Image } from "../../contract/messages.ts";
import { Refusal } from "../../contract/refusal.ts";
import { sniffImage } from "../../images/sniff.ts";
import { storeImage } from "../../images/stored.ts";
import { createImportError, parseFilePart, type SessionFile } from "../../session/session-file.ts";
import { blobPath, isBlobId, putBlob } from "../../store/blobs.ts";

const exportSchema = () =>
  z.object({
    events: z.array(
      z.looseObject({
        seq: z.number(),
        type: z.string().regex(/^[\w.-]{1,100}$/),
        at: z.iso.datetime(),
        format: z.unknown().optional(),
        // The log's own mark of an unfinished batch.
        more: z.undefined().optional(),
      }),
    ),
    blobs: z.array(z.object({ id: z.string(), image: Image.optional(), base64: z.string() })),
  });
type ExportFile = z.infer<ReturnType<typeof exportSchema>>;

/** Types and fields from a newer chi pass unchanged, as they do when a log is read. */
function checkEvents(
  events: ReadonlyArray<{ seq: number; type: string }>,
): asserts events is SessionEvent[] {
  const schemas = new Map(
    Object.entries(EVENTS).map(([type, own]) => [type, z.object({ ...eventBase, ...own })]),
  );
  const unknownType = z.object(eventBase);
  for (const [index, event] of events.entries()) {
    if (event.seq !== index + 1)
      throw createImportError(`event ${index + 1} is missing or out of order`);
    if (index > 0 && event.type === "session.created")
      throw createImportError(`event ${event.seq} begins a second session`);
    parseFilePart(schemas.get(event.type) ?? unknownType, event, ["events", index]);
  }
}

function storeBlobs(blobs: ExportFile["blobs"], folder: string): void {
  for (const [index, { id, image, base64 }] of blobs.entries()) {
    const bytes = Buffer.from(base64, "base64");
    if (image && sniffImage(bytes) !== image.mime)
      throw createImportError(`\`blobs.${index}\` is not the image that it says`);
    const hash = image ? storeImage(folder, bytes, image).id : putBlob(folder, bytes);
    if (hash !== id)
      throw createImportError(
        `\`blobs.${index}\` does not match its hash. Export the session again`,
      );
  }
}

/** A missing image would fail every later request to the model. */
function checkImages(events: readonly SessionEvent[], folder: string): void {
  const stored = (id: string): boolean => isBlobId(id) && existsSync(blobPath(folder, id));
  for (const event of events) {
    const images =
      Object.hasOwn(EVENTS, event.type) && "message" in event ? event.message?.images : undefined;
    if (Array.isArray(images) && !images.every((image) => stored(image?.id))) {
      throw createImportError(`event ${event.seq} shows an image that the file does not hold`);
    }
  }
}

/** Checks an exported session, and puts its blobs in `folder`. */
export function readExport(value: unknown, folder: string): SessionFile {
  const file = parseFilePart(exportSchema(), value);
  const format = Number(file.events[0]?.format);
  if (format > LOG_FORMAT) {
    throw new Refusal(
      "newer_format",
      `The file has format ${format}, and this chi reads ${LOG_FORMAT}. Upgrade chi.`,
    );
  }
  const all: ReadonlyArray<{ seq: number; type: string }> = file.events;
  checkEvents(all);
  const [created, ...events] = all;
  if (created?.type !== "session.created")
    throw createImportError("its first event should be session.created");
  parseFilePart(z.guid().lowercase(), created.session_id, ["events", 0, "session_id"]);
  storeBlobs(file.blobs, folder);
  checkImages(events, folder);
  return { created, events, warnings: [] };
}
