import { createReadStream, existsSync, readdirSync } from "node:fs";
import { EXPORT_FORMAT } from "../../contract/events.ts";
import { findImage } from "../../images/stored.ts";
import { blobFolder, blobPath } from "../../store/blobs.ts";
import type { SessionView } from "../../store/session-view.ts";

/** A multiple of three, so that each piece's base64 needs no padding. */
const PIECE_BYTES = 3 * 64 * 1024;

/** A session as one JSON document, with a line for each event and each blob. It is never all in memory. */
export async function* exportFile(
  { state, log, dir }: SessionView,
  version: string,
): AsyncGenerator<string> {
  yield `{"format":"${EXPORT_FORMAT}","exported_by":${JSON.stringify(version)},"events":[`;
  for (const event of log.events(0, state.cursor))
    yield `${event.seq === 1 ? "" : ","}\n${JSON.stringify(event)}`;
  yield '\n],"blobs":[';
  const names = new Set(existsSync(blobFolder(dir)) ? readdirSync(blobFolder(dir)) : []);
  const ids = [...names].filter((name) => !name.includes(".")).sort();
  for (const id of ids) {
    const image = names.has(`${id}.json`) ? `"image":${JSON.stringify(findImage(dir, id))},` : "";
    yield `${id === ids[0] ? "" : ","}\n{"id":"${id}",${image}"base64":"`;
    for await (const piece of createReadStream(blobPath(dir, id), { highWaterMark: PIECE_BYTES })) {
      yield piece.toString("base64");
    }
    yield '"}';
  }
  yield "\n]}\n";
}
