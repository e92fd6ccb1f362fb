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

/** Returns the headers with which a browser saves bytes, and never shows or runs them. */
export function getInertHeaders(fileName: string): Record<string, string> {
  // The plain name is for clients that do not read the exact one.
  const plain = fileName.replace(/[^\w. -]/g, "_");
  const exact = [...Buffer.from(fileName)].map(encodeByte).join("");

  return {
    "content-type": "application/octet-stream",
    "content-disposition": `attachment; filename="${plain}"; filename*=UTF-8''${exact}`,
    "content-security-policy": "sandbox; default-src 'none'",
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
  };
}

function encodeByte(byte: number): string {
  const character = String.fromCharCode(byte);
  return /[\w.-]/.test(character) ? character : `%${byte.toString(16).padStart(2, "0")}`;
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
