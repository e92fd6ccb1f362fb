// Responses whose bodies are made only as fast as the client takes them.

const CHUNK_CHARACTERS = 64 * 1024;

type TextPieces = AsyncIterable<string> | Iterable<string>;

/** Responds with a stream of bytes, such as a file's. */
export function createStreamResponse(
  chunks: AsyncIterable<Uint8Array>,
  headers: Record<string, string>,
): Response {
  const iterator = chunks[Symbol.asyncIterator]();
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const next = await iterator.next();
      if (next.done) controller.close();
      else controller.enqueue(next.value);
    },
    async cancel() {
      await iterator.return?.();
    },
  });
  return new Response(body, { headers });
}

/** Responds with text that a browser saves as a file. */
export function createDownload(
  pieces: TextPieces,
  contentType: string,
  fileName: string,
): Response {
  return createStreamResponse(joinIntoChunks(pieces), {
    "content-type": contentType,
    "content-disposition": `attachment; filename="${fileName}"`,
  });
}

async function* joinIntoChunks(pieces: TextPieces): AsyncGenerator<Uint8Array> {
  let text = "";
  for await (const piece of pieces) {
    text += piece;
    if (text.length < CHUNK_CHARACTERS) continue;

    yield Buffer.from(text);
    text = "";
  }
  yield Buffer.from(text);
}
