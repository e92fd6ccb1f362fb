// How requests leave the SDK: by the standard `fetch`, or by the caller's own.

/** The part of a `RequestInit` that the SDK sets. */
export interface FetchInit {
  method: string;
  headers: Record<string, string>;
  body?: string | Uint8Array<ArrayBuffer>;
  signal: AbortSignal;
}

/** The part of a `Response` that the SDK uses. */
export interface FetchResponse {
  status: number;
  headers: { get(name: string): string | null };
  body: {
    getReader(): {
      read(): Promise<{ done?: boolean; value?: Uint8Array }>;
      cancel(): Promise<void>;
    };
  } | null;
  text(): Promise<string>;
  arrayBuffer(): Promise<ArrayBuffer>;
}

/** The standard `fetch` fits. So does a lighter one, which spares Node from loading its own. */
export type Fetch = (url: string, init: FetchInit) => Promise<FetchResponse>;

/** A file's content. A Node stream is an iterable of chunks, and a browser's `File` is a Blob. */
export type FileContent = Uint8Array | Blob | AsyncIterable<Uint8Array>;

export interface UploadInit extends Omit<FetchInit, "body"> {
  body: FileContent;
}

/** A `fetch` that sends a file as it is read. */
export type UploadFetch = (url: string, init: UploadInit) => Promise<FetchResponse>;

/** Returns what sends files when the caller names nothing for it. */
export function createUploadFetch(customFetch: Fetch | undefined): UploadFetch {
  return async (url, { body, ...init }) => {
    const content = toBodyInit(body);

    // A request that may be redirected keeps a copy of its whole body.
    const streamed = { ...init, body: content, duplex: "half", redirect: "error" as const };
    if (!customFetch) return fetch(url, { ...streamed, window: null });

    const bytes = new Uint8Array(await new Response(content).arrayBuffer());
    return customFetch(url, { ...init, body: bytes });
  };
}

/** Returns a file's content as the standard `fetch` takes it. */
function toBodyInit(content: FileContent): BodyInit {
  if (content instanceof Uint8Array) return new Uint8Array(content);
  if (!(Symbol.asyncIterator in content)) return content;

  const chunks = content[Symbol.asyncIterator]();
  return new ReadableStream<Uint8Array>({
    async pull(controller) {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: async () => void (await chunks.return?.()),
  });
}
