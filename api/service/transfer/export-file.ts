import { createReadStream, existsSync, readdirSync } from "node:fs";
import { EXPORT_FORMAT } from "../../contract/formats.ts";
import { findImage } from "../../images/stored.ts";
import { blobFolder, blobPath } from "../../store/blobs.ts";
import type { SessionView } from "../../store/session-view.ts";

/** A multiple of three, so that the base64 of each chunk needs no padding. */
const CHUNK_BYTES = 3 * 64 * 1024;

/**
 * Yields a session as one JSON document, with a line for each event and each blob. It is written
 * piece by piece, so that it is never all in memory.
 */
export async function* exportFile(view: SessionView, version: string): AsyncGenerator<string> {
  yield `{"format":"${EXPORT_FORMAT}","exported_by":${JSON.stringify(version)},"events":[`;
  for (const event of view.log.events(0, view.state.cursor)) {
    const comma = event.seq === 1 ? "" : ",";
    yield `${comma}\n${JSON.stringify(event)}`;
  }

  yield '\n],"blobs":[';
  yield* exportBlobs(view.dir);
  yield "\n]}\n";
}

async function* exportBlobs(sessionDir: string): AsyncGenerator<string> {
  if (!existsSync(blobFolder(sessionDir))) return;

  // A blob's name is its hash. An image has its description beside it, in HASH.json.
  const names = new Set(readdirSync(blobFolder(sessionDir)));
  const ids = [...names].filter((name) => !name.includes(".")).sort();

  for (const [index, id] of ids.entries()) {
    const comma = index === 0 ? "" : ",";
    yield `${comma}\n{"id":"${id}",`;
    if (names.has(`${id}.json`)) yield `"image":${JSON.stringify(findImage(sessionDir, id))},`;

    yield '"base64":"';
    const chunks = createReadStream(blobPath(sessionDir, id), { highWaterMark: CHUNK_BYTES });
    for await (const chunk of chunks) yield chunk.toString("base64");
    yield '"}';
  }
}
