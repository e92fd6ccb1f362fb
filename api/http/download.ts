import { streamOf } from "./stream-of.ts";

const CHUNK_CHARACTERS = 64 * 1024;

async function* chunksOf(
  pieces: AsyncIterable<string> | Iterable<string>,
): AsyncGenerator<Uint8Array> {
  let text = "";
  for await (const piece of pieces) {
    text += piece;
    if (text.length < CHUNK_CHARACTERS) continue;
    yield Buffer.from(text);
    text = "";
  }
  yield Buffer.from(text);
}

/** A file to save, which is made only as fast as the client takes it. */
export function download(
  pieces: AsyncIterable<string> | Iterable<string>,
  type: string,
  name: string,
): Response {
  const headers = { "content-type": type, "content-disposition": `attachment; filename="${name}"` };
  return new Response(streamOf(chunksOf(pieces)), { headers });
}
