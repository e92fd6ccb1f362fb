// Responses whose bodies are made only as fast as the client takes them.

const CHUNK_CHARACTERS = 64 * 1024;

type TextPieces = AsyncIterable<string> | Iterable<string>;

interface StreamOptions {
  status?: number;
  /** Called once, however the stream ends, and also if it is never read. */
  onEnd?(): void | Promise<void>;
}

/** Responds with a stream of bytes, such as a file's. */
export function createStreamResponse(
  chunks: AsyncIterable<Uint8Array>,
  headers: Record<string, string>,
  { status, onEnd }: StreamOptions = {},
): Response {
  const iterator = chunks[Symbol.asyncIterator]();

  let ending: Promise<void> | undefined;
  const end = (): Promise<void> => {
    ending ??= Promise.resolve(onEnd?.());
    return ending;
  };

  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const next = await iterator.next().catch(async (error) => {
        await end();
        throw error;
      });
      if (!next.done) return controller.enqueue(next.value);

      await end();
      controller.close();
    },
    async cancel() {
      await iterator.return?.();
      await end();
    },
  });
  return new Response(body, { status, headers });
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
